"""Tell from the words around a quantity whether it is a part, an age, or no number at all."""

from explorer.checking.mentions.numerals import Number, read_number
from explorer.checking.mentions.values import Quantity
from explorer.languages.units import UNITS
from explorer.text.text import Text

_HIGHEST_AGE = 120


def is_part(text: Text, quantity: Quantity) -> bool:
    """ "34 of them" and "one child in ten", but not "90 din Sibiu", who come from there."""
    at = quantity.last
    if quantity.amount.value == 1 and len(quantity.nouns) == 1:
        is_of = text[at + 1].among("share_words", "ratio_words")
        return is_of and read_number(text, at + 2) is not None
    source = text[at + 1]
    is_payer = quantity.amount.is_money and source.is_word and source.is_content
    is_origin = quantity.sort == "cardinal" and (source.is_capital or is_payer)
    return text[at].among("share_words") and text.continues(at) and not is_origin


def is_age(text: Text, quantity: Quantity) -> bool:
    """ "34-year-old", "Ward, 21," or "aged 18, 19 and 23"."""
    amount, first, last = quantity.amount, quantity.first, quantity.last
    if amount.unit:
        return amount.unit == UNITS["year"] and _is_age_in_years(text, quantity)
    if quantity.sort != "cardinal" or amount.value > _HIGHEST_AGE or amount.step != 1:
        return False
    if any(map(text.lexicon.noun_class, quantity.nouns)):
        return False
    if text[first - 1].text in ",(" and text[first - 2].is_word and not quantity.nouns:
        return text[last].is_mark or text[first - 2].is_capital
    for at in reversed(range(max(0, first - 8), first)):
        before = text[at]
        if before.among("age_cues"):
            is_weak = before.is_function and (quantity.nouns or _follows_thing(text, at))
            return not (quantity.is_part or is_weak)
        if not (before.is_digits or before.text == "," or before.among("range_words", "links")):
            break
    return False


def _follows_thing(text: Text, at: int) -> bool:
    """ "The toll is now 80" gives no age, where "the coach is 34" does."""
    word = text[at - 1 - text[at - 1].among("age_cues")]
    is_person = word.form_of("titles") or text.lexicon.noun_class(word) == "people"
    return word.is_content and word.text.islower() and not is_person


def _is_age_in_years(text: Text, quantity: Quantity) -> bool:
    """ "34 years old", "24 metų vyras", "Bărbatul, de 47 de ani,", "în vârstă de 20 de ani"."""
    last = quantity.last
    if text[last - 1].among("age_words") or text[last].among("age_words"):
        return True
    is_linked = text[quantity.first - 1].among("count_links")
    before = text[quantity.first - 2]
    if is_linked and (before.among("age_cues") or (before.text == "," and text[last].is_mark)):
        return True
    return text.continues(last) and text.lexicon.noun_class(text[last]) == "people"


def is_ambiguous(text: Text, at: int, number: Number, quantity: Quantity) -> bool:
    """Whether "one", "un", "nouă", "first" or "half" is more likely an ordinary word here."""
    word, unit = text[at], quantity.amount.unit
    if number.last == at:  # a bare unit
        return unit not in (UNITS["half-hour"], UNITS["half-year"]) and quantity.hedge not in (
            "over",
            "nearly",
        )
    if number.sort == "ordinal":
        return _is_ambiguous_ordinal(text, at, quantity)
    if (
        number.last > at + 1
        or not word.among("ambiguous_numerals")
        or quantity.amount.value.denominator == 2
    ):
        return False
    if number.sort == "fraction":
        is_hedged = quantity.hedge not in (None, "maybe_over", "maybe_under")
        counts = is_hedged or quantity.is_part or unit is not UNITS["percent"]
        return not counts or text[at - 1].numeral is not None
    if number.value > 2 and number.sort == "cardinal" and text[at - 1].among("sum_cues"):
        return False  # alte nouă
    if unit is None or number.value == 2:
        return True
    if not word.is_function:
        return False
    # "For a year" is a duration, where "£5 a week" and "on a day like this" are not.
    after = text[quantity.last]
    cued = text[at - 1].among("duration_cues") or (
        after.among("duration_cues") and not after.among("links")
    )
    return not (quantity.hedge or (cued and unit.dimension == "time"))


def _is_ambiguous_ordinal(text: Text, at: int, quantity: Quantity) -> bool:
    word, before, after = text[at], text[at - 1], text[quantity.last]
    if word.among("adverbial_ordinals"):  # "at first", "the first minister", "the first two days"
        is_ranked = before.among("ordinal_cues") or before.is_possessive or text.hyphen(at + 1)
        return not is_ranked or after.form_of("titles") or bool(after.numeral or after.is_digits)
    if before.numeral and before.among("links"):  # "a second goal", but not "a second of it"
        return not quantity.nouns
    is_cued = before.among("ordinal_articles", "ordinal_before", "ordinal_cues")
    is_cued |= after.among("rank_nouns")
    is_listed = word.unaccented or word.lower in text.data.lists["ambiguous_numerals"]
    return word.among("ambiguous_numerals") and is_listed and not is_cued
