"""Romanian definite and genitive forms, for names that no dictionary holds."""

import re
from collections.abc import Callable

from explorer.languages.spelling import fold

# An ending, and what may stand in its place in the plain form; all without diacritics.
_ENDINGS = {
    "ului": ("", "u"),
    "ul": ("", "u"),
    "elui": ("e",),
    "ele": ("e", "a"),
    "ei": ("a", "e", "ea"),
    "iei": ("ia", "ie"),
    "ii": ("a", "e", "ea", "i"),
    "ai": ("a",),  # Olgăi, Ancăi
    "ilor": ("i",),
    "elor": ("e",),
    "ile": ("i",),
    "ea": ("e",),
    "ia": ("ie",),
}
_SHORTEST_STEM = 2
_INHABITANT = re.compile(r"(.{3,}?)(?:ean(?:ul|ului|a|ca|cei)?|eni(?:i|lor)?|ene|ence)")
_DERIVED = re.compile(
    r".{3,}(?:[aâ]nd|ind|[ai]r(?:ea|ii|ile|ilor)|[tț]i(?:a|ei|ile)|tor(?:ii|ilor|ul|ului)|[ai]ntul|istul"
    r"|i[sș]ti(?:i|lor)|ilor|elor|ele|ile|eaz[aă]|e[sș]te|itate|itatea)"
)


def name_keys(word: str, plain: bool) -> set[str]:
    whole = fold(word)
    return {whole} | {
        whole[: -len(ending)] + other
        for ending, others in _ENDINGS.items()
        if whole.endswith(ending) and len(whole) - len(ending) >= _SHORTEST_STEM
        for other in others
    }


def place_keys(word: str) -> set[str]:
    found = _INHABITANT.fullmatch(fold(word))
    if not found:
        return set()
    stem = found[1]
    # The vowel often shifts: Timișoara, timișorean; Iași, ieșean; Oradea, orădean.
    stems = {
        stem,
        re.sub("or$", "oar", stem),
        re.sub("^ie", "ia", stem),
        re.sub("ev$", "eav", stem),
    }
    return {each + ending for each in stems for ending in ("", "a", "i", "u", "ea", "iu", "au")}


def looks_ordinary(word: str, known: Callable[[str], bool]) -> bool:
    if _DERIVED.fullmatch(word):
        return True
    compound = re.fullmatch("(?:euro|vice|ex|co|re|ne|super|mega|anti)(.{5,})", word)
    if compound and known(compound[1]):
        return True
    return any(
        known(word[: -len(ending)] + other)
        for ending, others in _ENDINGS.items()
        if word.endswith(ending) and len(word) - len(ending) > 3
        for other in others
    )
