"""Pages -> corpus -> tokenizer -> model -> run. See docs/training.md."""
