"""Labelled statements with their evidence, as tokens, two to an example."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import pyarrow as pa

from explorer.checking.statements.evidence import PREMISE_CHARACTERS, EvidenceFinder, words_of
from explorer.checking.statements.tokens import PairTokenizer
from explorer.models.hub import Progress
from explorer.text.ranges import Passage
from training.recipe import VerifierRecipe
from training.verifier.edits import Editor, Labelled, Replacements, learn_phrases
from training.verifier.sources import LabelledArticle

IGNORED = -1
_STATEMENT = pa.struct(
    [
        ("tokens", pa.list_(pa.int32())),
        ("wrong", pa.list_(pa.int8())),  # for each of the statement's tokens
        ("faulty", pa.bool_()),
    ]
)
SCHEMA = pa.schema([("first", _STATEMENT), ("second", _STATEMENT), ("length", pa.int32())])
# Errors of these kinds change a word or two, in a way that works in other sentences too.
_TURNING_KINDS = ("negation", "direction", "certainty")
_OTHER_NEWS_SHARE = 0.25

PairExample = dict[str, Any]


def is_held_out(source: LabelledArticle, recipe: VerifierRecipe) -> bool:
    """By the article's text, so that adding tables never moves an article between the splits."""
    return zlib.crc32(source.article.encode("utf-8", "replace")) < recipe.validation_share * 2**32


@dataclass(frozen=True)
class ExampleMaker:
    recipe: VerifierRecipe
    tokenizer: PairTokenizer

    def validation(self, sources: Sequence[LabelledArticle]) -> Iterator[PairExample]:
        """The pairs as they were written, with the evidence that they get in use."""
        for source in sources:
            finder = _finder(source)
            for pair in source.pairs:
                yield _example(*(self._encode(each, finder) for each in pair[:2]))

    def training(
        self, sources: Sequence[LabelledArticle], progress: Progress
    ) -> Iterator[PairExample]:
        random, phrases = Random(self.recipe.seed), _phrases(sources)
        texts: defaultdict[str | None, list[list[Passage]]] = defaultdict(list)
        waiting: dict[bool, list[dict[str, Any]]] = {True: [], False: []}
        for done, source in enumerate(sources):
            progress("Finding evidence", done / len(sources))
            checker = source.checker
            earlier = texts[checker.language]
            # Some articles have other news appended, which the model must learn to pass over.
            padded = earlier and random.random() < _OTHER_NEWS_SHARE
            finder = _finder(source, random.choice(earlier) if padded else ())
            earlier.append(checker.article_sentences)

            twins = [pair[:2] for pair in source.pairs] * self.recipe.pair_repeats
            editor = Editor(checker, source.faithful, phrases[checker.language], random)
            for sentence in source.faithful:
                # Rounded by chance, so that 0.2 edits one sentence in five.
                twins += editor.twins(sentence, int(self.recipe.edits + random.random()))
            for pair in twins:
                size = _premise_size(random)
                yield _example(*(self._encode(each, finder, size) for each in pair))
            for single in source.singles:
                encoded = self._encode(single, finder, _premise_size(random))
                waiting[encoded["faulty"]].append(encoded)
        yield from _paired(waiting[False], waiting[True] * self.recipe.pair_repeats, random)

    def _encode(
        self, statement: Labelled, finder: EvidenceFinder, size: int = PREMISE_CHARACTERS
    ) -> dict[str, Any]:
        words = words_of(Passage(0, len(statement.text), statement.text))
        premise = finder.find(statement.text, characters=size).premise
        encoded = self.tokenizer.encode(premise, [finder.plain(each.text) for each in words])
        wrong = [
            any(span.start < word.end and word.start < span.end for span in statement.wrong)
            for word in words
        ]
        return {
            "tokens": encoded.tokens,
            "wrong": [int(wrong[word]) for word in encoded.words],
            "faulty": bool(statement.wrong),
        }


def _finder(source: LabelledArticle, other_news: Sequence[Passage] = ()) -> EvidenceFinder:
    checker = source.checker
    return EvidenceFinder([*checker.article_sentences, *other_news], str(checker.language))


def _premise_size(random: Random) -> int:
    """A statement that is seen again then has other context, and a shorter one trains faster."""
    return round(PREMISE_CHARACTERS * random.uniform(0.55, 1.0))


def _phrases(sources: Sequence[LabelledArticle]) -> defaultdict[str | None, Replacements]:
    turned = defaultdict(list)
    for source in sources:
        for pair in source.pairs:
            if pair.kind in _TURNING_KINDS:
                language = source.language or source.checker.language
                turned[language].append((pair.faithful.text, pair.faulty.text))
    return defaultdict(dict, {language: learn_phrases(own) for language, own in turned.items()})


def _paired(
    faithful: list[PairExample], faulty: list[PairExample], random: Random
) -> Iterator[PairExample]:
    """Statements without twins, in twos of about one length."""
    statements = random.sample([*faithful, *faulty], len(faithful) + len(faulty))
    statements.sort(key=lambda each: len(each["tokens"]) // 16)
    yield from map(_example, statements[::2], statements[1::2])


def _example(first: dict[str, Any], second: dict[str, Any]) -> PairExample:
    length = max(len(first["tokens"]), len(second["tokens"]))
    return {"first": first, "second": second, "length": length}
