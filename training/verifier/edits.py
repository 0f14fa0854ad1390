"""Make faulty twins of faithful sentences, by small edits that use the article's own words."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from os.path import commonprefix
from random import Random
from typing import NamedTuple

from explorer.checking.checker import Checker
from explorer.checking.report import Mention
from explorer.text.ranges import Range

_WORD = re.compile(r"\w+")
_LONGEST_PHRASE = 2  # words, in a replacement that is learned from the pairs
# Mentions this close together are usually items of one list, and may change places freely.
_LIST_DISTANCE = 8
_SECOND_ERROR = 0.15
_OTHER_FORM = 0.25

Replacements = dict[tuple[str, ...], list[str]]


class Labelled(NamedTuple):
    text: str
    wrong: tuple[Range, ...] = ()  # empty for a faithful statement


class Edit(NamedTuple):
    start: int
    end: int
    text: str
    is_error: bool = True


def changed_range(before: str, after: str) -> Range:
    """Where `after` differs. For a deletion it is the word that follows."""
    start = len(commonprefix([before, after]))
    tail = len(commonprefix([before[start:][::-1], after[start:][::-1]]))
    start = min(start, len(after) - 1)
    return Range(start, max(len(after) - tail, start + 1 + after[start].isspace()))


def learn_phrases(pairs: Iterable[tuple[str, str]]) -> Replacements:
    """Replacements that turned a sentence's meaning, such as "rose" -> "fell", in both directions.

    Using both keeps the model from taking either word as a sign of error.
    """
    found: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for pair in pairs:
        first, second = (_WORD.findall(each) for each in pair)
        changes = [e for e in SequenceMatcher(None, first, second).get_opcodes() if e[0] != "equal"]
        if len(changes) == 1:
            sort, a, b, c, d = changes[0]
            added = sort != "replace"  # "not" is tied to the word after it.
            old, new = first[a : b + added], second[c : d + added]
            if all(
                0 < len(each) <= _LONGEST_PHRASE and all(map(str.islower, each))
                for each in (old, new)
            ):
                found[tuple(old)].append(" ".join(new))
                found[tuple(new)].append(" ".join(old))
    return dict(found)


class Editor:
    """Edits for the sentences about one article."""

    def __init__(
        self, checker: Checker, sentences: Sequence[str], phrases: Replacements, random: Random
    ) -> None:
        self._checker = checker
        self._sentences = sentences
        self._phrases = phrases
        self._random = random
        self._article = " ".join(each.text for each in checker.article_sentences)
        self._words = Counter(_WORD.findall(self._article))

    def twins(self, sentence: str, most: int) -> Iterator[tuple[Labelled, Labelled]]:
        """Pairs of a faithful and a faulty version, each with another kind of error."""
        if not most:
            return
        mentions = [e for e in self._checker.check(sentence).mentions if e.verdict == "supported"]
        kinds: list[tuple[Callable[[str, list[Mention]], list[Edit]], float]] = [
            (self._rival, 4),
            (self._rival, 1),
            (self._reversed, 3),
            (self._opposite, 3),
            (self._splice, 1),
            (self._other_word, 0.5),
        ]
        kinds.sort(key=lambda each: -(self._random.random() ** (1 / each[1])))  # a weighted shuffle
        made = 0
        for make, _ in kinds:
            if made < most and (edits := make(sentence, mentions)):
                made += 1
                if self._random.random() < _SECOND_ERROR:
                    edits += self._invention(mentions)
                yield _apply(sentence, self._respelled(mentions)), _apply(sentence, edits)

    def _rival(self, sentence: str, mentions: list[Mention]) -> list[Edit]:
        """Another person, place, figure or date of the article in a mention's place."""
        whole = self._checker.article_sentences
        for mention in self._shuffled(mentions):
            rivals = [
                each.text
                for each in self._checker.rivals(sentence, mention, whole)
                if each.text not in sentence
                and not any(_are_close(each, own) for own in mention.evidence)
            ]
            # The same ending is usually the same case, so that grammar gives nothing away.
            agreeing = [each for each in rivals if each[-1] == mention.text[-1]]
            if rivals:
                return [Edit(mention.start, mention.end, self._random.choice(agreeing or rivals))]
        return []

    def _reversed(self, sentence: str, mentions: list[Mention]) -> list[Edit]:
        """Two like mentions in each other's places."""
        for first, second in self._shuffled(list(combinations(mentions, 2))):
            if first.kind != second.kind or _are_close(first, second):
                continue
            rivals = self._checker.rivals(sentence, first, self._checker.article_sentences)
            if {each.text for each in rivals} & {each.text for each in second.evidence}:
                return [
                    Edit(first.start, first.end, second.text),
                    Edit(second.start, second.end, first.text),
                ]
        return []

    def _opposite(self, sentence: str, _: list[Mention]) -> list[Edit]:
        words = list(_WORD.finditer(sentence))
        edits = [
            Edit(run[0].start(), run[-1].end(), self._random.choice(self._phrases[key]))
            for size in range(1, _LONGEST_PHRASE + 1)
            for run in (words[at : at + size] for at in range(len(words) - size + 1))
            if (key := tuple(word[0] for word in run)) in self._phrases
        ]
        # Short words are mostly ones of grammar, whose replacement seldom makes a sentence.
        weights = [(each.end - each.start) ** 2 for each in edits]
        return self._random.choices(edits, weights) if edits else []

    def _splice(self, sentence: str, _: list[Mention]) -> list[Edit]:
        """Go on with another sentence's end from a word that both have, as decoders do."""
        others = [*self._sentences, *(each.text for each in self._checker.article_sentences)]
        joints = [
            (word.end(), other[at + len(word[0]) + 1 :])
            for word in _WORD.finditer(sentence, len(sentence) // 3, len(sentence) * 4 // 5)
            # After a comma comes a whole clause, which would be true on its own.
            if word[0].islower() and sentence[word.start() - 2] != ","
            for other in others
            if (at := other.find(f" {word[0]} ")) > 0 and other[at - 1] != ","
        ]
        own = {word[:5] for word in _WORD.findall(sentence) if len(word) > 3}
        new = [
            (at, end)
            for at, end in joints
            if 15 < len(end) < 110
            and own.isdisjoint(word[:5] for word in _WORD.findall(end) if len(word) > 3)
        ]
        return [Edit(at, len(sentence), end) for at, end in self._shuffled(new)[:1]]

    def _other_word(self, sentence: str, _: list[Mention]) -> list[Edit]:
        """Another of the article's words with the same ending."""
        for word in self._shuffled(list(_WORD.finditer(sentence))):
            if len(word[0]) > 5 and word[0].islower() and word[0] in self._words:
                others = [
                    each
                    for each in self._words
                    if len(each) > 5 and each.islower() and each[-2:] == word[0][-2:]
                    if each[:4] not in sentence
                ]
                if others:
                    return [Edit(word.start(), word.end(), self._random.choice(others))]
        return []

    def _invention(self, mentions: list[Mention]) -> list[Edit]:
        """A figure that the article lacks, so that one error is not all that a sentence holds."""
        for mention in self._shuffled(mentions):
            if digits := re.search(r"\d+", mention.text):
                size = len(digits[0])
                new = str(self._random.randrange(10 ** (size - 1) + 1, 10**size))
                if new[:1] != digits[0][:1] and new not in self._article:
                    start = mention.start
                    return [Edit(start + digits.start(), start + digits.end(), new)]
        return []

    def _respelled(self, mentions: list[Mention]) -> list[Edit]:
        """A name in another of the article's forms, which is as true though its case be wrong.

        Corrections are tried in the article's own inflection, so that must raise no doubt.
        """
        forms = [
            Edit(mention.start, mention.end, each.text, is_error=False)
            for mention in mentions
            for each in mention.evidence
            if mention.kind == "name" and each.text != mention.text
            if each.text[:3] == mention.text[:3]
        ]
        return self._shuffled(forms)[:1] if self._random.random() < _OTHER_FORM else []

    def _shuffled(self, items: list) -> list:
        return self._random.sample(items, len(items))


def _are_close(first: Range | Mention, second: Range | Mention) -> bool:
    return max(first.start - second.end, second.start - first.end) < _LIST_DISTANCE


def _apply(sentence: str, edits: Iterable[Edit]) -> Labelled:
    text, wrong, done = "", [], 0
    for edit in sorted(edits):
        if edit.start >= done:  # Of two edits in one place, the first stands.
            text += sentence[done : edit.start]
            if edit.is_error:
                wrong.append(Range(len(text), len(text) + len(edit.text)))
            text, done = text + edit.text, edit.end
    return Labelled(text + sentence[done:], tuple(wrong))
