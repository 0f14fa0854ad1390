"""Whether a mention stands in its own context, and what the article says there instead."""
