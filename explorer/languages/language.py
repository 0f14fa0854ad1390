"""The shape of a language's data."""

import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import Stemmer


class Numeral(NamedTuple):
    value: Fraction
    # scale: hundred; scales: hundreds, which is vague alone; part: a third; years: ten-year-old
    sort: Literal["cardinal", "ordinal", "scale", "scales", "part", "years"]


def numeral_forms(
    sort: Any, stems: Iterable[tuple[str, int | Fraction]], endings: str = "-"
) -> dict[str, Numeral]:
    """Every stem with every ending. Spaces part the alternatives, and "-" is no ending."""
    return {
        stem + ending.strip("-"): Numeral(Fraction(value), sort)
        for alternatives, value in stems
        for stem in alternatives.split()
        for ending in endings.split()
    }


def counted(words: str, first: int, step: int = 1) -> list[tuple[str, int]]:
    """Words for successive values; "/" parts the alternatives for one value."""
    return [(word.replace("/", " "), first + i * step) for i, word in enumerate(words.split())]


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    snowball: str  # the stemmer's name
    folder: Path
    numerals: dict[str, Numeral]
    # A lower-case word, and whether its text was typed without diacritics -> what all of its
    # inflected forms share. Two words are forms of one name when their keys meet.
    name_keys: Callable[[str, bool], set[str]]
    # An inhabitant's word (kaunietis, clujean) -> the keys of the place.
    place_keys: Callable[[str], set[str]]
    # Whether a word that the dictionary lacks is still built like an ordinary one. The second
    # argument asks the dictionary.
    looks_ordinary: Callable[[str, Callable[[str], bool]], bool]
    # Whether ordinary words of a name stay in lower case: Lietuvos krepšinio federacija.
    lower_case_names: bool = False
    # Whether a noun comes before its adjective: dolar american.
    noun_first: bool = False

    @cached_property
    def data(self) -> dict[str, Any]:
        return tomllib.loads((self.folder / "words.toml").read_text(encoding="utf-8"))

    def stem(self, word: str) -> str:
        # A stemmer keeps its word in itself, so threads cannot share one.
        return Stemmer.Stemmer(self.snowball, 0).stemWord(word)

    def words(self, name: str) -> list[str]:
        """One of the word lists in words.toml, whose items white space parts."""
        return self.data.get(name, "").split()

    def phrases(self, table: str) -> list[tuple[str, str]]:
        """One of its tables, whose items commas part, as (phrase, its key)."""
        return [
            (" ".join(phrase.split()), key)
            for key, phrases in self.data.get(table, {}).items()
            for phrase in phrases.split(",")
        ]

    def alias_groups(self) -> list[list[str]]:
        """The lines of aliases.txt: the names of one thing, after any country code."""
        lines = (self.folder / "aliases.txt").read_text(encoding="utf-8").splitlines()
        groups = (line for line in lines if line.strip() and not line.startswith("#"))
        return [[name.strip() for name in line.split("|")] for line in groups]
