"""The run folder: a model's checkpoints, with their metrics and outputs. See docs/runs.md."""
