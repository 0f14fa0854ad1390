"""What a caller asks of a model, checked before any model is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer import limits
from explorer.decoding.decoders import Decoder, parse_decoder
from explorer.errors import InputError

LONG_MODES = ("whole", "truncate")
PRECISIONS = ("fp32", "fast", "bf16", "int8")
TASKS = ("summary", "headline", "keywords")
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Options:
    """Everything but the article and the decoders that decides a summary."""

    min_tokens: int = 0
    max_tokens: int | None = None
    seed: int = 0
    task: str | None = None
    long: str = "whole"

    def __post_init__(self) -> None:
        if self.max_tokens is not None:
            require_whole("max_tokens", self.max_tokens, 1, limits.NEW_TOKENS)
        require_whole("min_tokens", self.min_tokens, 0, self.max_tokens or limits.NEW_TOKENS)
        require_whole("seed", self.seed, 0, LARGEST_SEED)
        require_choice("long", self.long, LONG_MODES)
        if self.task is not None:
            require_choice("task", self.task, TASKS)

    def most_tokens(self, usual: int) -> int:
        """The length limit, given the model's own."""
        return self.max_tokens or max(usual, self.min_tokens)


def require_whole(name: str, value: object, lowest: int, highest: int) -> None:
    if not isinstance(value, int) or not lowest <= value <= highest:
        raise InputError(
            f"{name} must be a whole number from {lowest} to {highest}, not {value!r}."
        )


def require_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def parse_decoders(
    decoders: str | Sequence[str], most: int | None = limits.DECODERS
) -> list[Decoder]:
    texts = [decoders] if isinstance(decoders, str) else list(decoders)
    if not texts:
        raise InputError("Choose at least one decoder.")
    if most is not None and len(texts) > most:
        raise InputError(f"There are {len(texts)} decoders, and the limit is {most}.")
    return [parse_decoder(text) for text in texts]
