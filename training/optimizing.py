"""The optimiser and its schedule."""

from collections.abc import Iterable

import torch
from transformers.optimization import Adafactor

from training.recipe import Recipe


def make_optimizer(
    parameters: Iterable[torch.nn.Parameter], recipe: Recipe
) -> torch.optim.Optimizer:
    if recipe.optimizer == "adafactor":
        # Trainer's own "adafactor" also turns off the scaling by each parameter's size.
        return Adafactor(
            parameters, recipe.learning_rate, scale_parameter=True, relative_step=False
        )
    return torch.optim.AdamW(parameters, recipe.learning_rate, weight_decay=0.0, fused=True)


def rate_share(step: int, total: int, recipe: Recipe) -> float:
    """The share of the peak learning rate at a step, counted from 1."""
    warmup = max(1, recipe.warmup_steps)
    if step <= warmup:
        return step / warmup
    if recipe.schedule == "inverse-sqrt":
        return (warmup / step) ** 0.5
    return max(0, total + 1 - step) / max(1, total + 1 - warmup)
