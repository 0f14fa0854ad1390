"""The figures that arithmetic may combine: alike, close together, and in retold sentences."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import TypeVar

from explorer.checking.matching.likeness import (
    counts_same,
    noun_classes,
    nouns_clash,
    same_currency,
    shares_noun,
    significant_digits,
)
from explorer.checking.matching.numbers import NumberQuery
from explorer.checking.mentions.values import Amount, Quantity, Span, Value
from explorer.text.text import Text
from explorer.text.tokens import DASHES

_MOST_OPERANDS = 10  # of one sentence
FURTHEST = 50  # words between two operands, which may have one sentence between them
_MOST_SENTENCES = 60
_LARGE = 100
_Operand = TypeVar("_Operand", bound=Value)


def nearby_runs(query: NumberQuery, sort: type[_Operand]) -> Iterator[list[_Operand]]:
    """The values of each sentence that the summary retells, with those of its neighbours."""
    own, article = query.value, query.article
    # An exact, large figure hardly comes about by chance, so it may come from any sentence, and so
    # may what is called a total.
    digits = len(significant_digits(own.amount.value))
    is_precise = not own.hedge and digits > (1 if own.amount.value > _LARGE else 2)
    is_total = any(query.summary[at].among("sum_cues") for at in range(own.first - 3, own.last + 2))
    numbers = list(article.in_sentence)[:_MOST_SENTENCES] if is_precise or is_total else []
    for number in dict.fromkeys([*article.related(query.summary, own.first), *numbers]):
        sentences = (article.in_sentence.get(n, ()) for n in range(number - 2, number + 3))
        yield [
            value
            for values in sentences
            for value in [each for each in values if isinstance(each, sort)][:_MOST_OPERANDS]
        ]


def _is_operand(quantity: Quantity, text: Text) -> bool:
    """ "A driver" is one, but "a" before any other word is no figure."""
    is_figure = (
        not quantity.ambiguous or quantity.is_part or bool(noun_classes(quantity, text.lexicon))
    )
    return (
        quantity.sort == "cardinal"
        and is_figure
        and quantity.amount.value > 0
        and not quantity.is_multiple
    )


def like_runs(query: NumberQuery, amount: Amount) -> Iterator[list[Quantity]]:
    """The figures of each run that measure or count what the summary's does."""
    own, text = query.value, query.article.text
    for run in nearby_runs(query, Quantity):
        yield [
            each
            for each in run
            if _is_operand(each, text)
            and each.amount.dimension == amount.dimension
            and same_currency(each.amount, amount)
            and not nouns_clash(own, each, text.lexicon)
            and (not each.ambiguous or counts_same(own, each, text.lexicon))
        ]


def like_pairs(query: NumberQuery, amount: Amount) -> Iterator[tuple[Quantity, Quantity]]:
    text = query.article.text
    for run in like_runs(query, amount):
        yield from (pair for pair in combinations(run, 2) if _are_alike(text, *pair))


def pairs_in_any_unit(query: NumberQuery) -> Iterator[tuple[Quantity, Quantity]]:
    """Pairs of like figures in any unit but per cent."""
    text = query.article.text
    for run in nearby_runs(query, Quantity):
        figures = [q for q in run if _is_operand(q, text) and q.amount.dimension != "share"]
        yield from (pair for pair in combinations(figures, 2) if _are_alike(text, *pair))


def _are_alike(text: Text, one: Quantity, other: Quantity) -> bool:
    if one.amount.dimension != other.amount.dimension or one.amount.base == other.amount.base:
        return False
    if (
        (one.ambiguous and not one.is_part)
        or other.ambiguous
        or one.is_age != other.is_age
        or not are_close(text, one, other)
    ):
        return False
    if one.amount.unit:
        return same_currency(one.amount, other.amount)
    if one.is_part and other.first - one.last <= 2:  # un elev din cinci
        return True
    # "11 candidates, against 14" leaves the noun out.
    is_compared = in_one_sentence(text, (one, other)) and is_comparison(text, one, other)
    is_compared |= is_whole_and_part(text, (one, other))
    is_elliptic = in_one_sentence(text, (one, other)) and not (one.nouns and other.nouns)
    return shares_noun(one, other) or (
        (is_compared or is_elliptic) and not nouns_clash(one, other, text.lexicon)
    )


def is_whole_and_part(text: Text, pair: tuple[Quantity, Quantity]) -> bool:
    """70 of 210; 210, of which 70; 210, 70 of them; of the 210, 70..."""
    leading = text.words[max(pair[0].last, pair[1].first - 4) : pair[1].first]
    is_called_so = pair[1].is_part or any(word.among("share_words") for word in leading)
    is_called_so |= pair[0].is_part and pair[1].first - pair[0].last <= 2
    opening = text.sentence_at(pair[0].first).start
    is_called_so |= text[opening].among("share_words") and pair[0].first - opening <= 2
    return is_called_so and in_one_sentence(text, pair)


def in_one_sentence(text: Text, pair: Sequence[Span]) -> bool:
    return text.sentence_of[pair[0].first] == text.sentence_of[pair[1].first]


def are_close(text: Text, one: Span, other: Span) -> bool:
    sentences = text.sentence_of[other.first] - text.sentence_of[one.first]
    return sentences <= 2 and other.first - one.last <= FURTHEST


def is_comparison(text: Text, one: Quantity, other: Quantity) -> bool:
    """From 20 to 25; 25, against 20; 70 of 210."""
    leading = text.words[max(one.last, other.first - 4) : other.first + 1]  # with its "iki"
    if not in_one_sentence(text, (one, other)):
        return any(word.among("comparison_cues") for word in leading)
    is_range = one.pair is not None and any(word.text in DASHES for word in leading)
    is_share = one.is_part and other.first - one.last <= 3
    return is_range or is_share or any(word.among("comparison_cues") for word in leading)
