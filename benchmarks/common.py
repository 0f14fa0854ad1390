"""What the benchmarks share: real articles, the machine's name and Markdown tables."""

import gzip
import json
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from training.run_folder import processor as processor


def read_rows(path: Path) -> list[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def shuffled_rows(path: Path, seed: int = 0) -> list[dict[str, Any]]:
    """A corpus in a seeded order, with white space collapsed as every model here expects."""
    rows = [row | {"text": " ".join(row["text"].split())} for row in read_rows(path)]
    random.Random(seed).shuffle(rows)
    return rows


def print_header(*names: str) -> None:
    print_row(names)
    print("|" + "---|" * len(names), flush=True)


def print_row(cells: Iterable[object]) -> None:
    texts = [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(texts) + " |", flush=True)


def mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)
