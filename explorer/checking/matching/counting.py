"""Rules for a small count of what the article names one by one: "two judges" for Reed and Hall."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from explorer.checking.matching.findings import Finding, Rule, Working
from explorer.checking.matching.index import MOST_PLACES
from explorer.checking.matching.likeness import counts_same, noun_classes, shares_noun
from explorer.checking.matching.numbers import NumberQuery
from explorer.checking.mentions.values import Name, Quantity, Span
from explorer.text.text import Text

_MOST_NAMES = 15
_FEW = range(2, 6)
_DESCRIPTION = 4  # words between two names of a list: ", the goalkeeper"
_TITLE_REACH = 3


def counted_names(query: NumberQuery) -> Finding | None:
    own = query.value
    count = own.amount.value
    if own.sort != "cardinal" or own.amount.unit or own.is_age or not 2 <= count <= _MOST_NAMES:
        return None
    if own.hedge in ("over", "under") or is_counted_otherwise(query):
        return None
    titled = _titled(query)
    for names in [titled] if len(titled) > 1 else _lists(query):
        if len(names) == count:
            return Finding(
                Rule.COUNTED_NAMES, own, tuple(names), working=Working((), Fraction(count))
            )
    return None


def is_counted_otherwise(query: NumberQuery) -> bool:
    """Whether the sentences that the summary retells give their own count of the same thing."""
    article = query.article
    return any(
        isinstance(other, Quantity)
        and other.sort == "cardinal"
        and not other.ambiguous
        and shares_noun(query.value, other)
        for number in article.related(query.summary, query.value.first)
        for other in article.in_sentence.get(number, ())
    )


def needs_no_source(query: NumberQuery) -> bool:
    """Whether a count points at the summary's own list, or takes reading to verify."""
    own, text = query.value, query.summary
    if own.sort != "cardinal" or own.amount.unit or own.hedge:
        return False
    items = 0
    sentence = text.sentence_at(own.first)
    if text[sentence[-1]].text == ":":
        items = sum(
            each.start in text.line_starts
            for each in text.sentences[text.sentence_of[own.first] + 1 :]
        )
    is_left = items == own.amount.value > 1 or _takes_reading(query)
    return is_left and not is_counted_otherwise(query)


def _takes_reading(query: NumberQuery) -> bool:
    """A few things that the article goes through one by one, and neither counts nor lists.

    The summary points back at them ("the three drivers"), or the article speaks of several.
    """
    own, article = query.value, query.article
    count, lexicon = own.amount.value, article.text.lexicon
    if not own.spelled or count not in _FEW or own.is_age or own.is_multiple:
        return False
    points_back = query.summary[own.first - 1].among("definite_words")
    if points_back and count == 2:
        return True
    has_several = any(
        form.folded != form.lemma for noun in own.nouns for form in article.forms(noun)
    )  # "men", and not only "man"
    is_counted = any(
        counts_same(own, other, lexicon) and other.sort == "cardinal" and not other.ambiguous
        for size in range(2, _MOST_NAMES)
        for other, _ in article.by_number.get(Fraction(size), [])[:MOST_PLACES]
    )
    # A list of names says nothing against a count of what may not have names at all.
    lists = (_titled(query), *_lists(query)) if noun_classes(own, lexicon) else ()
    is_listed = any(len(names) > 1 for names in lists)
    return (points_back or has_several) and not (is_counted or is_listed)


def _titled(query: NumberQuery) -> list[Name]:
    """The people whom the article gives the counted noun as a title: Judge Reed, judge Tom Hall."""
    article, text = query.article, query.article.text
    people = []
    for noun in query.value.nouns:
        for at in (
            article.places(noun)[:MOST_PLACES] if text.lexicon.noun_class(noun) == "people" else ()
        ):
            following = (article.name_at.get(place) for place in range(at + 1, at + _TITLE_REACH))
            people += [name for name in following if name and name.sort == "person"][:1]
    return _distinct(text, people)


def _lists(query: NumberQuery) -> Iterator[list[Name]]:
    """The lists of names in the sentences that the summary retells, where they fit its noun."""
    own, article, text = query.value, query.article, query.article.text
    classes = noun_classes(own, text.lexicon)
    # A sentence is about the same things if it has the counted noun, or shares several words.
    with_noun = [n for noun in own.nouns[:1] for n in article.sentences_with.get(noun.stem, [])[:3]]
    related = article.related(query.summary, own.first)
    for number in dict.fromkeys([*related, *with_noun]):
        names = [each for each in article.in_sentence.get(number, ()) if isinstance(each, Name)]
        is_retold = number in related[:1] or number in with_noun
        if names and (is_retold or article.shared_stems(query.summary, own.first, names[0]) >= 2):
            yield from _fitting(text, names[:MOST_PLACES], classes)
        if classes == {"people"} and number in related[:1]:
            yield _distinct(text, [name for name in names if name.sort == "person"])


def _fitting(text: Text, names: list[Name], classes: set[str]) -> Iterator[list[Name]]:
    if "people" in classes:  # Their countries or teams may stand between them.
        yield from _coordinated(text, [name for name in names if name.sort == "person"])
    for listed in _coordinated(text, names) if classes.isdisjoint({"scores", "vehicles"}) else ():
        are_people = any(name.sort == "person" for name in listed)
        may_be_people = are_people or all(len(name.parts) > 1 for name in listed)
        if not classes or (may_be_people if "people" in classes else not are_people):
            yield listed


def _coordinated(text: Text, names: Sequence[Name]) -> Iterator[list[Name]]:
    """Runs of names that commas part and "and" ends: A, B and C."""
    run: list[Name] = []
    closed = False
    for name in names:
        gap = _between(text, run[-1], name) if run else []
        joins = not {text.data.and_word, *text.data.lists["and_words"]}.isdisjoint(gap)
        if not (run and len(gap) <= _DESCRIPTION and (joins or "," in gap)):
            if closed:
                yield _distinct(text, run)
            run = []
        run.append(name)
        closed = joins and len(run) > 1
    if closed:
        yield _distinct(text, run)


def _between(text: Text, one: Span, other: Span) -> list[str]:
    return [w.lower for w in text.words[one.last : other.first] if not w.is_mark or w.text == ","]


def _distinct(text: Text, names: Sequence[Name]) -> list[Name]:
    """ "Anna Reed" and a later "Reed" are one person; Anna and Tom Reed are two."""
    found: list[Name] = []
    for name in names[: 2 * MOST_PLACES]:
        words = [text[at] for at in name.parts]
        if not any(
            all(any(text[at].same(w) for at in each.parts) for w in words) for each in found
        ):
            found.append(name)
    return found
