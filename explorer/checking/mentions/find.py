"""All of a text's names, numbers, dates and quotations, in order."""

from collections.abc import Iterable
from itertools import pairwise

from explorer.checking.mentions.asides import aside_words, is_about_summary, is_idiom, own_words
from explorer.checking.mentions.dates import read_dates
from explorer.checking.mentions.name_words import UsageOf
from explorer.checking.mentions.names import NameFinder
from explorer.checking.mentions.numbers import read_quantities
from explorer.checking.mentions.quotations import find_quoted
from explorer.checking.mentions.values import Name, Quantity, Quotation, Span, Value
from explorer.text.text import Text

_LIKE_SIZE = 10  # times, within which two figures may measure the same thing


def article_values(text: Text, usage: UsageOf) -> list[Value]:
    """Values may overlap: a quotation holds names and numbers of its own."""
    quoted = find_quoted(text)
    titles = [each for each in quoted if isinstance(each, Name)]
    figures = _figures(text)
    taken = _covered(each for each in (*figures, *titles) if not each.ambiguous)
    names = NameFinder(text, taken, usage, is_summary=False).names()
    return sorted([*figures, *quoted, *names], key=lambda each: each.first)


def summary_values(text: Text, usage: UsageOf) -> list[Value]:
    """Values never overlap: whatever stands in quotation marks is checked as a whole."""
    quoted = [
        each
        for each in find_quoted(text)
        if not (isinstance(each, Quotation) and own_words(text, each))
    ]
    in_quotes = _covered(quoted)
    figures = [
        each
        for each in _figures(text)
        if in_quotes.isdisjoint(each.words)
        and not is_idiom(text, each)
        and not (isinstance(each, Quantity) and is_about_summary(text, each))
    ]
    taken = in_quotes | aside_words(text) | _covered(each for each in figures if not each.ambiguous)
    names = NameFinder(text, taken, usage, is_summary=True).names()
    named = _covered(names)
    figures = [each for each in figures if named.isdisjoint(each.words)]
    return sorted([*figures, *quoted, *names], key=lambda each: each.first)


def _lend_unit(text: Text, one: Quantity, other: Quantity) -> None:
    """In "8 hectares here and 6 there", the second figure may be in hectares too."""
    amount = other.amount
    if amount.unit or not one.amount.unit or one.ambiguous or other.sort != "cardinal":
        return
    is_bare = not (other.nouns or other.is_age or other.is_part or other.is_multiple)
    is_alike = (
        one.amount.dimension != "share"
        and amount.value / _LIKE_SIZE < one.amount.value < amount.value * _LIKE_SIZE
        and (
            not other.spelled or any(text[other.first - n].among("comparison_cues") for n in (1, 2))
        )
    )
    if (is_bare and is_alike) or (one.amount.is_money and amount.step >= 1000):
        other.amounts = (amount._replace(unit=one.amount.unit), *other.amounts)


def _covered(spans: Iterable[Span]) -> set[int]:
    return {at for span in spans for at in span.words}


def _figures(text: Text) -> list[Value]:
    """Dates and numbers, from left to right; "8 luni" is read before "luni" can be Monday."""
    opens_figure = text.lexicon.opens_figure
    found: list[Value] = []
    taken = 0
    for at, word in enumerate(text.words):
        if at >= taken and opens_figure(word):
            figures = read_dates(text, at) or read_quantities(text, at)
            if figures[1:] and figures[1].kind == "number" and _ends_in_date(text, *figures):
                figures = read_quantities(text, at, ranges=False)  # "40 and 12 May" is no range
            for figure in figures:
                figure.first = max(figure.first, taken)  # Its hedge may be another's last word.
                taken = max(taken, figure.last)
            found += [each for each in figures if each.first < each.last]
    for one, other in pairwise(each for each in found if isinstance(each, Quantity)):
        if text.sentence_of[one.first] == text.sentence_of[other.first]:
            _lend_unit(text, one, other)
    return found


def _ends_in_date(text: Text, opening: Value, closing: Value) -> bool:
    is_share = isinstance(opening, Quantity) and opening.sort == "fraction"  # half of 2020
    return any(is_share or not date.otherwise for date in read_dates(text, closing.first)[:1])
