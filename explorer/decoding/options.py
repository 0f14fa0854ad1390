"""What a caller asks of a model, checked before any model is loaded."""

import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from explorer import limits
from explorer.decoding.decoders import Decoder, parse_decoder
from explorer.decoding.presets import Preset
from explorer.errors import InputError

LONG_MODES = ("whole", "truncate")
PRECISIONS = ("fp32", "fast", "bf16", "int8")
TASKS = ("summary", "headline", "keywords")
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class LoadOptions:
    """How a model is loaded. The last four replace what its preset says."""

    precision: str = "fp32"
    device: str | None = None
    language: str | None = None
    prefix: str | None = None
    top_states: int | None = None
    prompt: str | None = None
    one_article: bool = False  # It then loads faster and in less memory, to the same results.

    def __post_init__(self) -> None:
        require_choice("precision", self.precision, PRECISIONS)
        for name in ("device", "language", "prefix", "prompt"):
            require_text_or_none(name, getattr(self, name))
        if self.top_states is not None:
            require_whole("top_states", self.top_states, 1, 100_000)
        if self.prompt is not None and self.prompt.count("{article}") != 1:
            raise InputError("A prompt needs {article} exactly once, and may have {title}.")

    def applied_to(self, preset: Preset) -> Preset:
        return replace(
            preset,
            language=self.language or preset.language,
            prefixes=preset.prefixes if self.prefix is None else {"summary": self.prefix},
            top_states=self.top_states or preset.top_states,
            prompt=self.prompt or preset.prompt,
        )


@dataclass(frozen=True)
class ArticleInput:
    """An article as a summariser is given it."""

    text: str
    title: str | None = None
    language: str | None = None  # None detects it

    def __post_init__(self) -> None:
        limits.require_text(self.text, "article", limits.ARTICLE_CHARACTERS)
        require_text_or_none("title", self.title)
        require_text_or_none("language", self.language)


@dataclass(frozen=True)
class DecodingOptions:
    """Everything but the article and the decoders that decides a summary."""

    min_tokens: int = 0
    max_tokens: int | None = None
    seed: int = 0
    task: str | None = None
    long: str = "whole"
    statements: bool = False  # whether the verifier checks them; no part of a signature

    def __post_init__(self) -> None:
        if self.max_tokens is not None:
            require_whole("max_tokens", self.max_tokens, 1, limits.NEW_TOKENS)
        require_whole("min_tokens", self.min_tokens, 0, self.max_tokens or limits.NEW_TOKENS)
        require_whole("seed", self.seed, 0, LARGEST_SEED)
        require_choice("long", self.long, LONG_MODES)
        if not isinstance(self.statements, bool):
            raise InputError(f"statements must be True or False, not {_shown(self.statements)}.")
        if self.task is not None:
            require_choice("task", self.task, TASKS)

    def most_tokens(self, usual: int) -> int:
        """The length limit, given the model's own."""
        return self.max_tokens or max(usual, self.min_tokens)


def require_whole(name: str, value: object, lowest: int, highest: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not lowest <= value <= highest:
        raise InputError(
            f"{name} must be a whole number from {lowest} to {highest}, not {_shown(value)}."
        )


def require_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {_shown(value)}.")


def require_text_or_none(name: str, value: object) -> None:
    if not isinstance(value, str | None):
        raise InputError(f"{name} must be text, not {type(value).__name__}.")


def _shown(value: object) -> str:
    """A wrong value, short enough for a message. Python refuses to print a huge integer."""
    if isinstance(value, int) and abs(value) >= 10**20:
        return "a number of over 20 digits"
    return reprlib.repr(value)


def parse_decoders(
    decoders: str | Sequence[str], most: int | None = limits.DECODERS
) -> list[Decoder]:
    if not isinstance(decoders, Iterable):
        raise InputError(f"decoders must be a string or a list of them, not {_shown(decoders)}.")
    texts = [decoders] if isinstance(decoders, str) else list(decoders)
    if not texts:
        raise InputError("Choose at least one decoder.")
    if most is not None and len(texts) > most:
        raise InputError(f"There are {len(texts)} decoders, and the limit is {most}.")
    return [parse_decoder(text) for text in texts]
