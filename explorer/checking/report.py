"""What the checker returns. All offsets are code points into the texts as they were given."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["name", "number", "date"]
Verdict = Literal["supported", "approximate", "misplaced", "unsupported"]
KINDS: tuple[Kind, ...] = ("name", "number", "date")
FLAGGED: tuple[Verdict, ...] = ("misplaced", "unsupported")


@dataclass(frozen=True)
class Range:
    start: int
    end: int


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    kind: Kind
    verdict: Verdict
    reason: str
    evidence: tuple[Range, ...]  # in the article: the support, or the nearest rival
    correction: str | None

    @property
    def flagged(self) -> bool:
        return self.verdict in FLAGGED


@dataclass(frozen=True)
class Stretch:
    """A run of the summary's words, copied from one sentence of the article or new."""

    start: int
    end: int
    sentence: int | None  # the article's sentence, counted from 1; None for new wording
    source: Range | None


@dataclass(frozen=True)
class Report:
    status: Literal["checked", "not-checked"]
    language: str | None
    mentions: tuple[Mention, ...] = ()
    stretches: tuple[Stretch, ...] = ()
    reason: str | None = None  # why it was not checked

    @property
    def flagged(self) -> tuple[Mention, ...]:
        return tuple(mention for mention in self.mentions if mention.flagged)

    @property
    def tally(self) -> str:
        """The outcome in a few words: "1 of 5 not in article"."""
        if self.status != "checked":
            return "not checked"
        total = len(self.mentions)
        verdicts = [mention.verdict for mention in self.mentions]
        parts = [
            f"{verdicts.count(verdict)} of {total} {words}"
            for verdict, words in (("unsupported", "not in article"), ("misplaced", "misplaced"))
            if verdict in verdicts
        ]
        if parts:
            return ", ".join(parts)
        return f"all {total} in article" if total else "no names, numbers or dates"
