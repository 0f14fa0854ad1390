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
    "ii": ("a", "e", "ea", "i", "ie"),
    "ai": ("a",),  # Olgăi, Ancăi
    "ilor": ("i",),
    "elor": ("e",),
    "ile": ("i",),
    "ala": ("al",),  # Națională and Naționale, where the dictionary cannot tell without diacritics
    "ale": ("al",),
    "ea": ("e",),
    "ia": ("ie",),
}
# A masculine adjective's ending -> the feminine, and the two plurals.
_GENDERS = {
    "esc": ("ească", "ești"),
    "ean": ("eană", "eni", "ene", "eancă", "ence"),
    "ian": ("iană", "ieni", "iene", "iancă"),
    "că": ("ce",),
    "ot": ("otă", "oți", "ote"),
    "s": ("să", "și", "se"),
    "t": ("tă", "ți", "te"),
    "": ("ă", "i", "e", "oaică", "oaice"),
}
_SHORTEST_STEM = 2
_INHABITANT = re.compile(
    r"(.{3,}?)(?:ean(?:ul|ului|a|ca|cei)?|eni(?:i|lor)?|ene|ence|ian(?:ul|ca)?|ienii?)"
)
_DERIVED = re.compile(
    r".{3,}(?:[aâ]nd|ind|[ai]r(?:ea|ii|ile|ilor)|[tț]i(?:a|ei|ile)|tor(?:ii|ilor|ul|ului)|[ai]ntul|istul"
    r"|i[sș]ti(?:i|lor)|ilor|elor|ele|ile|eaz[aă]|e[sș]te|itate|itatea|ul|ului|ându|indu|uri|ați|eți|iți|[aiu]seră)"
)


def name_keys(word: str, unaccented: bool) -> set[str]:
    whole = fold(re.sub(r"(?<=\w)î(?=\w)", "â", word))  # Before 1993, România was Romînia.
    plain = {
        whole[: -len(ending)] + other
        for ending, others in _ENDINGS.items()
        if whole.endswith(ending) and len(whole) - len(ending) >= _SHORTEST_STEM
        for other in others
    }
    # The genitive closes a feminine name's stressed vowel: Ileana, Ilenei; Suceava, Sucevei.
    opened = {re.sub("(?<=..)e(?=[^aeiou]+a$)", "ea", each) for each in plain}
    return {whole, fold(word)} | plain | opened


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
    if word.endswith("a") and len(word) > 5 and any(known(word[:-1] + e) for e in ("ă", "")):
        return True  # primărița, avocata
    compound = re.fullmatch("(?:euro|aero|auto|vice|ex|co|re|ne|super|mega|anti)(.{4,})", word)
    if compound and known(compound[1]):
        return True
    return any(
        known(word[: -len(ending)] + other)
        for ending, others in _ENDINGS.items()
        if word.endswith(ending) and len(word) - len(ending) > 3
        for other in others
    )


def nationality_forms(word: str) -> list[str]:
    """rus -> rusă, ruși, ruse. The forms with the article follow from `name_keys`."""
    if not word.islower():
        return []
    ending = next((each for each in _GENDERS if word.endswith(each)), "")
    return [word.removesuffix(ending) + other for other in _GENDERS[ending]]
