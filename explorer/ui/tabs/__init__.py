"""One module a tab, and the controls that they share."""
