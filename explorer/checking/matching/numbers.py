"""Rules for a quantity, which is looked for by value."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from explorer.checking.matching.findings import Finding, Rule
from explorer.checking.matching.index import MOST_PLACES
from explorer.checking.matching.likeness import (
    counts_same,
    grain,
    is_fair,
    noun_classes,
    nouns_clash,
    rounds_to,
    same_currency,
    shares_noun,
    side,
    significant_digits,
)
from explorer.checking.matching.query import Query, first_of
from explorer.checking.mentions.values import Amount, Quantity, Span
from explorer.languages.units import UNITS
from explorer.text.lexicon import Lexicon
from explorer.text.text import Text

_CONVERSION_ERROR = 0.025
_DURATION_ERROR = 0.1  # "six weeks" may be called "a month and a half"
_FRACTION_ERROR = 0.04
_LARGE_SUM = 10**6
_GRAND = 1000  # Smaller numbers in words are seldom measures.
_FIRST_JUBILEE = 10
_SCORE_GAP = 4
_FURTHEST = 20  # times the written figure, which "hundreds" may be
_NEAR = (0.85, 1.18)
# Any article has "two" of something, so only a larger number is surely the same fact.
_EVERYDAY_NUMBERS = 12


class Pair(NamedTuple):
    """A reading of the summary's quantity beside a reading of one of the article's."""

    own: Quantity
    amount: Amount
    other: Quantity
    theirs: Amount
    lexicon: Lexicon


class NumberQuery(Query[Quantity]):
    @cached_property
    def same_digits(self) -> list[tuple[Pair, Rule | None]]:
        """The article's quantities with this very number, each with anything that is at odds."""
        pairs = (
            Pair(self.value, amount, *each, self.summary.lexicon)
            for amount in self.value.amounts
            for each in self.article.by_number.get(abs(amount.value), [])[: 4 * MOST_PLACES]
        )
        return [(pair, self._objection(pair)) for pair in pairs if self.value.sort != "score"]

    def _objection(self, pair: Pair) -> Rule | None:
        text = self.article.text
        # "Obi, 38," counts nothing, though "Root (38)" may.
        is_age = pair.other.is_age and text[pair.other.first - 1].text != "("
        counts = pair.own.nouns and not (pair.own.is_age or pair.amount.unit)
        if is_age and counts and not shares_noun(pair.own, pair.other):
            return Rule.OTHER_THING
        # A bare number is a percentage only in a sentence that has others.
        if pair.amount.dimension == "share" and not pair.theirs.unit:
            others = self.article.in_sentence.get(text.sentence_of[pair.other.first], ())
            if not any(isinstance(q, Quantity) and q.amount.dimension == "share" for q in others):
                return Rule.OTHER_THING
        conflict = _conflict(pair)
        # "May not stand less than 500 m away" is "at least 500 m away".
        is_negated = any(text[pair.other.first - back].among("negations") for back in range(1, 8))
        return None if conflict is Rule.WRONG_HEDGE and is_negated else conflict

    @cached_property
    def nearby(self) -> list[Pair]:
        """The article's quantities that could be the same thing, the closest in size first."""
        if self.value.sort in ("ordinal", "score", "age group"):
            return []
        pairs = (pair for amount in self.value.amounts for pair in self._around(amount))
        return [
            p for p in pairs if same_currency(p.amount, p.theirs) and not _counts_other_thing(p)
        ]

    def _around(self, amount: Amount) -> Iterator[Pair]:
        sized, base = self.article.by_size.get(amount.dimension, []), float(amount.base)
        middle = bisect_left(sized, base, key=itemgetter(0))
        around = sized[max(0, middle - MOST_PLACES) : middle + MOST_PLACES]
        for size, other, theirs in sorted(around, key=lambda each: abs(each[0] - base)):
            if abs(size) <= _FURTHEST * abs(base) and abs(base) <= 2 * abs(size):
                yield Pair(self.value, amount, other, theirs, self.summary.lexicon)


NumberRule = Callable[[NumberQuery], Finding | None]


def match_quantity(query: NumberQuery, arithmetic: Sequence[NumberRule] = ()) -> Finding:
    scores = (same_score, score_in_words, reversed_score)
    figures = (same_number, conversion, one_in, doubling, rounding, ordinal_count)
    rules = (*scores, *figures, *arithmetic, near_miss_of_hedge, at_odds)
    return first_of(rules, query) or query.missing


def same_score(query: NumberQuery) -> Finding | None:
    """3-1 is 3:1."""
    same = query.article.by_pair.get(query.value.pair, ()) if query.value.sort == "score" else ()
    return query.found(Rule.SAME_NUMBER, same)


def score_in_words(query: NumberQuery) -> Finding | None:
    """29-14 is "29 votes to 14"."""
    score, article = query.value, query.article
    sides = score.pair if score.sort == "score" and score.pair else ()
    places = [
        [q for q, a in article.by_number.get(each, [])[:MOST_PLACES] if not a.unit]
        for each in sides
    ]
    for home, away in product(*places) if places else ():
        if 0 < away.first - home.last <= _SCORE_GAP and away.first in article.text.sentence_at(
            home.first
        ):
            return Finding(Rule.SAME_NUMBER, score, (Span(home.first, away.last),))
    return None


def reversed_score(query: NumberQuery) -> Finding | None:
    """1-3 is not 3-1, unless one of the two is told from the loser's side."""
    score, article = query.value, query.article
    if score.sort != "score" or not score.pair:
        return None
    for other in article.by_pair.get(score.pair[::-1], [])[:MOST_PLACES]:
        if other.sort == "score":
            is_won = score.pair[0] > score.pair[1] and _tells_of_loss(article.text, other)
            if is_won or _tells_of_loss(query.summary, score):
                return Finding(Rule.LOSERS_SCORE, score, (other,))
            return Finding(Rule.REVERSED_SCORE, score, (other,), other)
    return None


def _tells_of_loss(text: Text, score: Span) -> bool:
    return any(text[at].among("loss_cues") for at in text.sentence_at(score.first))


def same_number(query: NumberQuery) -> Finding | None:
    """The same value of the same thing, however it is written: £2.5m, £2,500,000."""
    same = [pair.other for pair, conflict in query.same_digits if conflict is None]
    same.sort(key=lambda other: (other.ambiguous, not shares_noun(query.value, other)))
    return query.found(Rule.SAME_NUMBER, same)


def conversion(query: NumberQuery) -> Finding | None:
    """The same amount in another unit: 48 hours, two days."""
    return query.found(Rule.CONVERSION, [p.other for p in query.nearby if _converts(p)][:1])


def one_in(query: NumberQuery) -> Finding | None:
    """ "Unul din cinci" may be one of five things, or 20%."""
    own, text = query.value, query.summary
    parts = (text[own.first - back].numeral for back in (2, 3))
    is_whole = text[own.first - 1].among("share_words", "ratio_words") and own.amount.value > 1
    if not (is_whole and any(part and part.value == 1 for part in parts)) or own.amount.unit:
        return None
    exact = 100 / own.amount.value
    same = (query.article.by_number.get(each, ()) for each in (exact, Fraction(round(exact))))
    return query.found(
        Rule.CONVERSION, (q for each in same for q, a in each if a.dimension == "share")
    )


def doubling(query: NumberQuery) -> Finding | None:
    """What has doubled has risen by 100%."""
    amount = query.value.amount
    if amount.dimension != "share" or amount.value < 100:
        return None
    same = query.article.by_number.get(1 + amount.value / 100, ())
    return query.found(Rule.CONVERSION, (other for other, _ in same if other.is_multiple))


def _converts(pair: Pair) -> bool:
    own, amount, other, theirs, _ = pair
    if amount.size == theirs.size or not amount.base or other.sort == "vague":
        return False
    error = abs(theirs.base / amount.base - 1)
    if not error:
        return side(own) * side(other) >= 0
    is_duration = amount.dimension == "time" and rounds_to(amount, theirs.base)
    return not side(own) and error < (_DURATION_ERROR if is_duration else _CONVERSION_ERROR)


def rounding(query: NumberQuery) -> Finding | None:
    """A figure that is rounded, or hedged on the right side: "more than 300" for 312."""
    return query.found(Rule.ROUNDING, [p.other for p in query.nearby if _rounds(p)][:1])


def _rounds(pair: Pair) -> bool:
    own, amount, other, theirs, _ = pair
    if other.ambiguous or other.sort == "vague" or theirs.base in (0, amount.base):
        return False
    if other.sort == "fraction" and not own.hedge:
        return abs(amount.base / theirs.base - 1) < _FRACTION_ERROR
    digits = [len(significant_digits(each.value)) for each in (amount, theirs)]
    if own.hedge == "about" and amount.size == theirs.size and digits[0] > digits[1]:
        return own.sort == "fraction" and is_fair(own, amount, theirs.base)  # 11,000 for 10,000
    alike = bool(amount.unit) or shares_noun(own, other) or not (own.nouns and other.nouns)
    return is_fair(own, amount, theirs.base, alike)


def ordinal_count(query: NumberQuery) -> Finding | None:
    """ "A fourth died later" makes four dead, and "day three" is the third day."""
    for pair, _ in query.same_digits:
        own, amount, other, theirs, lexicon = pair
        if {own.sort, other.sort} != {"ordinal", "cardinal"} or amount.unit or theirs.unit:
            continue
        units = [any(map(lexicon.units.starting, each.nouns[:1])) for each in (own, other)]
        if units == [False, True]:  # The 12th minute does not make 12 of anything else.
            continue
        retold = query.article.shared_stems(query.summary, own.first, other) >= 2
        if (
            amount.value > 2
            and retold
            and not other.is_age
            and not nouns_clash(own, other, lexicon)
        ):
            return Finding(Rule.ORDINAL_COUNT, own, (other,))
    return None


def near_miss_of_hedge(query: NumberQuery) -> Finding | None:
    """A round figure that is hedged on the wrong side: "more than 200,000" for 198,000."""
    for own, amount, other, theirs, _ in query.nearby if side(query.value) else ():
        is_round = grain(own, amount) * 20 > amount.value > 0
        is_near = is_round and _NEAR[0] < theirs.base / amount.base < _NEAR[1]
        if is_near and side(own) * (theirs.base - amount.base) < 0 and not other.ambiguous:
            return Finding(Rule.WRONG_HEDGE, own, (other,))
    return None


def at_odds(query: NumberQuery) -> Finding | None:
    """The article has the number, but with another currency, unit, sign or hedge, or thing."""
    conflicts = [
        (pair, rule)
        for pair, rule in query.same_digits
        if rule and not pair.other.ambiguous and pair.other.sort != "fraction"
    ]
    for pair, rule in sorted(conflicts, key=lambda each: each[1] is Rule.OTHER_THING):
        value = abs(pair.amount.value)
        is_telling = value > _EVERYDAY_NUMBERS or value.denominator > 1 or rule is Rule.OTHER_SIGN
        is_certain = is_telling and rule is not Rule.OTHER_THING
        return Finding(rule, query.value, (pair.other,), pair.other if is_certain else None)
    return None


def _conflict(pair: Pair) -> Rule | None:
    """Why the same number in the article does not support this one; None when it does."""
    own, amount, other, theirs, _ = pair
    if _is_other_sort(pair) or _counts_other_thing(pair):
        return Rule.OTHER_THING
    if amount.unit and theirs.unit:
        if amount.unit[:2] != theirs.unit[:2] or not same_currency(amount, theirs):
            if amount.is_money and theirs.is_money:
                return Rule.OTHER_CURRENCY
            return Rule.OTHER_UNIT if amount.dimension == theirs.dimension else Rule.OTHER_THING
    elif (amount.unit or theirs.unit) and not _leaves_unit_out(pair):
        return Rule.OTHER_THING
    if amount.value * theirs.value < 0 and amount.dimension != "share":  # "-2%" is "fell by 2%"
        return Rule.OTHER_SIGN
    is_within = amount.dimension == "time" and "maybe_over" in (own.hedge, other.hedge)
    return Rule.WRONG_HEDGE if side(own) * side(other) < 0 and not is_within else None


def _is_other_sort(pair: Pair) -> bool:
    """ "Hundreds" is not 100, under-21 is no age, and "third" is seldom three."""
    own, amount, other, theirs, lexicon = pair
    sorts = {own.sort, other.sort}
    if own.is_age and not own.hedge and other.hedge in ("under", "maybe_under"):
        return True  # a team for players "iki 17 metų"
    if len(sorts) == 1:
        return False
    if "age group" in sorts:  # "players under 21"
        return not (own.hedge or other.hedge)
    if "ordinal" not in sorts or amount.unit or theirs.unit:
        return "vague" in sorts
    cardinal = other if own.sort == "ordinal" else own
    is_position = not (cardinal.spelled or cardinal.nouns or cardinal.is_age or cardinal.is_part)
    return not counts_same(own, other, lexicon) and not (is_position and amount.value > 1)


def _counts_other_thing(pair: Pair) -> bool:
    own, amount, other, theirs, lexicon = pair
    if other.is_multiple and other.ambiguous and not own.is_multiple:  # "doubled" is not two
        return True
    if not (amount.unit or theirs.unit) and own.is_age != other.is_age:
        counting = other if own.is_age else own
        return counting.is_part or bool(noun_classes(counting, lexicon))
    return nouns_clash(own, other, lexicon)


def _leaves_unit_out(pair: Pair) -> bool:
    """Whether the side with no unit may mean the other's: "Smith, 62" for "62 years old"."""
    own, amount, other, theirs, lexicon = pair
    bare, measured, unit = (other, own, amount.unit) if amount.unit else (own, other, theirs.unit)
    in_years = unit == UNITS["year"]
    if any(entry.value == unit for noun in bare.nouns for entry in lexicon.units.starting(noun)):
        return True  # 27 consecutive days; the 12th minute
    if bare.sort == "ordinal":  # A 100th birthday is 100 years.
        return in_years and amount.value >= _FIRST_JUBILEE
    if bare.is_age and in_years:
        return True
    # A figure with decimals counts nothing, and a large sum of money may go without its currency.
    is_sum = measured.amount.is_money and amount.value >= _LARGE_SUM
    if (amount.value.denominator > 2 or is_sum) and not noun_classes(bare, lexicon):
        return True
    if bare.nouns or bare.ambiguous or bare.is_part or (measured.is_age and bare is own):
        return False
    return (in_years and bare is other) or not bare.spelled or amount.value >= _GRAND
