"""Lithuanian declension, for names that no dictionary holds.

A word's keys are its possible stems, each with the declension that would give it this ending.
Keeping the declension tells Gintaras from Gintarė, and keeping the whole stem tells Kazlauskas
from Kazlauskienė.
"""

import re
from collections import defaultdict
from collections.abc import Callable

from explorer.languages.spelling import fold

_DECLENSIONS = {
    "as": "as o ui ą u e uje yje ai ų ams us ais uose",
    "is": "is ys ias io iui į ią iu yje i iai ių iams ius iais iuose",
    "jis": "is ys o ui į u yje",  # after j, which swallows the softening i
    "us": "us aus ui ų umi uje au",
    "ius": "ius iaus iui ių iumi iuje iau",
    "a": "a os ai ą oje",
    "os": "os ų oms as omis ose",
    "ė": "ė ės ei ę e ėje ių ėms es ėmis ėse",
    "ies": "is ies iai į imi yje ys ių ims imis yse",
    "uo": "uo ens eniui enį eniu enyje",
    "adjective": (
        "asis ojo ajam ąjį uoju ajame ieji ųjų iesiems uosius aisiais uosiuose oji osios ajai ąją "
        "ąja ojoje osioms ąsias osiomis osiose ysis iojo iajam įjį iuoju iajame iųjų iuosius "
        "iaisiais ioji iosios iajai iąją iąja iojoje"
    ),
    "sunki": "i ios iai ią ia ioje",
    "geri": "i ų iems us ais uose",
    "inis": (
        "inis inio iniam inį iniu iniame iniai inių iniams inius iniais iniuose inė inės inei inę "
        "ine inėje inėms ines inėmis inėse"
    ),
}
_LONGEST_ENDING = 8
_SHORTEST_STEM = 2
_INHABITANT = re.compile(
    r"(.{3,}?)i?(?:ie[tc]|isk)(?:is|io|iui|i|iu|iai|iams|ius|iais|e|es|ei|ems)"
)
_PREFIX = re.compile(r"(?:ne)?(?:be|te)?(?:ap|api|at|ati|į|iš|nu|pa|par|per|pra|pri|su|už)?(?:si)?")
_REFLEXIVE = re.compile("(?:ne)?(?:be|ap|at|į|iš|nu|pa|per|pra|pri|su|už)si.{4,}")
# Participles, verbal nouns, adverbs and comparatives, which the dictionary lists unevenly.
_DERIVED = re.compile(
    r".{2,}(?:ęs|usi(?:o|am|ą|ai|os|ų|us|ems|u|oje|ame|oms|as)?|ius|dam(?:as|a|i|os|asis|asi|iesi|osi)|iant|ant|int"
    r"|[ai]n[tč](?:is|i|ys|io|iam|į|ią|ios|ių|ius|iai|iems|iame|ioje)|[iy]m(?:as|o|ą|ai|ų|us|ui|e)"
    r"|(?:[aio]m|[ėyo]t|int|iausi|esn|išk|ing)(?:as|a|i|os|o|ą|ų|us|ai|is|ė|iems|ame|oje)"
    r"|toj(?:as|a|o|os|ai|ų|ams|us|ui|ą)|inink\w{1,4}|in(?:is|ė|io|ės|iai|ių|į|ę|iame|ėje)"
    r"|um(?:as|o|ą|ui)|iau|[ėoai]si|(?:uo|au|ė|y|o|in)(?:ti|s|jo|ja|tų)|kite|[aio]me|ie[tč](?:is|ė|iai|ių|ės|į|ę|iams))"
)
_CASE_ENDING = re.compile("(?<=...)['’‘]?i?(?:as|is|ys|ui|oje|yje|os|ai|[oąįeuaė])$")
_FOREIGN_LETTERS = re.compile(r"[wxq]|[cstpg]h|ck|c[aoulr]|ea|ou|([a-z])\1")
# How English and its neighbours' spellings are written in Lithuanian, without diacritics.
_SOUNDS = (
    ("s?ch(?=r)", "k"), ("s?c?sh|sch", "s"), ("t?ch", "C"), ("ck|qu?|c(?![eiy])", "k"), ("c", "s"),
    ("C", "c"), ("^j", "dz"), ("ph", "f"), ("([tg])h", r"\1"), ("x", "ks"),
    ("(?<=[aeo])w(?![aeiou])", ""), ("w", "v"), (r"(.)\1", r"\1"),
)  # fmt: skip
# A participle's or a tense's ending, and the endings of forms that the dictionary may have.
_VERB_FORMS = (
    (
        re.compile("(?:ęs|ę|usi?|ius|iusi)(?:i?(?:o|am|ą|ai|os|ų|us|ems|u|oje|ame|oms))?$"),
        ("o", "ė", "ti"),
    ),
    (re.compile("t(?:as|a|i|o|os|ą|ų|us|am|ai|iems|oms|ame|oje|uose|ose|ais|omis|u)$"), ("ti",)),
    (re.compile("m(?:as|a|i|o|os|ą|ų|us|am|ai|iems|oms|ame|oje|uose|ose|ais|omis|u|e)$"), ("",)),
    (re.compile("(?:k|kime|kite|tų|tume|sime|site|siu|si|s|davo)$"), ("ti",)),
    (re.compile("(?:au|iau|ia|ame|ate)$"), ("o", "ė", "ti")),
)


def _by_ending(spell: Callable[[str], str]) -> dict[str, list[str]]:
    table = defaultdict(list)
    for declension, endings in _DECLENSIONS.items():
        for ending in endings.split():
            table[spell(ending)].append(declension)
    return dict(table)


_ENDINGS = {False: _by_ending(str), True: _by_ending(fold)}


def _hard(stem: str) -> str:
    """Undo the softening of t and d: Kurtinaitis, Kurtinaičio."""
    return re.sub("c$", "t", re.sub("dz$", "d", stem)) if stem[-1] in "cz" else stem


def name_keys(word: str, unaccented: bool) -> set[str]:
    name, *ending = re.split("['’‘`´ʼ]", word)
    word = "".join([name, *ending])
    whole = fold(word)
    # A foreign name may also stand bare: Smith, Smithas.
    keys = {whole, *(f"{_hard(whole)}/{each}" for each in ("as", "is", "ius"))}
    if ending and len(name) > 2:  # Ekiga'os, Sturridge'as
        keys.add(fold(name))
    if whole.endswith("ko"):  # Ukrainian surnames are adapted in -a: Šulko, Šulka.
        keys.add(f"{whole[:-1]}/a")
    for size in range(1, min(_LONGEST_ENDING, len(word) - _SHORTEST_STEM) + 1):
        for declension in _ENDINGS[unaccented].get(word[-size:], ()):
            stem = _hard(fold(word[:-size]))
            if declension != "jis" or stem.endswith("j"):
                keys.add(f"{stem}/{declension.removeprefix('j')}")
    return keys


def place_keys(word: str) -> set[str]:
    found = _INHABITANT.fullmatch(fold(word))
    if not found:
        return set()
    return {
        f"{_hard(stem)}/{each}" for stem in (found[1], found[1] + "ij") for each in _DECLENSIONS
    }


def _is_verb_form(word: str, known: Callable[[str], bool]) -> bool:
    stems = ((ending.sub("", word), others) for ending, others in _VERB_FORMS)
    return any(
        2 < len(stem) < len(word) and known(stem + e) for stem, others in stems for e in others
    )


def looks_ordinary(word: str, known: Callable[[str], bool]) -> bool:
    if _DERIVED.fullmatch(word) or _REFLEXIVE.fullmatch(word):
        return True
    prefix = _PREFIX.match(word)
    root = word[prefix.end() :] if prefix and len(word) - prefix.end() > 3 else word
    if known(root) or _is_verb_form(word, known) or _is_verb_form(root, known):
        return True
    # The dictionary often has other cases of a noun whose own form it lacks.
    return any(
        known(word[:-size] + other)
        for size in range(1, min(4, len(word) - 4))
        for declension in _ENDINGS[False].get(word[-size:], ())
        for other in _DECLENSIONS[declension].split()[:2]
    )


def nationality_forms(word: str) -> list[str]:
    """rusas -> rusė, rusiškas, rusiška, rusiškai..."""
    if not (word.islower() and word.endswith(("as", "is"))) or word.endswith(("iškas", "inis")):
        return []
    endings = ("iškas", "iška", "iški", "iškam", "iškame", "iškiems", "iškos", "iškasis")
    return [word[:-2] + ending for ending in endings]


def sound_key(word: str) -> tuple[str, bool]:
    """A name's first letter and consonants as they sound: Liverpool and Liverpulį give lvrpl."""
    stem = fold(_CASE_ENDING.sub("", word))
    is_foreign = bool(_FOREIGN_LETTERS.search(stem))
    for spelling, sound in _SOUNDS if is_foreign else ():
        stem = re.sub(spelling, sound, stem)
    stem = _hard(stem).replace("z", "s") if stem else stem
    return stem[:1] + re.sub("[aeiouyj]", "", stem[1:]), is_foreign
