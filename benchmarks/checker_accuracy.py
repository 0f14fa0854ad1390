"""The checker's precision, recall and F1 on labelled cases, beside the usual approach."""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import explorer
from benchmarks import checker_baseline
from benchmarks.common import print_header, print_row, processor, read_rows

Case = dict[str, Any]
System = Callable[[str, str, str], Sequence[Any]]


def ours(analyzer: str, article: str, summary: str, language: str) -> Sequence[Any]:
    return explorer.check(article, summary, language, analyzer).mentions


class Tally:
    def __init__(self, show_errors: bool) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.misplaced: Counter[str] = Counter()
        self.unlabelled = 0
        self.seconds = 0.0
        self._show_errors = show_errors

    def add(self, case: Case, mentions: Sequence[Any]) -> None:
        flags = [mention for mention in mentions if mention.flagged]
        for span in case["spans"]:
            over = [flag for flag in flags if overlap(flag, span)]
            wanted = span["label"] == "unsupported"
            outcome = {(True, True): "hit", (True, False): "false", (False, True): "miss"}.get(
                (bool(over), wanted), "pass"
            )
            for part in ("all", span["kind"], span.get("phenomenon")):
                if part:
                    self.counts[part][outcome] += 1
            if outcome in ("false", "miss"):
                self._show(outcome, case, span["text"], [m for m in mentions if overlap(m, span)])
            if span.get("phenomenon") == "misplaced":
                self.misplaced["labelled"] += 1
                self.misplaced["found"] += any(map(is_misplaced, over))
        for flag in flags:
            spans = [span for span in case["spans"] if overlap(flag, span)]
            if is_misplaced(flag) and (spans or case["exhaustive"]):
                self.misplaced["flags"] += 1
                self.misplaced["right"] += any(s["label"] == "unsupported" for s in spans)
            if not spans:
                self.unlabelled += 1
                self.counts["all"]["false"] += case["exhaustive"]
                self._show("outside", case, case["summary"][flag.start : flag.end], [flag])

    def _show(self, outcome: str, case: Case, text: str, mentions: Sequence[Any]) -> None:
        if self._show_errors:
            said = "; ".join(f"{m.text}: {m.verdict}: {m.reason}" for m in mentions)
            print(f"{outcome} {case['id']} [{text}] {said}")


def overlap(mention: Any, span: dict[str, Any]) -> bool:
    return bool(mention.start < span["end"] and span["start"] < mention.end)


def is_misplaced(mention: Any) -> bool:
    return getattr(mention, "verdict", None) == "misplaced"


def scores(counts: Counter[str]) -> tuple[float, float, float]:
    hits = counts["hit"]
    precision, recall = (hits / max(1, hits + counts[error]) for error in ("false", "miss"))
    return precision, recall, 2 * hits / max(1, 2 * hits + counts["false"] + counts["miss"])


def measure(system: System, cases: list[Case], show_errors: bool = False) -> Tally:
    tally = Tally(show_errors)
    system("Warm-up.", "Warm-up.", cases[0]["language"])
    for case in cases:
        start = time.perf_counter()
        mentions = system(case["article"], case["summary"], case["language"])
        tally.seconds += time.perf_counter() - start
        tally.add(case, mentions)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="+", help="JSONL files of labelled cases")
    parser.add_argument(
        "--system", action="append", choices=["rules", "spacy", "stanza", "baseline"]
    )
    parser.add_argument("--details", action="store_true", help="by kind and phenomenon as well")
    parser.add_argument("--errors", action="store_true", help="list the default checker's errors")
    arguments = parser.parse_args()
    tallies = {}
    for path in arguments.cases:
        for name in arguments.system or ["rules", "spacy", "baseline"]:
            system = checker_baseline.entities if name == "baseline" else partial(ours, name)
            tallies[path.stem, name] = measure(
                system, read_rows(path), arguments.errors and name == "rules"
            )
    print(processor())
    print_header(
        "set",
        "system",
        "P",
        "R",
        "F1",
        "unlabelled flags",
        "misplaced found",
        "misplaced right",
        "seconds",
    )
    for key, tally in tallies.items():
        found = "{found}/{labelled}".format_map(tally.misplaced)
        right = "{right}/{flags}".format_map(tally.misplaced)
        print_row(
            [*key, *scores(tally.counts["all"]), tally.unlabelled, found, right, tally.seconds]
        )
    if arguments.details:
        print_header("set", "system", "kind or phenomenon", "spans", "missed", "false alarms", "F1")
        for key, tally in tallies.items():
            for part, counts in sorted(tally.counts.items()):
                f1 = scores(counts)[2] if counts["hit"] + counts["miss"] else ""
                print_row([*key, part, counts.total(), counts["miss"], counts["false"], f1])


if __name__ == "__main__":
    main()
