"""Print the articles that the benchmarks draw from a corpus, to keep them out of training."""

import argparse
from pathlib import Path

from benchmarks.common import shuffled_rows
from explorer.files.writing import to_json

SEEDS = (0, 1)
DRAWN = 300


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    for seed in SEEDS:
        for row in shuffled_rows(corpus, seed)[:DRAWN]:
            print(to_json({"text": row["text"]}))


if __name__ == "__main__":
    main()
