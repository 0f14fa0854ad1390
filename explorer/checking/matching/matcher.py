"""Take each of a summary's values through the rules of its kind."""

from functools import cached_property
from itertools import pairwise

from explorer.checking.matching import arithmetic
from explorer.checking.matching.counting import counted_names, needs_no_source
from explorer.checking.matching.dates import match_date
from explorer.checking.matching.findings import Finding, Rule
from explorer.checking.matching.index import MOST_PLACES, ArticleIndex
from explorer.checking.matching.likeness import shares_noun
from explorer.checking.matching.name_search import NameSearch
from explorer.checking.matching.names import NameQuery, match_name
from explorer.checking.matching.numbers import NumberQuery, match_quantity
from explorer.checking.matching.query import Query
from explorer.checking.matching.quotations import QuotationSearch
from explorer.checking.matching.rivals import Rivals
from explorer.checking.mentions.find import summary_values
from explorer.checking.mentions.numbers import compound
from explorer.checking.mentions.values import Date, Name, Quantity, Quotation, Span, Value
from explorer.text.text import Text

ARITHMETIC = (
    arithmetic.total,
    arithmetic.difference,
    arithmetic.margin,
    arithmetic.percent_change,
    arithmetic.share,
    arithmetic.portion,
    arithmetic.product,
    arithmetic.ratio,
    arithmetic.time_between,
    counted_names,
)


class Matcher:
    def __init__(self, article: ArticleIndex) -> None:
        self.article = article
        self.rivals = Rivals(article)
        self._names = NameSearch(article)

    @cached_property
    def quotations(self) -> QuotationSearch:
        return QuotationSearch(self.article)

    def findings(self, summary: Text, calculate: bool) -> list[Finding]:
        """A verdict for each mention. With `calculate`, a figure may follow from the article's."""
        values = summary_values(summary, self.article.usage)
        found = [each for value in values for each in self.match(value, summary, calculate)]
        for at, pair in enumerate(pairwise(found)):
            found[at : at + 2] = self._as_one_amount(pair, summary) or found[at : at + 2]
        flagged = {summary.sentence_of[each.value.first] for each in found if each.flagged}
        copies = {
            n: self.article.wording.whole_sentence(summary, summary.sentences[n]) for n in flagged
        }
        return [
            _as_copied(each, copies.get(summary.sentence_of[each.value.first])) for each in found
        ]

    def explained(self, summary: Text) -> list[Finding]:
        """The findings with the best evidence first, and with what the article has instead."""
        found = self.findings(summary, calculate=True)
        used = {at for f in found if not f.flagged for span in f.evidence for at in span.words}
        return [self._explain(each, summary, used) for each in found]

    def match(self, value: Value, summary: Text, calculate: bool) -> list[Finding]:
        if isinstance(value, Name):
            return match_name(NameQuery(value, summary, self.article, self._names))
        if isinstance(value, Quotation):
            return [self.quotations.match(value, summary)]
        sums = ARITHMETIC if calculate else ()
        if isinstance(value, Date):
            date = Query(value, summary, self.article)
            finding = None if value.ambiguous else match_date(date, sums)
            return [finding] if finding else []
        assert isinstance(value, Quantity)
        if value.ambiguous and not self._is_counting(value, summary):
            return []
        query = NumberQuery(value, summary, self.article)
        finding = match_quantity(query, sums)
        return [] if calculate and finding.flagged and needs_no_source(query) else [finding]

    def _as_one_amount(self, pair: tuple[Finding, Finding], summary: Text) -> list[Finding]:
        """The article's "five and a half years" has both parts of "5 years and 6 months"."""
        major, minor = (each.value for each in pair)
        is_doubted = any(each.flagged for each in pair)
        if not (is_doubted and isinstance(major, Quantity) and isinstance(minor, Quantity)):
            return []
        whole = compound(summary, major, minor)
        found = whole and match_quantity(NumberQuery(whole, summary, self.article))
        if not found or found.flagged:
            return []
        return [Finding(Rule.CONVERSION, each, found.evidence) for each in (major, minor)]

    def _is_counting(self, quantity: Quantity, summary: Text) -> bool:
        """Whether "nouă" is nine here, and not "new": the article counts the same thing."""
        before = summary[quantity.first - 1]
        if quantity.sort != "cardinal" or quantity.amount.value <= 2 or quantity.is_multiple:
            return False
        if before.is_function and before.numeral:  # o nouă filială
            return False
        counts = self.article.by_size.get("count", [])[: 5 * MOST_PLACES]
        return any(shares_noun(quantity, other) for _, other, _ in counts)

    def _explain(self, finding: Finding, summary: Text, used: set[int]) -> Finding:
        value = finding.value
        if isinstance(value, Quotation):
            nearest = self.quotations.nearest(value, summary) if finding.flagged else None
            return finding._replace(evidence=(nearest,)) if nearest else finding
        if finding.flagged:
            return self.rivals.explain(finding, summary, used)
        if finding.rule not in (Rule.SAME_NAME, Rule.SAME_NUMBER, Rule.SAME_DATE, Rule.ALIAS):
            return finding
        # Of the places that have it, the one in the sentence that the summary retells comes first.
        own = summary.stems(summary.sentence_at(value.first)) if finding.evidence[1:] else set()

        def rank(span: Span) -> tuple[bool, int]:
            sentence = self.article.text.sentence_at(span.first)
            near = range(max(sentence.start, span.first - 20), min(sentence.stop, span.last + 20))
            shared = len(own & self.article.text.stems(near)) if own else 0
            return isinstance(span, Value) and span.ambiguous, -shared

        return finding._replace(evidence=tuple(sorted(finding.evidence, key=rank)))


def _as_copied(finding: Finding, places: dict[int, int] | None) -> Finding:
    """A sentence that the article has word for word is supported, whatever the rules make of it."""
    value = finding.value
    own = [places[at] for at in value.words if at in places] if places and finding.flagged else []
    is_within = places is not None and value.last - 1 in places
    return (
        Finding(Rule.COPIED_SENTENCE, value, (Span(own[0], own[-1] + 1),))
        if own and is_within
        else finding
    )
