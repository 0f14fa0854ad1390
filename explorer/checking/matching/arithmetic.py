"""Rules for a figure that the article does not give, but that follows from figures which it does.

With enough operands any number can be made. So they must be alike, stand close together, and
belong to the sentences that the summary's sentence retells; and its wording must fit the sum.
"""

import datetime
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, permutations

from explorer.checking.matching.findings import Finding, Rule, Working
from explorer.checking.matching.likeness import (
    counts_same,
    is_fair,
    noun_classes,
    nouns_clash,
    shares_noun,
)
from explorer.checking.matching.numbers import NumberQuery
from explorer.checking.matching.operands import (
    FURTHEST,
    are_close,
    in_one_sentence,
    is_comparison,
    is_whole_and_part,
    like_pairs,
    like_runs,
    nearby_runs,
    pairs_in_any_unit,
)
from explorer.checking.mentions.values import Amount, Date, Quantity, Span
from explorer.languages.schema import ListName
from explorer.languages.units import UNITS
from explorer.text.text import Text
from explorer.text.tokens import DASHES

_MOST_TERMS = 5
_CUE_REACH = 11  # words between a figure and a word such as "rose"
_LIST_GAP = 6  # words between two items of a list


def total(query: NumberQuery) -> Finding | None:
    """46 passengers and two drivers are 48 people."""
    own = query.value
    for amount in own.amounts if _is_plain(own) else ():
        for terms in (terms for run in like_runs(query, amount) for terms in _slices(run)):
            values = [each.amount.base for each in terms]
            result = sum(values, Fraction())
            if _fits(own, amount, result) and _add_up(query, terms):
                return _worked(Rule.SUM, own, terms, [*values, result], amount.size)
    return None


def _slices(run: list[Quantity]) -> Iterator[list[Quantity]]:
    sizes = range(2, _MOST_TERMS + 1)
    return (run[at : at + size] for size in sizes for at in range(len(run) - size + 1))


def _add_up(query: NumberQuery, terms: Sequence[Quantity]) -> bool:
    own, text = query.value, query.article.text
    if any(each.is_age for each in terms):
        return False
    # Rough terms give only a rough sum, and "a driver" counts only in an exact one.
    if any(each.ambiguous if own.hedge else each.hedge for each in terms):
        return False
    # "48 passengers" is not 46 passengers and two drivers; "five medals" is three gold and two
    # silver medals.
    named = [shares_noun(own, each) for each in terms if noun_classes(each, text.lexicon)]
    is_general = any(noun.form_of("general_nouns") for noun in own.nouns)
    fits = all(named) or not any(named) or is_general
    return fits and all(_is_addend(text, *each) for each in pairwise(terms))


def _is_addend(text: Text, one: Quantity, other: Quantity) -> bool:
    """Not where one is compared with the other or is part of it: "seven, two of them children"."""
    between = text.words[one.last : other.first]
    changes = any(word.form_of("rise_cues", "fall_cues") for word in between[-3:])
    is_added = any(word.among("sum_cues") for word in between[-3:])
    is_added |= text[other.first - 1].lower == text.data.and_word
    is_compared = not is_added and (changes or is_comparison(text, one, other))
    is_range = one.pair is not None and text[one.first - 1].among("range_openers")
    if other.is_part or is_compared or is_range or not are_close(text, one, other):
        return False
    if one.amount.unit or shares_noun(one, other):
        return bool(between) and one.amount.size == other.amount.size
    # Counts of different things belong together only in one sentence, as a list or as one class.
    is_listed = (
        any(word.among("clause_words") or word.text == "," for word in between[-2:])
        and len(between) <= _LIST_GAP
    )
    is_alike = is_listed or counts_same(one, other, text.lexicon) or not (one.nouns and other.nouns)
    return is_alike and in_one_sentence(text, (one, other))


def difference(query: NumberQuery) -> Finding | None:
    """From 20 to 25 million is a rise of 5 million."""
    own, is_cued = query.value, _tells_of_gap(query)
    for amount in own.amounts if _is_plain(own) else ():
        # Between two percentages lie percentage points.
        is_points = amount.unit == UNITS["percentage-point"]
        like = amount._replace(unit=UNITS["percent"]) if is_points else amount
        for pair in like_pairs(query, like) if amount.dimension != "share" else ():
            low, high = sorted(each.amount.base for each in pair)
            if _fits(own, amount, high - low) and (is_cued or _leaves_rest(query, pair)):
                return _worked(Rule.DIFFERENCE, own, pair, [high, low, high - low], amount.size)
    return None


def _leaves_rest(query: NumberQuery, pair: tuple[Quantity, Quantity]) -> bool:
    """The article gives a whole and a part, and calls it so or speaks of "the rest"."""
    text = query.article.text
    near = range(pair[0].last, min(text.sentence_at(pair[1].first).stop, pair[1].last + FURTHEST))
    speaks_of_rest = any(text[at].among("rest_words") for at in near)
    return not query.value.hedge and (speaks_of_rest or is_whole_and_part(text, pair))


def margin(query: NumberQuery) -> Finding | None:
    """87:75 is a win by 12."""
    own = query.value
    is_points = not own.amount.unit and noun_classes(own, query.summary.lexicon) <= {"scores"}
    for run in nearby_runs(query, Quantity) if is_points and _tells_of_gap(query) else ():
        for score in (each for each in run if each.sort == "score"):
            low, high = sorted(score.pair or ())
            if high - low == own.amount.value:
                return _worked(Rule.DIFFERENCE, own, [score], [high, low, high - low])
    return None


def _tells_of_gap(query: NumberQuery) -> bool:
    own = query.value
    is_cued = (
        _is_cued(query, "rise_cues", "fall_cues", "gap_cues")
        or query.summary[own.first - 1].text == "+"
    )
    return _is_plain(own) and is_cued


def percent_change(query: NumberQuery) -> Finding | None:
    """From 20 to 25 million is a rise of 25%, and from 25 to 20 million a fall of 20%."""
    own = query.value
    written = own.amount._replace(value=abs(own.amount.value))
    for pair in pairs_in_any_unit(query) if written.dimension == "share" else ():
        low, high = sorted(each.amount.base for each in pair)
        for start in _starting_values(query, pair):
            change, size = 100 * (high - low) / start, pair[0].amount.size
            if _fits(own, written, change):
                working = Working((high / size, low / size, start / size), change)
                return Finding(Rule.PERCENT_CHANGE, own, pair, working=working)
    return None


def _starting_values(query: NumberQuery, pair: tuple[Quantity, Quantity]) -> list[Fraction]:
    """A rise starts from the lower value and a fall from the higher, unless the article tells."""
    own = query.value
    rises = _is_cued(query, "rise_cues") or query.summary[own.first - 1].text == "+"
    falls = _is_cued(query, "fall_cues") or own.amount.value < 0
    low, high = sorted(each.amount.base for each in pair)
    starts = [low] * rises + [high] * falls
    if pair[0].pair and is_comparison(query.article.text, *pair):  # from ... to ...
        is_meant = pair[0].amount.base in starts or not starts
        return [pair[0].amount.base] if is_meant and not pair[0].is_part else []
    return starts


def share(query: NumberQuery) -> Finding | None:
    """70 of 210 jobs are a third, and so are 70 that go beside 140 that stay."""
    own, text = query.value, query.article.text
    for pair in pairs_in_any_unit(query) if own.amount.dimension == "share" else ():
        may_be_part = own.is_part or pair[1].is_part or not _is_cued(query, "rise_cues")
        is_part = may_be_part and is_whole_and_part(text, pair)
        is_change = is_comparison(text, *pair) or _is_cued(query, "rise_cues", "fall_cues")
        low, high = sorted(each.amount.base for each in pair)
        # Unless the article calls one a part of the other, only the very figure will do.
        is_exact = not (is_change or own.hedge)
        shares = [(low, high)] if is_part or is_exact else []
        if is_exact and own.is_part and in_one_sentence(text, pair) and _is_addend(text, *pair):
            shares += [(low, low + high), (high, low + high)]
        for part, whole in shares:
            if _fits(own, own.amount, 100 * part / whole):
                size = pair[0].amount.size
                working = Working((part / size, whole / size), 100 * part / whole)
                return Finding(Rule.SHARE, own, pair, working=working)
    return None


def portion(query: NumberQuery) -> Finding | None:
    """Half of the 800 staff are 400."""
    own, text = query.value, query.article.text
    for run in nearby_runs(query, Quantity) if _is_plain(own) else ():
        for part, whole in pairwise(run):
            is_of = (
                part.is_part and part.amount.dimension == "share" and whole.first - part.last <= 3
            )
            is_alike = whole.amount.dimension == own.amount.dimension and not nouns_clash(
                own, whole, text.lexicon
            )
            result, size = whole.amount.base * part.amount.value / 100, own.amount.size
            if is_of and is_alike and _fits(own, own.amount, result):
                working = Working((part.amount.value, whole.amount.base / size), result / size)
                return Finding(Rule.PORTION, own, (part, whole), working=working)
    return None


def product(query: NumberQuery) -> Finding | None:
    """Four winners who get $50,000 each get $200,000."""
    own, text = query.value, query.article.text
    for run in nearby_runs(query, Quantity) if _is_plain(own) else ():
        for count, each in permutations(run, 2):
            is_count = _is_plain(count) and not (count.amount.unit or count.ambiguous)
            is_alike = each.amount.dimension == own.amount.dimension and _is_plain(each)
            if not (is_count and is_alike and in_one_sentence(text, (count, each))):
                continue
            is_each = any(
                text[at].among("each_words") for at in range(each.first - 3, each.last + 2)
            )
            result, size = count.amount.value * each.amount.base, own.amount.size
            if is_each and _fits(own, own.amount, result):
                working = Working((count.amount.value, each.amount.base / size), result / size)
                return Finding(Rule.PRODUCT, own, (count, each), working=working)
    return None


def ratio(query: NumberQuery) -> Finding | None:
    """820 million is more than four times 180 million."""
    own = query.value
    for pair in pairs_in_any_unit(query) if own.is_multiple and not own.amount.unit else ():
        low, high = sorted(each.amount.base for each in pair)
        if _fits(own, own.amount, high / low):
            size = pair[0].amount.size
            return Finding(
                Rule.RATIO, own, pair, working=Working((high / size, low / size), high / low)
            )
    return None


def time_between(query: NumberQuery) -> Finding | None:
    """From 1985 to 1998 is 13 years, and 5-8 September is three days or four."""
    own, text = query.value, query.article.text
    amount = own.amount._replace(unit=UNITS["year"]) if own.is_age else own.amount
    later = (entry.value for noun in own.nouns for entry in text.lexicon.units.starting(noun))
    amount = amount._replace(unit=amount.unit or next(later, None))  # five straight years
    for run in nearby_runs(query, Date) if amount.dimension == "time" else ():
        for pair in combinations(run, 2):
            for length in _lengths(text, *pair) if are_close(text, *pair) else ():
                if _fits(own, amount, length):
                    return _worked(Rule.TIME_BETWEEN, own, pair, [length], amount.size)
    return None


def _lengths(text: Text, start: Date, end: Date) -> Iterator[Fraction]:
    """The seconds from one to the other, by each field that both have."""
    one, other = start.fields, end.fields
    both = one.keys() & other.keys()
    years = other["year"] - one["year"] if "year" in both else 0
    if years:
        yield abs(years) * UNITS["year"].size
    if "day" in both:
        # A year that neither gives is taken as a common year.
        year = one.get("year", other.get("year", 2001))
        first, last = (
            datetime.date(each.get("year", year), each["month"], 1).toordinal() + each["day"]
            for each in (one, other)
        )
        yield abs(last - first) * UNITS["day"].size
        if _is_range(text, start, end):  # Both ends count.
            yield (abs(last - first) + 1) * UNITS["day"].size
    elif "month" in both and (years or _is_range(text, start, end)):
        yield abs(12 * years + other["month"] - one["month"]) * UNITS["month"].size
    elif "minute" in both:
        yield (other["minute"] - one["minute"]) % (24 * 60) * UNITS["minute"].size


def _is_range(text: Text, start: Span, end: Span) -> bool:
    between = text.words[start.last : end.first]
    return len(between) <= 3 and any(w.text in DASHES or w.among("range_words") for w in between)


def _is_plain(own: Quantity) -> bool:
    return own.sort == "cardinal" and not (own.is_multiple or own.is_age)


def _is_cued(query: NumberQuery, *cues: ListName) -> bool:
    own, text = query.value, query.summary
    sentence = text.sentence_at(own.first)
    near = range(
        max(sentence.start, own.first - _CUE_REACH), min(sentence.stop, own.last + _CUE_REACH)
    )
    return any(text[at].form_of(*cues) for at in near if at not in own.words)


def _fits(own: Quantity, amount: Amount, result: Fraction) -> bool:
    """A share or a ratio is always rounded, but any other figure must be exact or hedged."""
    may_round = own.hedge or own.is_multiple or amount.dimension == "share"
    is_near = may_round and is_fair(own, amount, result, alike=amount.dimension == "time")
    return result > 0 and (result == amount.base or bool(is_near))


def _worked(
    rule: Rule,
    own: Quantity,
    evidence: Sequence[Span],
    figures: list[Fraction],
    size: Fraction = Fraction(1),
) -> Finding:
    """`figures` are the operands and then the result, in base units."""
    *operands, result = (each / size for each in figures)
    return Finding(rule, own, tuple(evidence), working=Working(tuple(operands), result))
