"""The example articles that ship with each language. They are invented and model-written."""

import tomllib
from dataclasses import dataclass

from explorer.languages import get_language


@dataclass(frozen=True)
class Example:
    language: str
    name: str
    title: str
    article: str
    reference: str
    summary: str  # with the errors that models typically make


def examples_for(language: str) -> list[Example]:
    path = get_language(language).folder / "examples.toml"
    entries = tomllib.loads(path.read_text(encoding="utf-8"))["examples"]
    return [Example(language, **{key: text.strip() for key, text in e.items()}) for e in entries]
