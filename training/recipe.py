"""A recipe: every value that decides how a corpus is prepared and a model is trained."""

import math
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_origin

from explorer.decoding.decoders import parse_decoder
from explorer.decoding.options import TASKS, require_choice, require_whole
from explorer.errors import InputError, first_line
from explorer.languages.detection import read_language

RECIPES = Path(__file__).parent / "recipes"
VERIFIER_RECIPE = "verifier"
# A subtask's dialects for training and for validation; None is both.
SUBTASKS = {
    "": (None, None),
    "RO+MD": (None, None),
    "RO": ("romanian", "romanian"),
    "MD": ("moldavian", "moldavian"),
    "RO->MD": ("romanian", "moldavian"),
    "MD->RO": ("moldavian", "romanian"),
}
# What a recipe says of its own run, which is not true of one that extends it.
DESCRIBING = ("about", "demonstration")
_CHOICES = {
    "weights": ("pretrained", "random"),
    "vocabulary": ("base", "new", "transplant", "extend"),
    "embeddings": ("base", "random"),
    "subtask": tuple(SUBTASKS),
    "optimizer": ("adamw", "adafactor"),
    "schedule": ("linear", "inverse-sqrt"),
    "precision": ("mixed", "fp32"),
    "adversary": ("none", "gradient-reversal", "loss-reversal"),
    "best_by": ("rouge1", "rouge2", "rougeL", "faithful_rougeL", "validation_loss"),
    "rouge_tokens": ("words", "ascii"),
}
_POSITIVE = (
    *("vocabulary_size", "tokenizer_samples", "longest_piece", "source_tokens", "target_tokens"),
    *("batch_size", "accumulation", "learning_rate", "checkpoint_every", "save_every"),
    *("validation_articles", "validation_share", "pair_repeats"),
)
_SHARES = ("dropout", "language_share", "swap_share", "extract_share", "validation_share")


@dataclass(frozen=True)
class LoopRecipe:
    """What every training has. docs/training.md explains each value."""

    seed: int = 0
    data_credit: str = ""
    base_model: str = "google-t5/t5-small"
    lora_rank: int = 0
    adapter_bits: int = 16
    dropout: float = 0.1
    batch_size: int = 8
    accumulation: int = 1
    steps: int = 0
    epochs: float = 1.0
    optimizer: str = "adamw"
    learning_rate: float = 1e-3
    warmup_steps: int = 0
    schedule: str = "linear"
    max_gradient_norm: float = 1.0
    precision: str = "mixed"
    save_every: int = 100

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in _CHOICES:
                require_choice(name, value, _CHOICES[name])
            elif isinstance(value, int | float):
                _require_in_range(name, value)
        for broken, message in self._contradictions():
            if broken:
                raise InputError(message)

    def batches_of(self, examples: int) -> int:
        return -(-examples // self.batch_size)

    def steps_for(self, examples: int) -> int:
        by_epochs = round(self.epochs * self.batches_of(examples) / self.accumulation)
        return self.steps or max(1, by_epochs)

    def _contradictions(self) -> list[tuple[object, str]]:
        return [
            (not self.steps and not self.epochs, "Set steps or epochs above 0."),
            (self.adapter_bits not in (8, 16), "adapter_bits must be 8 or 16."),
        ]


@dataclass(frozen=True)
class Recipe(LoopRecipe):
    """A summariser's, with the rules that prepare its corpus."""

    language: str = "en"
    about: str = ""
    demonstration: bool = False

    min_text_characters: int = 1
    min_summary_characters: int = 0
    min_length_ratio: float = 0.0
    max_overlap: float = 0.0
    max_cyrillic: float = 1.0
    remove_artefacts: bool = False
    respell: bool = False
    drop_matching: str = ""
    drop_flagged: bool = False
    first_sentence_as_summary: bool = False
    validation_size: int = 1000
    test_size: int = 1000
    balance_dialects: bool = False

    weights: str = "pretrained"
    vocabulary: str = "base"
    vocabulary_size: int = 32_000
    longest_piece: int = 16
    tokenizer: str = ""
    tokenizer_samples: int = 1_000_000
    embeddings: str = "base"
    language_token: str = ""

    tasks: list[str] = field(default_factory=lambda: ["summary"])
    summary_prefix: str = ""
    headline_prefix: str = ""
    keywords_prefix: str = ""
    subtask: str = ""
    source_tokens: int = 512
    target_tokens: int = 128
    language_share: float = 0.0
    swap_share: float = 0.0
    extract_share: float = 0.0
    adversary: str = "none"
    adversary_weight: float = 0.1

    checkpoint_every: int = 1000
    checkpoint_steps: list[int] = field(default_factory=list)
    validation_articles: int = 200
    decoder: str = "greedy"
    no_repeat_ngram: int = 0
    rouge_tokens: str = "words"
    score_statements: bool = False
    best_by: str = "rougeL"

    @property
    def prefixes(self) -> dict[str, str]:
        return {task: getattr(self, f"{task}_prefix") for task in self.tasks}

    def __post_init__(self) -> None:
        read_language(self.language)
        parse_decoder(self.decoder)
        for task in self.tasks or [""]:
            require_choice("Each of tasks", task, TASKS)
        for step in self.checkpoint_steps:
            require_whole("Each of checkpoint_steps", step, 1, 10**7 - 1)
        try:
            re.compile(self.drop_matching)
        except re.error as error:
            raise InputError(f"drop_matching is not a regular expression: {error}.") from error
        super().__post_init__()

    def _contradictions(self) -> list[tuple[object, str]]:
        changes_base = "random" in (self.weights, self.embeddings) or self.vocabulary == "new"
        return [
            *super()._contradictions(),
            (self.source_tokens < 16, "source_tokens must be at least 16."),
            (not 2 < self.target_tokens <= 512, "target_tokens must be from 3 to 512."),
            (
                len(set(self.prefixes.values())) < len(self.tasks),
                "Each of several tasks needs a prefix of its own, such as headline_prefix.",
            ),
            (
                self.lora_rank and (changes_base or self.language_token),
                "LoRA needs the base's own weights, so no new vocabulary and no language_token.",
            ),
            (
                self.adversary != "none" and self.subtask not in ("", "RO+MD"),
                "Adversarial training needs both dialects, so the subtask must be RO+MD.",
            ),
            (
                self.tokenizer and self.vocabulary == "base",
                "A tokenizer needs vocabulary new or transplant.",
            ),
        ]


@dataclass(frozen=True)
class VerifierRecipe(LoopRecipe):
    start_from: str = ""
    pair_repeats: int = 1
    edits: float = 0.0
    frozen_layers: int = 0
    validation_share: float = 0.1

    def _contradictions(self) -> list[tuple[object, str]]:
        no_adapter = not self.lora_rank, "The verifier is an adapter, so lora_rank must be above 0."
        return [*super()._contradictions(), no_adapter]


AnyRecipe = TypeVar("AnyRecipe", bound=LoopRecipe)


def _require_in_range(name: str, value: float) -> None:
    if not (0 <= value < math.inf and (value or name not in _POSITIVE)):
        lowest = "above 0" if name in _POSITIVE else "0 or more"
        raise InputError(f"{name} must be {lowest}, not {value}.")
    if name in _SHARES and value >= 1:
        raise InputError(f"{name} must be below 1.")


def recipe_names() -> list[str]:
    """The bundled summarisers' recipes."""
    return sorted(path.stem for path in RECIPES.glob("*.toml") if path.stem != VERIFIER_RECIPE)


def load_recipe(name: str, overrides: Sequence[str] = ()) -> Recipe:
    """A bundled recipe by name, or a TOML file, with KEY=VALUE overrides."""
    return _load(Recipe, name, overrides)


def load_verifier_recipe(name: str, overrides: Sequence[str] = ()) -> VerifierRecipe:
    return _load(VerifierRecipe, name, overrides)


def _load(kind: type[AnyRecipe], name: str, overrides: Sequence[str]) -> AnyRecipe:
    values = _read(name, ())
    for override in overrides:
        key, equals, text = (part.strip() for part in override.partition("="))
        if not equals:
            raise InputError(f"Write --set {override} as KEY=VALUE.")
        typed = override.partition("=")[2] if key.endswith("_prefix") else text  # keeps its space
        values[key] = _parse(_type(kind, key), typed)
    if isinstance(values.get("subtask"), str):
        values["subtask"] = values["subtask"].replace("→", "->").upper()
    return kind(**{key: _checked(key, _type(kind, key), value) for key, value in values.items()})


def _is_bundled(name: str) -> bool:
    return name in (*recipe_names(), VERIFIER_RECIPE)


def _read(name: str, seen: tuple[str, ...]) -> dict[str, Any]:
    path = RECIPES / f"{name}.toml" if _is_bundled(name) else Path(name)
    if not path.is_file():
        raise InputError(
            f"There is no recipe {name}; use a TOML file or {', '.join(recipe_names())}."
        )
    if name in seen:
        raise InputError(f"The recipe {name} extends itself.")
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{name} is not valid TOML: {first_line(error)}.") from error
    if base := str(values.pop("extends", "")):
        beside = base if _is_bundled(base) else str((path.parent / base).resolve())
        inherited = _read(beside, (*seen, name))
        return {key: each for key, each in inherited.items() if key not in DESCRIBING} | values
    return values


def _type(kind: type[LoopRecipe], key: str) -> Any:
    types = {each.name: each.type for each in fields(kind)}
    if key not in types:
        close = get_close_matches(key, types, 3)
        hint = f"did you mean {' or '.join(close)}?" if close else "see docs/training.md."
        raise InputError(f"A recipe has no value called {key}; {hint}")
    return get_origin(types[key]) or types[key]


def _parse(wanted: type, text: str) -> Any:
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        value = text
    if wanted is list and isinstance(value, str):
        return [each.strip() for each in value.split(",")]
    return text if wanted is str and not isinstance(value, str) else value


def _checked(key: str, wanted: type, value: Any) -> Any:
    if wanted is float and type(value) is int:
        return float(value)
    if type(value) is not wanted:
        words = {
            int: "a whole number",
            float: "a number",
            bool: "true or false",
            str: "text",
            list: "a list",
        }
        raise InputError(f"{key} must be {words[wanted]}, not {value!r}.")
    return value
