"""Find quantities: a number with its hedge, sign, unit and the thing that it counts."""

import re
from dataclasses import replace
from fractions import Fraction

from explorer.checking.mentions.number_roles import is_age, is_ambiguous, is_part
from explorer.checking.mentions.numerals import ONE, Number, and_a_half, read_number, scale_letter
from explorer.checking.mentions.values import Amount, Quantity, QuantitySort
from explorer.languages.units import CURRENCIES, UNITS, Unit
from explorer.text.text import Text
from explorer.text.tokens import DASHES
from explorer.text.words import Word

_LONGEST_HEDGE = 4
_NOUN_WORDS = 3
_HIGHEST_SCORE = 200
_SMALLEST_PART = 5  # 3/11 is more often a date, and 6/7 a score
_SIGNED = ("degrees", "fahrenheit", "share")  # Before other numbers a dash is no minus.
_PERCENT = UNITS["percent"]
_YEAR = UNITS["year"]
_AGE_GROUP = re.compile(r"([^\W\d]+)-?(\d\d)s?")
_SORTS: dict[str, QuantitySort] = {"ordinal": "ordinal", "vague": "vague"}


def read_quantities(text: Text, at: int, ranges: bool = True) -> list[Quantity]:
    """The quantity that starts here; both ends of a range; or nothing."""
    if special := _score(text, at) or _age_group(text, at):
        return [special]
    opening = _single(text, at)
    if opening is None:
        return []
    closing = _range_partner(text, opening[0]) if ranges else None
    if closing is None:
        return [_ratio(text, opening[0]) or opening[0]]
    if opening[0].sort == closing[0].sort == "cardinal":
        _share_unit(*opening, *closing)
    return [opening[0], closing[0]]


def compound(text: Text, major: Quantity, minor: Quantity) -> Quantity | None:
    """One amount that is written in two units: 5ft 3in, 23 de lei și 39 de bani."""
    large = major.amount
    small = next((a for a in minor.amounts if a.dimension == large.dimension), None)
    between = text.words[major.last : minor.first]
    if not (large.unit and small and small.base < large.size):
        return None
    if any(word.lower != text.data.and_word for word in between):
        return None
    size = small.size / large.size
    amount = Amount(large.value + small.value * size, large.unit, small.step * size)
    return Quantity(major.first, minor.last, amounts=(amount,), hedge=major.hedge)


def _share_unit(first: Quantity, written: Number, second: Quantity, other: Number) -> None:
    """The ends of a range share what only one of them says: 2-3 million; £5 to 7."""
    own, theirs = first.amount, second.amount
    # "From 25 to 20 million" is millions at both ends, but "500 to 3 million" is not.
    is_scaled = written.scale == 1 and first.last == written.last and not first.is_part
    scale = other.scale if is_scaled and own.value < 5 * other.value / other.scale else ONE
    if not own.unit:
        first.amounts = tuple(own._replace(unit=each.unit) for each in second.amounts)
    first.amounts = tuple(Amount(a.value * scale, a.unit, a.step * scale) for a in first.amounts)
    if own.is_money and not theirs.unit and not second.nouns:
        second.amounts = (theirs._replace(unit=own.unit),)
    first.nouns = first.nouns or second.nouns
    first.pair = own.value * scale, theirs.value
    first.is_age = second.is_age = (first.is_age or second.is_age) and not first.is_part
    second.hedge = None if second.hedge == "maybe_under" else second.hedge


def _score(text: Text, at: int) -> Quantity | None:
    """87:79, 3-1 or "3 la 1"; but 1/3 is a fraction."""
    sides, last = text[at].text.split(":"), at + 1
    if len(sides) == 1:
        joint = text[at + 1]
        is_dash = text.glued(at + 1) == text.glued(at + 2) and joint.text in DASHES | {"/"}
        if not (is_dash or joint.among("score_words")):
            return None
        sides, last = [text[at].text, text[at + 2].text], at + 3
    if len(sides) != 2 or not all(re.fullmatch("[0-9]{1,3}", side) for side in sides):
        return None
    home, away = map(Fraction, sides)
    if text[at + 1].text == "/" and 0 < home < away <= _SMALLEST_PART:
        first, hedge = _hedge(text, at)
        share = Amount(100 * home / away, _PERCENT, ONE)
        return Quantity(first, last, False, (share,), hedge, "fraction")
    if last > at + 1 and _is_range(text, at, home, away):
        return None
    return Quantity(at, last, amounts=(Amount(home, None, ONE),), sort="score", pair=(home, away))


def _is_range(text: Text, at: int, low: Fraction, high: Fraction) -> bool:
    """Two numbers are a range before a unit, or when they rise and count something."""
    closing = _single(text, at + 2)
    if max(low, high) > _HIGHEST_SCORE or closing is None or closing[0].last > at + 3:
        return True
    if text[at + 1].is_word and text[at - 1].among("comparison_cues"):  # de la 20 la 15
        return True
    counts = bool(closing[0].nouns) or text[at + 1].is_word
    return 0 < low < high and counts and text[at + 1].text != "/"


def _age_group(text: Text, at: int) -> Quantity | None:
    """Under-21, U21: a class of players, which is nobody's age and counts nothing."""
    last = at + 3 if text.hyphen(at + 1) else at + 1
    found = _AGE_GROUP.fullmatch("".join(word.folded for word in text.words[at:last]))
    if not found or found[1] not in text.data.lists["age_group_prefixes"]:
        return None
    last += text.glued(last) and text[last].is_word
    return Quantity(at, last, amounts=(Amount(Fraction(found[2]), None, ONE),), sort="age group")


def _single(text: Text, at: int) -> tuple[Quantity, Number] | None:
    currency, start = _currency_before(text, at)
    number = read_number(text, start) or _bare_unit(text, start)
    if number is None or _is_part_of_name(text, start) or _is_article(text, start, number):
        return None
    if _is_cued_ordinal(text, start):
        number = number._replace(sort="ordinal")
    amounts, last = _amounts(text, number, currency)
    first, hedge = _hedge(text, at)
    if number.sort == "ordinal":
        first, hedge = at - text[at - 1].among("ordinal_articles"), None
    if _has_minus(text, at) and amounts[0].dimension in _SIGNED:
        first, amounts = at - 1, [each._replace(value=-each.value) for each in amounts]
    elif amounts[0].dimension == "degrees" and _is_below_zero(text, last):
        amounts = [each._replace(value=-each.value) for each in amounts]
    is_share = number.sort == "fraction" and amounts[0].unit is _PERCENT
    sort = "fraction" if is_share else _SORTS.get(number.sort, "cardinal")
    quantity = Quantity(first, last, False, tuple(amounts), hedge, sort, number.spelled)
    if not amounts[0].unit or len(amounts) > 1:
        quantity.nouns = _nouns(text, last)
    quantity.is_part = is_part(text, quantity)
    quantity.is_multiple = number.sort == "times" or text[_past_link(text, last)].among(
        "multiple_words"
    )
    quantity.is_age = number.sort == "years" or is_age(text, quantity)
    quantity.ambiguous = is_ambiguous(text, start, number, quantity)
    return quantity, number


def _currency_before(text: Text, at: int) -> tuple[Unit | None, int]:
    """The sign or code of "£5" or "USD 5", and where the number starts."""
    for unit, end in _units(text, at) if not text[at].is_word or text[at].is_acronym else ():
        if unit.dimension in CURRENCIES and text[end].is_digits:
            return unit, end
    return None, at


def _bare_unit(text: Text, at: int) -> Number | None:
    """A unit of time that stands for one of itself: pusmetį, per valandą."""
    if not text.data.bare_unit_is_one or len(text[at].text) < 4:
        return None
    is_time = any(e.value.dimension == "time" for e in text.lexicon.units.starting(text[at]))
    return Number(at, ONE, spelled=True) if is_time else None


def _is_part_of_name(text: Text, at: int) -> bool:
    """Covid-19, League One, Six Nations."""
    word = text[at]
    if word.is_digits:
        return text.hyphen(at - 1) and text[at - 2].is_capital and not text[at - 2].is_function
    is_set_off = word.is_capital and text.casing(at) != "upper" and not text.opens(at)
    return bool(word.numeral) and is_set_off and not text[at - 1].is_mark


def _is_article(text: Text, at: int, number: Number) -> bool:
    """The "a" of "a second goal" or "a £5m deal"."""
    after = text[number.last]
    return (
        text[at].is_function and number.last == at + 1 and bool(after.numeral or not after.is_word)
    )


def _is_cued_ordinal(text: Text, at: int) -> bool:
    """No. 1, locul 3; and "a noua" (the ninth) as against "nouă" (nine)."""
    before, word = text.word_before(at), text[at]
    if before.among("ordinal_before"):
        return word.is_digits or (bool(word.numeral) and not before.is_function)
    return before.among("ordinal_articles") and word.lower.endswith(
        text.data.lists["ordinal_suffixes"]
    )


def _is_below_zero(text: Text, at: int) -> bool:
    """ "12 degrees below zero" and "12 laipsnių šalčio", but not "below average"."""
    after = text[at + 1].numeral
    return text[at].among("frost_words") and (
        text[at].is_content or bool(after and not after.value)
    )


def _has_minus(text: Text, at: int) -> bool:
    if text[at - 1].among("minus_words"):
        return True
    return (
        text[at - 1].text in DASHES
        and text[at].is_digits
        and text.glued(at)
        and not text.glued(at - 1)
    )


def _units(text: Text, at: int) -> list[tuple[Unit, int]]:
    """The units that may start here, each with where it ends."""
    entries = text.lexicon.units.longest(text.words, at)
    return list(dict.fromkeys((e.value, text.past_dot(at + len(e.words))) for e in entries))


def _amounts(text: Text, number: Number, currency: Unit | None) -> tuple[list[Amount], int]:
    """Each reading of the number with what follows it, and where that ends."""
    value, step, last = number.value, number.step, number.last
    plain = Amount(value, None, step)
    if number.sort == "years":  # In digits, the same ending may be a mere case ending: 49-ių.
        return [Amount(value, _YEAR, step), *([] if number.spelled else [plain])], last
    if number.sort in ("ordinal", "times"):
        return [plain], last
    size = scale_letter(text, last)
    scaled = Amount(value * (size or 1), currency, step * (size or 1))
    if currency:
        return [scaled], last + bool(size)
    for unit, end in _units(text, last + 1) if size else ():
        if unit.dimension in CURRENCIES:
            return [scaled._replace(unit=unit)], end
    measured, end = _measured(text, number)
    if size:  # 5m is metres or millions.
        return [*measured, scaled] if size == 10**6 else [scaled], last + 1
    if measured:
        return measured, end
    return [Amount(value * 100, _PERCENT, ONE) if number.sort == "fraction" else plain], last


def _measured(text: Text, number: Number) -> tuple[list[Amount], int]:
    """The number with each unit that may follow it: 5 km, 20 de ani, half an hour, 34-year-old."""
    at = _past_link(text, number.last)
    for _ in range(2 if number.sort != "cardinal" else 0):
        at += text[at].among("links")
    at += text.hyphen(at)
    is_initial = text.is_initial(at) and text[at + 2].is_capital and text.continues(at + 2)
    is_other_word = is_initial or (text[at].is_function and text.hyphen(at + 1))  # doi l-au văzut
    units = _units(text, at) if (text.continues(at) or at == 0) and not is_other_word else []
    if not units or (text[units[0][1]].is_digits and text.glued(units[0][1])):
        return [], number.last
    value, step, last = number.value, number.step, units[0][1]
    if half := and_a_half(text, last):
        value, step, last = value + Fraction(1, 2), step / 2, half
    if text.hyphen(last) and text[last + 1].among("age_words"):
        last += 2
    return [Amount(value, unit, step) for unit, _ in units], last


def _past_link(text: Text, at: int) -> int:
    at += text.hyphen(at)
    return at + text[at].among("count_links")


def _hedge(text: Text, at: int) -> tuple[int, str | None]:
    for first in range(max(0, at - _LONGEST_HEDGE), at):
        if hedge := text.lexicon.hedges.get(tuple(word.folded for word in text.words[first:at])):
            return first, hedge
    return at, None


def _nouns(text: Text, at: int) -> tuple[Word, ...]:
    most = 1 if text.hyphen(at) else _NOUN_WORDS  # A five-man team counts men, not teams.
    at = _past_link(text, at)
    nouns = []
    for place, word in enumerate(text.words[at : at + most], at):
        is_number = word.is_digits or (word.numeral and word.numeral.sort != "ordinal")
        is_attribute = word.is_capital and text[place + 1].is_capital  # 26 New Zealand schools
        if is_number or not ((word.is_content or is_attribute) and text.continues(place)):
            break
        nouns.append(word)
    return tuple(nouns)


def _range_partner(text: Text, opening: Quantity) -> tuple[Quantity, Number] | None:
    at = opening.last
    joint = text[at]
    if opening.ambiguous and not text[at - 1].is_content:
        return None
    if not (joint.text in DASHES or joint.among("range_words", "share_words")):
        return None
    if opening.amount.unit and joint.is_mark and not text.glued(at):
        return None  # a dash that parts clauses
    at += 1
    at += (
        joint.is_word
        and joint.lower != text.data.and_word
        and text[at].is_function
        and not text[at].numeral
    )  # 70 of its 210
    partner = _single(text, at) if text.continues(at) else None
    return partner if partner and not partner[0].ambiguous else None


def _ratio(text: Text, quantity: Quantity) -> Quantity | None:
    """ "One in four", "1 in 4" and "kas ketvirtas" are a quarter."""
    first, last, value = quantity.first, quantity.last, quantity.amount.value
    # "About 4 in 10" is a share, but "scored 4 in 10 games" is not.
    is_set_off = quantity.spelled or quantity.hedge or not text.continues(first)
    may_open = value == 1 or (is_set_off and not quantity.ambiguous)
    is_ratio = quantity.sort == "cardinal" and may_open and text[last].among("ratio_words")
    whole = read_number(text, last + 1) if is_ratio else None
    if quantity.sort == "ordinal" and text[first - 1].among("every_words") and 1 < value <= 100:
        first, share = first - 1, 1 / value
    elif whole and value < whole.value <= 100 and not _units(text, whole.last):
        last, share = whole.last, value / whole.value
    else:
        return None
    amounts = (Amount(share * 100, _PERCENT, ONE),)
    return replace(
        quantity,
        first=first,
        last=last,
        ambiguous=False,
        amounts=amounts,
        sort="fraction",
        nouns=(),
    )
