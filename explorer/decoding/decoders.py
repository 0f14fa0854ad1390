"""A decoder and its string form, such as `beam:beams=10,no_repeat_ngram=2`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from explorer import limits
from explorer.errors import InputError


@dataclass(frozen=True)
class Setting:
    """The values that one of a decoder's settings may take."""

    label: str
    lowest: float
    highest: float
    whole: bool = False

    def read(self, name: str, value: object) -> float:
        sort = "a whole number" if self.whole else "a number"
        refusal = InputError(
            f"{name} must be {sort} from {self.lowest:g} to {self.highest:g}, not {value!r}."
        )
        try:
            number = float(str(value))
        except ValueError:
            raise refusal from None
        if not self.lowest <= number <= self.highest or (self.whole and number % 1):
            raise refusal
        return int(number) if self.whole else number


SETTINGS = {
    "beams": Setting("Beams", 1, limits.BEAMS, whole=True),
    "temperature": Setting("Temperature", 0.01, 5),
    "top_k": Setting("Top-k (0 is off)", 0, 1000, whole=True),
    "top_p": Setting("Top-p", 0.01, 1),
    "no_repeat_ngram": Setting("Never repeat n-grams of size (0 is off)", 0, 10, whole=True),
    "repetition_penalty": Setting("Repetition penalty", 0.1, 10),
    "length_penalty": Setting("Length penalty", -5, 5),
}
PRESET_SETTINGS = ("no_repeat_ngram", "repetition_penalty", "length_penalty")

_REPEATS = ("no_repeat_ngram", "repetition_penalty")
_FILTERS = ("temperature", "top_k", "top_p")
METHOD_SETTINGS = {
    "greedy": _REPEATS,
    "beam": ("beams", *_REPEATS, "length_penalty"),
    "beam-sample": ("beams", *_FILTERS, *_REPEATS, "length_penalty"),
    "sample": (*_FILTERS, *_REPEATS),
    "grounded": ("beams", *_REPEATS, "length_penalty"),
}
METHOD_LABELS = {
    "greedy": "Greedy",
    "beam": "Beam",
    "beam-sample": "Beam sampling",
    "sample": "Sampling",
    "grounded": "Grounded",
}
DEFAULT_BEAMS = 10

THE_SIX = (
    "greedy",
    "beam:beams=10",
    "beam-sample:beams=10,top_k=50",
    "sample:temperature=0.8",
    "sample:top_k=5",
    "sample:top_p=0.9",
)
DEFAULT_COMPARISON = (*THE_SIX, "grounded:beams=10")


@dataclass(frozen=True)
class Decoder:
    """A way of choosing tokens. A setting that is None is left to the model's preset."""

    method: str
    beams: int = 1
    temperature: float = 1.0
    top_k: int = 0
    top_p: float = 1.0
    no_repeat_ngram: int | None = None
    repetition_penalty: float | None = None
    length_penalty: float | None = None

    @property
    def samples(self) -> bool:
        return "temperature" in METHOD_SETTINGS[self.method]

    def settings(self) -> dict[str, float]:
        """The settings that differ from doing nothing, in a fixed order."""
        neutral = Decoder(self.method, beams=0)
        return {
            name: getattr(self, name)
            for name in METHOD_SETTINGS[self.method]
            if getattr(self, name) != getattr(neutral, name)
        }

    def with_defaults(self, defaults: dict[str, float]) -> "Decoder":
        unset: dict[str, Any] = {
            name: defaults[name]
            for name in METHOD_SETTINGS[self.method]
            if getattr(self, name) is None
        }
        return replace(self, **unset)

    @property
    def label(self) -> str:
        """A name for people: "Beam sampling, 10, top-k 50"."""
        words = {
            "beams": "",
            "temperature": "temperature ",
            "top_k": "top-k ",
            "top_p": "top-p ",
            "no_repeat_ngram": "no repeat ",
            "repetition_penalty": "repetition ",
            "length_penalty": "length ",
        }
        parts = [f"{words[name]}{value:g}" for name, value in self.settings().items()]
        return ", ".join([METHOD_LABELS[self.method], *parts])

    def __str__(self) -> str:
        settings = ",".join(f"{name}={value:.12g}" for name, value in self.settings().items())
        return f"{self.method}:{settings}" if settings else self.method


def make_decoder(method: str, settings: Mapping[str, object]) -> Decoder:
    if method not in METHOD_SETTINGS:
        raise InputError(f"There is no decoder {method!r}; use {', '.join(METHOD_SETTINGS)}.")
    allowed = METHOD_SETTINGS[method]
    values: dict[str, Any] = {"beams": DEFAULT_BEAMS} if "beams" in allowed else {}
    for name, value in settings.items():
        if name not in allowed:
            raise InputError(f"{method} has no setting {name!r}; it takes {', '.join(allowed)}.")
        values[name] = SETTINGS[name].read(name, value)
    return Decoder(method, **values)


def parse_decoder(text: str) -> Decoder:
    method, _, rest = str(text).partition(":")
    settings: dict[str, object] = {}
    for item in filter(str.strip, rest.split(",")):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            raise InputError(f"Write {name!r} in the decoder {text!r} as name=value.")
        if name in settings:
            raise InputError(f"The decoder {text!r} sets {name} twice.")
        settings[name] = value
    return make_decoder(method.strip().lower(), settings)
