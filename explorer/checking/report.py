"""What the checker returns. All offsets are code points into the texts as they were given."""

from dataclasses import dataclass
from typing import Literal

from explorer.text.ranges import Passage, Range

# Raised whenever verdicts change, so that stored rates can say which checker made them.
CHECKER_VERSION = 6

Kind = Literal["name", "number", "date", "quotation"]
Verdict = Literal["supported", "approximate", "misplaced", "unsupported"]
StatementVerdict = Literal["supported", "unsure", "unsupported"]
Status = Literal["checked", "not-checked"]
KINDS: tuple[Kind, ...] = ("name", "number", "date", "quotation")
FLAGGED: tuple[Verdict, ...] = ("misplaced", "unsupported")


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    kind: Kind
    verdict: Verdict
    reason: str
    evidence: tuple[Passage, ...]  # in the article: the support, or the nearest rival
    correction: str | None
    rule: str  # a stable name for the rule behind the verdict

    @property
    def flagged(self) -> bool:
        return self.verdict in FLAGGED


@dataclass(frozen=True)
class Statement:
    """A sentence or list item of the summary, as the verifier judged it."""

    start: int
    end: int
    text: str
    verdict: StatementVerdict
    doubt: float  # the chance that the article does not support it
    evidence: tuple[Passage, ...]  # sentences of the article, the best first
    doubted: tuple[Passage, ...]  # the summary's words that carry the doubt
    reason: str


@dataclass(frozen=True)
class Stretch:
    """A run of the summary's words, copied from one sentence of the article or new."""

    start: int
    end: int
    sentence: int | None  # the article's sentence, counted from 1; None for new wording
    source: Range | None


@dataclass(frozen=True)
class Report:
    status: Status
    language: str | None
    mentions: tuple[Mention, ...] = ()
    stretches: tuple[Stretch, ...] = ()
    reason: str | None = None  # why it was not checked
    statements: tuple[Statement, ...] = ()
    statements_status: Status = "not-checked"
    statements_reason: str | None = "Statements were not checked, as that was not asked for."
    checker_version: int = CHECKER_VERSION
    verifier: str | None = None  # the fingerprint of the one that judged the statements

    @property
    def flagged(self) -> tuple[Mention, ...]:
        return tuple(mention for mention in self.mentions if mention.flagged)

    @property
    def unsupported_statements(self) -> tuple[Statement, ...]:
        return tuple(each for each in self.statements if each.verdict == "unsupported")

    @property
    def outcome(self) -> Literal["flagged", "unsure", "supported", "not-checked"]:
        """The summary as a whole. It is `supported` only when every statement was found so."""
        if self.flagged or self.unsupported_statements:
            return "flagged"
        if self.statements_status != "checked" or not self.statements:
            return "not-checked"
        verdicts = {each.verdict for each in self.statements}
        return "unsure" if "unsure" in verdicts else "supported"

    @property
    def tally(self) -> str:
        """The outcome in a few words: "1 name not in article, 1 of 2 statements unsupported"."""
        if self.status != "checked":
            return "not checked"
        return ", ".join(filter(None, (self._mention_tally(), self._statement_tally())))

    def _mention_tally(self) -> str:
        parts = []
        for verdict, words in (("unsupported", "not in article"), ("misplaced", "misplaced")):
            if kinds := [each.kind for each in self.mentions if each.verdict == verdict]:
                noun = kinds[0] if len(set(kinds)) == 1 else "mention"
                parts.append(f"{_count(len(kinds), noun)} {words}")
        if parts or self.statements:
            return ", ".join(parts)
        if not self.mentions:
            return "no names, numbers, dates or quotations"
        return f"{_count(len(self.mentions), 'mention')} in article"

    def _statement_tally(self) -> str:
        if self.statements_status != "checked":
            return "statements not checked"
        verdicts: list[str] = [each.verdict for each in self.statements]
        worst = next((each for each in ("unsupported", "unsure") if each in verdicts), "supported")
        total = _count(len(verdicts), "statement")
        if verdicts.count(worst) == len(verdicts):
            return f"{total} {worst}" if verdicts else "no statements"
        return f"{verdicts.count(worst)} of {total} {worst}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
