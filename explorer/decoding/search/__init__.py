"""The one search, and the choices that each decoder makes in it."""
