"""Rules for a date or a time, which is looked for field by field."""

import datetime
from collections.abc import Sequence
from functools import partial

from explorer.checking.matching.findings import Finding, Rule
from explorer.checking.matching.index import MOST_PLACES
from explorer.checking.matching.numbers import NumberQuery, NumberRule, match_quantity
from explorer.checking.matching.query import Query, first_of
from explorer.checking.mentions.values import Date

DateQuery = Query[Date]
# The fields by which an article may name what a summary calls "last year" or "next week".
_NAMED_BY = {
    "year": {"year"},
    "month": {"month"},
    "week": {"month", "weekday"},
    "season": {"month", "year"},
}


def match_date(query: DateQuery, arithmetic: Sequence[NumberRule]) -> Finding | None:
    """None where the article may well mean this date, and we cannot tell."""
    number = partial(as_number, arithmetic=arithmetic)
    finding = first_of((same_date, number, date_in_parts, implied_date), query)
    return finding or (None if _may_be_named(query) else query.missing)


def same_date(query: DateQuery) -> Finding | None:
    """Each of its fields is in one date of the article: "in June" for "3 June 2024"."""
    by_fields = query.article.by_fields
    same = [d for reading in query.value.readings for d in by_fields.get(reading, [])[:MOST_PLACES]]
    return query.found(Rule.SAME_DATE, sorted(same, key=lambda date: date.ambiguous))


def as_number(query: DateQuery, arithmetic: Sequence[NumberRule]) -> Finding | None:
    """What looks like a date is a number of the article: 2000 people, a score of 21:15."""
    if quantity := query.value.otherwise:
        finding = match_quantity(NumberQuery(quantity, query.summary, query.article), arithmetic)
        if not finding.flagged or finding.rule is Rule.REVERSED_SCORE:
            return finding
    return None


def date_in_parts(query: DateQuery) -> Finding | None:
    """An article gives the year once, and its days and months without it."""
    by_fields = query.article.by_fields
    for reading in query.value.readings:
        year = frozenset(each for each in reading if each[0] == "year")
        for other in by_fields.get(reading - year, [])[:MOST_PLACES] if year in by_fields else ():
            if not other.ambiguous and "year" not in other.fields:
                return Finding(Rule.DATE_IN_PARTS, query.value, (other, by_fields[year][0]))
    return None


def implied_date(query: DateQuery) -> Finding | None:
    """A year lies in its decade and century, and a full date has its weekday."""
    wanted = query.value.fields.items()
    dates = query.article.dates[: 10 * MOST_PLACES]
    return query.found(Rule.IMPLIED_DATE, [d for d in dates if wanted <= _implied(d).items()][:1])


def _implied(date: Date) -> dict[str, int]:
    fields = date.fields
    year = fields.get("year")
    if year is None:
        return {}
    implied = {"decade": year - year % 10, "century": (year - 1) // 100 + 1}
    if "day" in fields:
        first = datetime.date(year, fields["month"], 1)
        implied["weekday"] = (first.weekday() + fields["day"] - 1) % 7
    return implied


def _may_be_named(query: DateQuery) -> bool:
    """ "Next month" may be the article's "in June", since we do not know when it was written."""
    if not query.value.relative:
        return False
    [period] = (field.split()[-1] for field in query.value.fields)
    return any(field in _NAMED_BY[period] for date in query.article.dates for field in date.fields)
