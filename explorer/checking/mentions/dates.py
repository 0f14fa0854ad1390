"""Find dates: full dates, months, weekdays and years, as well as the times of times.py."""

import re
from typing import NamedTuple

from explorer.checking.mentions.numbers import read_quantities
from explorer.checking.mentions.numerals import read_number
from explorer.checking.mentions.times import read_clock, read_period
from explorer.checking.mentions.values import Date, Fields, Quantity
from explorer.text.lexicon import Calendar, Phrase
from explorer.text.text import Text
from explorer.text.tokens import DASHES

_YEARS = range(1000, 2200)
_NEWS_YEARS = range(1900, 2100)
_WORDS_BEFORE_MONTH = 9
_DOTTED_DATE = re.compile(r"(\d{1,4})\.(\d\d?)\.(\d{1,4})")


class _Part(NamedTuple):
    """A day, a month or a year, with the words that it covers."""

    number: int
    first: int
    last: int


def read_dates(text: Text, at: int) -> list[Date]:
    """The date or time that starts here; both ends of a range; or nothing."""
    for read in (_in_digits, _with_month, read_clock, read_period, _years, _named):
        if dates := read(text, at):
            return dates
    return []


def _fields(**values: int | None) -> Fields:
    return frozenset((name, value) for name, value in values.items() if value is not None)


def _calendar(text: Text, at: int) -> Phrase[Calendar] | None:
    """The month, weekday or such that starts here, where its diacritics do not say otherwise."""
    word = text[at]
    entries = text.lexicon.calendar.longest(text.words, at)
    is_other = (
        word.is_ordinary and not word.unaccented and not word.is_possessive if entries else False
    )
    spelled = [each for each in entries if each.words[0].lower == word.lower or not is_other]
    return min(spelled, key=lambda each: each.value.shortened, default=None)


def _whole(text: Text, at: int) -> int | None:
    return int(text[at].text) if text[at].is_digits and text[at].text.isdigit() else None


def _in_digits(text: Text, at: int) -> list[Date]:
    """2024-03-12, 2024 03 12, 12.03.2024, 12/03/24, or 3/11, which may also be a score."""
    otherwise = None
    if dotted := _DOTTED_DATE.fullmatch(text[at].text):
        parts, last = [int(part) for part in dotted.groups()], at + 1
    elif text[at + 1].text in "-/" and text[at + 3].text == text[at + 1].text:
        parts, last = [n for i in (0, 2, 4) if (n := _whole(text, at + i))], at + 5
    elif _whole(text, at) in _NEWS_YEARS and len(text[at + 1].text) == len(text[at + 2].text) == 2:
        parts, last = [n for i in range(3) if (n := _whole(text, at + i))], at + 3
    elif text[at + 1].text == "/" and (score := read_quantities(text, at)[:1]):
        otherwise, last = score[0], score[0].last
        parts = [*map(int, otherwise.pair or ()), 0] if otherwise.sort == "score" else []
    else:
        return []
    if len(parts) != 3:
        return []
    a, b, c = parts
    is_short_year = len(text[at].text) == len("12.03.24") or text[at + 3].text == "/"
    c += 2000 * (0 < c < 100 and a < 100 and is_short_year)
    orders = [(a, b, c)] if a in _YEARS else [(c, b, a)]
    if text[at + 1].text == "/" and a not in _YEARS:
        orders.append((c, a, b))
    readings = tuple(
        _fields(year=year or None, month=month, day=day)
        for year, month, day in orders
        if (otherwise or year in _YEARS) and 1 <= month <= 12 and 1 <= day <= 31
    )
    return [Date(at, last, False, readings, otherwise)] if readings else []


def _year(text: Text, at: int) -> _Part | None:
    """A year, with any word or ending that marks it as one: 2019 m., 2019-aisiais."""
    year, after = _whole(text, at), text[at + 1]
    if year is None or year not in _YEARS:
        return None
    if after.among("year_words") and (
        year in _NEWS_YEARS or text.dot(at + 2) or not after.is_letter
    ):
        return _Part(year, at, text.past_dot(at + 2))
    if text.hyphen(at + 1) and text[at + 2].among("ordinal_suffixes"):
        return _Part(year, at, at + 3 + text[at + 3].among("year_words"))
    return _Part(year, at, at + 1)


def _day(text: Text, at: int) -> _Part | None:
    number = read_number(text, at)
    if number is None or number.value.denominator != 1 or not 1 <= number.value <= 31:
        return None
    # "Paisprezece noiembrie" is a date, but not "two May meetings". Nor is "trei mai mari" or
    # "turul al doilea mai are", where the month is also a small word.
    after = text[number.last]
    leads_month = number.value > 1 and after.text.islower() and _month(text, number.last)
    if number.spelled and leads_month and after.is_function:
        return None
    may_count = number.spelled and not (leads_month and after.is_content)
    is_day = number.sort == "ordinal" or (number.sort == "cardinal" and not may_count)
    return _Part(int(number.value), at, number.last) if is_day else None


def _days(text: Text, at: int) -> list[_Part]:
    """A day, or both ends of a range of them."""
    opening = _day(text, at)
    if opening is None:
        return []
    joint = _past_day_word(text, opening.last)
    if text[joint].text in DASHES or text[joint].among("range_words"):
        closing = _day(text, joint + 1 + text[joint + 1].among("range_words", "day_links"))
        if closing and closing.number > opening.number:
            return [opening, closing]
    return [opening]


def _past_day_word(text: Text, at: int) -> int:
    return text.past_dot(at + 1) if text[at].among("day_words") else at


def _month(text: Text, at: int) -> _Part | None:
    entry = _calendar(text, at)
    if entry is None or entry.value.field != "month":
        return None
    return _Part(entry.value.number, at, at + 1 + (entry.value.shortened and text.dot(at + 1)))


def _with_month(text: Text, at: int) -> list[Date]:
    """A month, with its day and year on whichever side the language puts them."""
    if not any(map(text.lexicon.calendar.starting, text.words[at : at + _WORDS_BEFORE_MONTH])):
        return []
    sides = text.data.lists["day_sides"]
    year = _year(text, at)
    year = year if year and year.last > at + 1 else None  # Only a marked year may lead.
    days = _days(text, year.last if year else at) if "before" in sides else []
    place = (
        days[-1].last + text[days[-1].last].among("day_links")
        if days
        else year.last
        if year
        else at
    )
    month = _month(text, place)
    if month is None or (place > at and not text.continues(place)):
        return []
    last = month.last
    if not days and "after" in sides and text.continues(last):
        days = _days_after(text, month)
        last = _past_day_word(text, days[-1].last) if days else last
    if year is None and "before" in sides and (year := _year_after(text, last, bool(days))):
        last = year.last
    if not year and not _is_month(text, month, days):
        return []
    shared = {"year": year.number if year else None, "month": month.number}
    readings = [_fields(**shared, day=day.number) for day in days] or [_fields(**shared)]
    if len(days) == 2:
        return [
            Date(at, days[0].last, False, (readings[0],)),
            Date(days[1].first, last, False, (readings[1],)),
        ]
    ambiguous = not (days or year or _is_cued(text, at)) and _may_be_other_word(text, at)
    return [Date(at, last, ambiguous, tuple(readings))]


def _days_after(text: Text, month: _Part) -> list[_Part]:
    days = _days(text, month.last + text[month.last].among("day_links"))
    # "In March 20 people" and "sausį 5 proc." have no day, nor has the 2 of "1 May to 2 June".
    while days and not text[days[-1].last].among("day_words"):
        day = days[-1]
        counted = read_quantities(text, day.first, ranges=False)[:1]
        is_measure = any(each.last > day.last and each.sort != "score" for each in counted)
        is_count = text[month.first - 1].among("month_cues") and any(
            each.nouns and any(map(text.lexicon.noun_class, each.nouns)) for each in counted
        )
        if not (is_measure or is_count or (len(days) == 2 and _month(text, day.last))):
            break
        days.pop()
    return days


def _year_after(text: Text, at: int, has_day: bool) -> _Part | None:
    at += text[at].text == "," and has_day
    at += text[at].among("links")
    year = _year(text, at) if text.continues(at) else None
    if year is None or year.number in _NEWS_YEARS:
        return year
    return None if any(each.amount.unit for each in read_quantities(text, at)) else year


def _may_be_other_word(text: Text, at: int) -> bool:
    word = text[at]
    listed = text.data.lists["ambiguous_calendar_words"]
    return word.among("ambiguous_calendar_words") and (word.unaccented or word.lower in listed)


def _is_cued(text: Text, at: int) -> bool:
    return text[at - 1].among("date_cues") or text.hyphen(at - 1)


def _is_month(text: Text, month: _Part, days: list[_Part]) -> bool:
    """Tell "in May" from "Odile May" and "they may", and "5 mai" from "5 mai mulți"."""
    at = month.first
    word, entry = text[at], _calendar(text, at)
    assert entry is not None
    if days and days[0].first > at and (word.is_capital or not word.is_function):
        return True
    if entry.value.shortened and not days:  # "from Aug." and "Jan.–Apr.", but not "met Jan."
        is_ranged = text[month.last].text in DASHES or text[at - 1].text in DASHES
        is_cued = _is_cued(text, at) or is_ranged or text[month.last].text.islower()
        is_word = word.is_function or (word.is_ordinary and not word.is_capital)
        return text.dot(at + 1) and is_cued and (is_ranged or not is_word)
    is_doubtful = entry.value.shortened or _may_be_other_word(text, at)
    if word.is_capital and text.casing(at) == "usual":
        return not _is_in_name(text, at, is_doubtful, bool(days))
    if not is_doubtful:
        return True
    after = text[month.last] if text.continues(month.last) else text[-1]
    if after.among("calendar_blockers"):  # "mai mulți", "kovą su"
        return False
    if text[at - 1].among("month_cues") or (days and not entry.words[0].is_capital):
        return True
    if entry.words[0].is_capital and text.casing(at) == "usual" and not days:
        return False  # The language would give a month its capital.
    if word.is_function:  # "mai grav", "may be"
        return not (after.is_word and after.is_content) and bool(
            days or _is_cued(text, at) or _month(text, at + 2)
        )
    return True


def _is_in_name(text: Text, at: int, is_doubtful: bool, has_day: bool) -> bool:
    before, after = text.word_before(at), text[at + 1]
    if is_doubtful and after.is_capital and text.continues(at + 1) and not after.is_function:
        return not (_is_cued(text, at) or has_day) or not after.is_ordinary
    if has_day or not text.continues(at):
        return False
    is_first_name = before.is_capital and (
        before.form_of("given_names") or not before.looks_ordinary
    )
    return (
        text.is_initial(at - 2)
        or before.form_of("titles")
        or (is_first_name and not before.is_possessive and not _calendar(text, at - 1))
    )


def _years(text: Text, at: int) -> list[Date]:
    year = _year(text, at)
    if year is None:
        return _short_decade(text, at)
    last = year.last
    if text[last].among("decade_suffixes") and text.glued(last):
        return [Date(at, last + 1, readings=(_fields(decade=year.number),))]
    is_range = text[last].is_mark and _whole(text, last + 1) not in _NEWS_YEARS  # 2000-3000 km
    quantity = next(iter(read_quantities(text, at, ranges=is_range)), None)
    if quantity and last == at + 1 and _is_no_year(text, year, quantity):
        return []
    is_metres = text[at + 1].is_letter and not text.dot(at + 2)
    in_doubt = quantity and (quantity.nouns or year.number not in _NEWS_YEARS or is_metres)
    dates = [Date(at, last, False, (_fields(year=year.number),), quantity if in_doubt else None)]
    short = _whole(text, last + 1) if len(text[last + 1].text) == 2 else None  # 2015-16
    if short and text[last].text in DASHES | {"/"} and text.glued(last + 1):
        dates.append(
            Date(last + 1, last + 2, False, (_fields(year=year.number // 100 * 100 + short),))
        )
    return dates


def _short_decade(text: Text, at: int) -> list[Date]:
    """The '90s; anii '20, which may be of either century."""
    tens = _whole(text, at)
    is_marked = text[at - 1].text in "'’‘" and text.glued(at) and not text.glued(at - 1)
    has_suffix = text[at + 1].among("decade_suffixes") and text.glued(at + 1)
    is_decade = has_suffix or text[at - 2].among("year_cues")
    if tens is None or tens not in range(0, 100, 10) or not (is_marked and is_decade):
        return []
    readings = tuple(_fields(decade=century + tens) for century in (1900, 2000))
    return [Date(at, at + 1 + has_suffix, readings=readings)]


def _is_no_year(text: Text, year: _Part, quantity: Quantity) -> bool:
    """2000 km, about 2000, 1500 people."""
    is_measure = quantity.amount.unit is not None or quantity.amount.value != year.number
    is_hedged = quantity.hedge not in (None, "maybe_under", "maybe_over")
    counts = bool(quantity.nouns) and not text[year.first - 1].among("year_cues")
    # "2000 fans" counts them, but "the 2019 champion" and "the 2019 final" do not.
    is_bare = not text[year.first - 1].among("definite_words", "ordinal_cues", "links")
    is_count = is_bare and text.lexicon.noun_class(
        text[year.last + text[year.last].among("count_links")]
    ) not in (None, "events")
    return is_measure or is_hedged or (counts and (is_count or year.number not in _NEWS_YEARS))


def _named(text: Text, at: int) -> list[Date]:
    """A weekday, noon, or a relative date such as "next month"."""
    entry = _calendar(text, at)
    if entry is None or entry.value.field == "month":
        return []
    field, number, _ = entry.value
    before = text[at - 1]
    is_noun = before.among("calendar_blockers") or before.numeral or text[at + 1].among("links")
    if entry.words[0].is_capital and text[at].is_ordinary and not text[at].is_capital:  # sat.
        return []
    follows_name = before.is_capital and text.continues(at) and before.form_of("given_names")
    if text[at].is_capital and not entry.words[0].is_capital and follows_name:  # Iulia Marți
        return []
    if _may_be_other_word(text, at) and is_noun:  # "câteva luni" is some months, not Monday.
        return []
    relative = field not in ("weekday", "minute")
    return [Date(at, at + len(entry.words), False, (_fields(**{field: number}),), None, relative)]
