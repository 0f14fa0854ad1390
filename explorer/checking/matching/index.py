"""An article, analysed once and indexed for every way in which a summary can refer to it."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise
from operator import itemgetter
from typing import TypeVar

from explorer.checking.matching.copying import Wording
from explorer.checking.mentions.find import article_values
from explorer.checking.mentions.name_words import Usage, aliases_at
from explorer.checking.mentions.numbers import compound
from explorer.checking.mentions.values import (
    Amount,
    Date,
    Fields,
    Name,
    Quantity,
    Quotation,
    Span,
    Value,
)
from explorer.text.text import Text
from explorer.text.words import Word

# How many of a word's or a value's places are examined. It keeps time linear in an article that
# repeats one name, and more would add nothing in a real one.
MOST_PLACES = 40
_RELATED_SENTENCES = 3
_FAMILY_LETTERS = 6
Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


def grouped(items: Iterable[Item], keys: Callable[[Item], Iterable[Key]]) -> dict[Key, list[Item]]:
    """Each item under each of its keys, in order."""
    found = defaultdict(list)
    for item in items:
        for key in keys(item):
            found[key].append(item)
    return dict(found)


class ArticleIndex:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.word_places: defaultdict[Word, list[int]] = defaultdict(list)
        for at, word in enumerate(text.words):
            self.word_places[word].append(at)
        self._by_key = grouped(self.word_places, lambda word: word.keys)
        for at, tag in text.tags.items():
            if tag.proper and text[at] not in self._by_key.setdefault(tag.lemma, []):
                self._by_key[tag.lemma].append(text[at])
        self._families = {
            word.folded[:_FAMILY_LETTERS]
            for word in self.word_places
            if len(word.text) >= _FAMILY_LETTERS and word.text.islower()
        }
        self._usage: dict[Word, Usage] = {}
        values = article_values(text, self.usage)
        self.names = [each for each in values if isinstance(each, Name)]
        self.name_at = {at: name for name in self.names for at in name.parts}
        self.values = [each for each in values if not self._is_surname(each)]
        self.dates = [each for each in self.values if isinstance(each, Date)]
        self.quotations = [each for each in values if isinstance(each, Quotation)]
        written = [each for each in values if isinstance(each, Quantity)]
        self.quantities = [
            *written,
            *filter(None, (compound(text, *each) for each in pairwise(written))),
            *(each.otherwise for each in self.dates if each.otherwise),
        ]

    def _is_surname(self, value: Value) -> bool:
        """After "Odile May", a May with no word such as "in" before it is her."""
        if not (isinstance(value, Date) and value.ambiguous):
            return False
        names = (self.name_at.get(at) for at in self.places(self.text[value.first]))
        return any(name and (len(name.parts) > 1 or name.sort == "person") for name in names)

    def forms(self, word: Word, lemma: str | None = None) -> list[Word]:
        """The article's spellings of a word."""
        keys = word.keys | {lemma} if lemma else word.keys
        return list(dict.fromkeys(each for key in keys for each in self._by_key.get(key, ())))

    def places(self, word: Word, lemma: str | None = None) -> list[int]:
        forms = self.forms(word, lemma)
        return sorted(at for form in forms for at in self.word_places[form][:MOST_PLACES])

    def usage(self, word: Word) -> Usage:
        if word not in self._usage:
            forms = self.forms(word)
            capitals = (
                at for f in forms if f.is_capital for at in self.word_places[f][:MOST_PLACES]
            )
            lower = any(form.text.islower() for form in forms)
            related = word.folded[:_FAMILY_LETTERS] in self._families
            self._usage[word] = Usage(any(map(self._capital_tells, capitals)), lower, related)
        return self._usage[word]

    def _capital_tells(self, at: int) -> bool:
        text, word = self.text, self.text[at]
        if text.casing(at) != "usual" or text.lexicon.calendar.starting(word):
            return False
        if not text.opens(at) or word.is_acronym or not word.looks_ordinary:
            return True
        return text[at + 1].is_capital and word.form_of("given_names")

    def quote(self, span: Span) -> str:
        return self.text.quote(span.first, span.last)

    def quote_with_noun(self, span: Span) -> str:
        nouns = span.nouns[:1] if isinstance(span, Quantity) else ()
        following = range(span.last, span.last + 2)
        last = next((at + 1 for at in following if self.text[at] in nouns), span.last)
        return self.text.quote(span.first, last)

    def related(self, summary: Text, at: int) -> list[int]:
        """The few sentences that share the most and rarest words with a summary's sentence."""
        count = len(self.text.sentences)
        scores = Counter[int](dict.fromkeys(range(count) if count <= _RELATED_SENTENCES else (), 0))
        for stem in sorted(summary.stems(summary.sentence_at(at))):
            numbers = self.sentences_with.get(stem, ())
            for number in numbers[: 5 * MOST_PLACES]:
                scores[number] += round(100 * math.log(1 + count / len(numbers)))
        return heapq.nsmallest(_RELATED_SENTENCES, scores, key=lambda n: (-scores[n], n))

    def shared_stems(self, summary: Text, at: int, span: Span) -> int:
        """How many content words a summary's sentence shares with the sentence of this span."""
        theirs = self.sentence_stems[self.text.sentence_of[span.first]]
        return len(summary.stems(summary.sentence_at(at)) & theirs)

    @cached_property
    def sentence_stems(self) -> list[set[str]]:
        return list(map(self.text.stems, self.text.sentences))

    @cached_property
    def sentences_with(self) -> dict[str, list[int]]:
        return grouped(range(len(self.sentence_stems)), self.sentence_stems.__getitem__)

    @cached_property
    def in_sentence(self) -> dict[int, list[Value]]:
        return grouped(self.values, lambda value: [self.text.sentence_of[value.first]])

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.text)

    @cached_property
    def entities(self) -> dict[str, list[Span]]:
        """Where each country and each well-known body is named, by any of its aliases."""
        found = defaultdict(list)
        starting = self.text.lexicon.aliases.starting
        for at in sorted(
            at for w, places in self.word_places.items() if starting(w) for at in places
        ):
            name = self.name_at.get(at)
            # Michael Jordan is no country.
            is_in_person = name is not None and name.sort == "person" and len(name.parts) > 1
            for entry in aliases_at(self.text, at):
                if len(entry.words) > 1 or not is_in_person:
                    found[entry.value.entity].append(Span(at, at + len(entry.words)))
        return dict(found)

    @cached_property
    def amounts(self) -> list[tuple[Quantity, Amount]]:
        return [(q, amount) for q in self.quantities if q.sort != "score" for amount in q.amounts]

    @cached_property
    def by_number(self) -> dict[Fraction, list[tuple[Quantity, Amount]]]:
        return grouped(self.amounts, lambda each: [abs(each[1].value)])

    @cached_property
    def by_size(self) -> dict[str, list[tuple[float, Quantity, Amount]]]:
        """Each dimension's quantities from the smallest to the largest."""
        sized = [
            (float(a.base), q, a) for q, a in self.amounts if q.sort not in ("ordinal", "age group")
        ]
        return grouped(sorted(sized, key=itemgetter(0)), lambda each: [each[2].dimension])

    @cached_property
    def by_pair(self) -> dict[tuple[Fraction, Fraction] | None, list[Quantity]]:
        return grouped(self.quantities, lambda quantity: [quantity.pair])

    @cached_property
    def by_fields(self) -> dict[Fields, list[Date]]:
        """Dates under every part of what they say: 5 May 2020 also stands under May."""
        return grouped(
            self.dates,
            lambda date: (
                frozenset(part)
                for reading in date.readings
                for size in range(1, len(reading) + 1)
                for part in combinations(reading, size)
            ),
        )
