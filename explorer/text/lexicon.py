"""A language's phrases, ready to be looked up: units, hedges, months and aliases."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from explorer.languages import CODES, get_language
from explorer.languages.cldr import calendar_names, city_names, country_names, unit_names
from explorer.languages.language import Aliases, Language
from explorer.languages.units import Unit
from explorer.text.tokens import TOKEN
from explorer.text.words import Word, dictionary_for

Value = TypeVar("Value")
_REMEMBERED_WORDS = 100_000
_REMEMBERED_LEXICONS = 12
_MINUTES = {"midnight": 0, "noon": 12 * 60}


class Phrase(NamedTuple, Generic[Value]):
    words: tuple[Word, ...]
    inflects: bool
    value: Value


class Phrases(Generic[Value]):
    def __init__(
        self, language: Language, phrases: Iterable[tuple[str, Value]] = (), inflect: bool = False
    ) -> None:
        self._word = dictionary_for(language).word
        self._by_key: defaultdict[str, dict[Phrase[Value], None]] = defaultdict(dict)
        self.starting = lru_cache(_REMEMBERED_WORDS)(self._starting)
        for phrase, value in phrases:
            self.add(phrase, value, inflect)

    def add(self, phrase: str, value: Value, inflects: bool) -> Phrase[Value]:
        words = tuple(self._word(token[0], False) for token in TOKEN.finditer(phrase))
        entry = Phrase(words, inflects, value)
        for key in words[0].keys if inflects else [words[0].folded]:
            self._by_key[key][entry] = None
        return entry

    def _starting(self, word: Word) -> tuple[Phrase[Value], ...]:
        keys = sorted(word.keys | {word.folded, word.uninflected})
        entries = (each for key in keys for each in self._by_key.get(key, ()))
        return tuple(dict.fromkeys(e for e in entries if _fits(word, e.words[0], e.inflects)))

    def longest(self, words: Sequence[Word], at: int) -> list[Phrase[Value]]:
        """The longest phrases that start at this word; several where it is ambiguous."""
        entries = self.starting(words[at]) if 0 <= at < len(words) else ()
        if not entries:
            return []
        found = [entry for entry in entries if len(entry.words) == 1 or _follows(words, at, entry)]
        if len(found) < 2:
            return found
        size = max(len(entry.words) for entry in found)
        return [entry for entry in found if len(entry.words) == size]


def _follows(words: Sequence[Word], at: int, entry: Phrase[Value]) -> bool:
    rest = words[at + 1 : at + len(entry.words)]
    return len(rest) == len(entry.words) - 1 and all(
        _fits(word, own, entry.inflects) for word, own in zip(rest, entry.words[1:], strict=True)
    )


def _fits(word: Word, own: Word, inflects: bool) -> bool:
    return own.folded in (word.folded, word.uninflected) or (inflects and word.same(own))


class Calendar(NamedTuple):
    field: str  # month, weekday, minute, or a relative date such as "next month"
    number: int
    shortened: bool = False


class Alias(NamedTuple):
    entity: str  # the first name on its line, or "=" and a country's code
    ambiguous: bool  # also an ordinary word


class Lexicon:
    def __init__(self, language: Language, own_aliases: Aliases) -> None:
        data = language.data
        self.language = language
        self.dictionary = dictionary_for(language)
        self.units: Phrases[Unit] = Phrases(language)
        for form, unit, inflects in unit_names(language):
            # "in" is no inch and "a" no year, however CLDR shortens them.
            if form and (form in data.units or not self.dictionary.word(form, False).is_function):
                self.units.add(form, unit, inflects and len(form) > 3)
        self.hedges = {
            tuple(self.dictionary.word(each, False).folded for each in phrase.split()): hedge
            for phrase, hedge in data.hedges.items()
        }
        self.calendar = Phrases(language, self._calendar_phrases())
        halves = ((name, half) for name, half in data.clock_words.items() if half not in _MINUTES)
        self.day_halves = Phrases(language, halves)
        self.noun_classes = Phrases(language, data.noun_classes.items(), inflect=True)
        # A chat assistant may introduce its summary in another language than the summary's.
        asides = (each for code in CODES for each in get_language(code).data.asides.items())
        self.asides = Phrases(language, asides)
        self.aliases: Phrases[Alias] = Phrases(language)
        self.names_of: defaultdict[str, list[Phrase[Alias]]] = defaultdict(list)
        self._add_aliases(own_aliases)
        cities = (city for city in city_names(language) if city.isalpha())
        self.place_keys = self.dictionary.keys_of("places") | {
            key for city in cities for key in self.dictionary.word(city, False).keys
        }
        self.noun_class = lru_cache(_REMEMBERED_WORDS)(self._noun_class)
        self.opens_figure = lru_cache(_REMEMBERED_WORDS)(self._opens_figure)

    def _calendar_phrases(self) -> Iterable[tuple[str, Calendar]]:
        for name, field, number, shortened in calendar_names(self.language):
            yield name, Calendar(field, number, shortened)
        for name, time in self.language.data.clock_words.items():
            if time in _MINUTES:
                yield name, Calendar("minute", _MINUTES[time])
        for name, relative in self.language.data.relative_dates.items():
            yield name, Calendar(relative, 0)

    def _add_aliases(self, own_aliases: Aliases) -> None:
        countries = ((f"={code}", name) for name, code in country_names(self.language))
        entities_of = defaultdict(list)
        for names in (*countries, *self.language.aliases()):
            for name in names[names[0].startswith("=") :]:
                entities_of[name.casefold()].append(names[0])
                spelling = name.rstrip("?")
                forms = self.language.nationality_forms(spelling) if spelling.isalpha() else ()
                self._add_alias(spelling, Alias(names[0], name.endswith("?")))
                for form in forms:
                    self._add_alias(form, Alias(names[0], name.endswith("?")))
        for names in own_aliases:
            # A line that holds a name that we know joins that thing's other names.
            known = [entity for name in names for entity in entities_of[name.casefold()]]
            for entity in dict.fromkeys(known or names[:1]):
                for name in names:
                    self._add_alias(name.rstrip("?"), Alias(entity, name.endswith("?")))

    def _add_alias(self, name: str, alias: Alias) -> None:
        self.names_of[alias.entity].append(self.aliases.add(name, alias, not name.isupper()))

    def _opens_figure(self, word: Word) -> bool:
        """Whether a number or a date can start with this word. Few can, which keeps us quick."""
        return bool(
            word.is_digits
            or word.numeral
            or word.text.isnumeric()
            or (word.text.isupper() and len(word.text) < 7)
            or self.units.starting(word)
            or self.calendar.starting(word)
            or word.among("century_words", "quarter_words", "age_group_prefixes")
        )

    def _noun_class(self, noun: Word) -> str | None:
        classes = {entry.value for entry in self.noun_classes.starting(noun)}
        return classes.pop() if len(classes) == 1 else None


@lru_cache(_REMEMBERED_LEXICONS)
def lexicon_for(code: str, own_aliases: Aliases) -> Lexicon:
    return Lexicon(get_language(code), own_aliases)
