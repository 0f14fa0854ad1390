"""What a language's words.toml may hold. A key that is not named here fails as the file is read."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal, get_args

from explorer.languages.units import CENTS, CURRENCIES, UNITS

# Lists of single words, parted by white space. docs/languages.md says what each is for.
ListName = Literal[
    # Sentences and words
    "function_words", "ordinary_words", "abbreviations", "accented_letters", "possessive_endings",
    "and_words", "clause_words", "pronouns",
    # People
    "given_names", "surname_endings", "titles", "particles", "name_suffixes", "initial_digraphs",
    "speech_verbs",
    # Organisations and places
    "organisation_nouns", "name_links", "name_openers", "attribute_endings", "genitive_endings",
    "generic_attributes", "places", "place_cues", "descriptors", "not_names",
    # Numbers
    "links", "count_links", "tens_joiners", "hundreds_joiners", "half_joiners", "range_words",
    "share_words", "ratio_words", "score_words", "every_words", "ambiguous_numerals",
    "duration_cues", "scale_abbreviations", "ordinal_suffixes", "ordinal_before",
    "ordinal_articles", "adverbial_ordinals", "ordinal_cues", "rank_nouns", "age_suffixes",
    "age_words", "age_cues", "age_group_prefixes", "multiple_words", "item_nouns", "copulas",
    "definite_words", "range_openers", "minus_words", "frost_words", "negations",
    # Arithmetic
    "rise_cues", "fall_cues", "gap_cues", "loss_cues", "comparison_cues", "general_nouns",
    "rest_words", "sum_cues", "each_words",
    # Dates
    "day_sides", "day_words", "day_links", "ambiguous_calendar_words", "calendar_blockers",
    "date_cues", "month_cues", "year_cues", "year_words", "decade_suffixes", "century_words",
    "quarter_words", "quarter_letters", "quarter_blockers", "clock_before", "clock_after",
]  # fmt: skip
Hedge = Literal["over", "maybe_over", "under", "maybe_under", "nearly", "about"]
NounClass = Literal[
    "people", "vehicles", "animals", "buildings", "places", "organisations", "scores", "events",
    "things",
]  # fmt: skip
RelativeDate = Literal[
    "last year", "next year", "last month", "this month", "next month", "last week", "this week",
    "next week", "this season",
]  # fmt: skip
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
WordTable = Mapping[str, str]  # a phrase -> the key that it stands under

# The keys that each table may have. Its values are phrases, parted by commas.
_TABLE_KEYS: dict[str, Collection[str]] = {
    "hedges": get_args(Hedge),
    "noun_classes": get_args(NounClass),
    "relative_dates": get_args(RelativeDate),
    "clock_words": ("noon", "midnight", "am", "pm"),
    "calendar_names": (*MONTHS, *WEEKDAYS),
    "asides": ("greeting", "introduction", "closing", "subject", "source", "length", "idiom"),
    "units": [*UNITS, *CURRENCIES, *CENTS],
}


@dataclass(frozen=True)
class LanguageData:
    lists: Mapping[ListName, tuple[str, ...]]
    hedges: WordTable
    noun_classes: WordTable
    relative_dates: WordTable
    clock_words: WordTable
    asides: WordTable
    calendar_names: WordTable  # forms that Babel lacks
    units: WordTable  # likewise
    decimal_mark: str
    and_word: str
    prompt: str
    crawl_artefacts: str
    spacy_pipeline: str
    # Ordinary words of a name stay in lower case: Lietuvos krepšinio federacija.
    lower_case_names: bool = False
    # A noun comes before its adjective or ordinal: dolar american, secolul XX.
    noun_first: bool = False
    # Only the first word of a title has a capital: „Paskutinis keltas“.
    sentence_case_titles: bool = False
    # There is no word for "a", so a unit alone means one of it: pusmetį.
    bare_unit_is_one: bool = False
    # A Roman numeral before a noun is an ordinal: II vieta.
    roman_ordinals: bool = False
    # simplemma has nearly every form of every word, and names in lower case too.
    complete_dictionary: bool = False


def read_language_data(path: Path) -> LanguageData:
    """Raises ValueError, naming the key, for one that is mistyped or of the wrong type."""
    given = tomllib.loads(path.read_text(encoding="utf-8"))
    types: dict[str, object] = {field.name: field.type for field in fields(LanguageData)[1:]}
    types |= dict.fromkeys(get_args(ListName), str) | dict.fromkeys(_TABLE_KEYS, dict)
    _require_known(given, types, str(path))
    for key, value in given.items():
        if type(value) is not types[key]:
            raise ValueError(f"{path}: {key} must be {types[key]}, not {type(value)}.")
    lists = {name: tuple(given.pop(name, "").split()) for name in get_args(ListName)}
    for name, keys in _TABLE_KEYS.items():
        table = given.get(name, {})
        _require_known(table, keys, f"{path}, [{name}]")
        given[name] = {
            " ".join(phrase.split()): key for key in table for phrase in table[key].split(",")
        }
    return LanguageData(lists, **given)


def _require_known(keys: Collection[str], known: Collection[str], where: str) -> None:
    for key in keys:
        if key not in known:
            raise ValueError(f"{where}: there is no key {key!r}; use {', '.join(sorted(known))}.")
