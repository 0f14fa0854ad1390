"""A model's files, its preset and its vocabulary."""
