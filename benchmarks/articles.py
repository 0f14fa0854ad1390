"""Print the articles that the benchmarks draw from a corpus. Training leaves them out."""

import argparse
from pathlib import Path

from benchmarks.common import shuffled_rows
from explorer.files.writing import to_json

SEEDS = (0, 1)
DRAWN = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--shortest", type=int, default=0, help="only articles of so many characters"
    )
    arguments = parser.parse_args()
    drawn = (row for seed in SEEDS for row in shuffled_rows(arguments.corpus, seed)[:DRAWN])
    for row in {row["text"]: row for row in drawn}.values():
        if len(row["text"]) >= arguments.shortest:
            print(to_json(row))


if __name__ == "__main__":
    main()
