"""ROUGE, factuality measures and their statistics, for one summary or a whole test set."""
