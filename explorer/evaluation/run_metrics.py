"""The figures that a run stores for each checkpoint."""

from collections.abc import Sequence

from explorer.checking.checker import CHECKER_VERSION
from explorer.evaluation.rouge import ROUGE_TYPES
from explorer.evaluation.statistics import Counts, estimate

_STORED = {"flagged_rate": "flagged_rate", "copied_2grams": "copied_rate", "mentions": "mentions"}


def run_metrics(rows: Sequence[Counts]) -> dict[str, float]:
    metrics: dict[str, float] = {"articles": len(rows), "checker_version": CHECKER_VERSION}
    for name in ROUGE_TYPES:
        if found := estimate(rows, name):
            metrics |= {name: found.mean, f"{name}_low": found.low, f"{name}_high": found.high}
    for name, stored in _STORED.items():
        if found := estimate(rows, name):
            metrics[stored] = found.mean
    return metrics
