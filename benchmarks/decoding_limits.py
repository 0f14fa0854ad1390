"""Time to the first words, and time and memory as an article grows to the limit."""

import argparse
import json
import tempfile
import time
from pathlib import Path

import explorer
from benchmarks.common import print_header, print_row, processor, run_measured, shuffled_rows
from explorer.decoding.decoders import DEFAULT_COMPARISON

CASES = (
    ("google-t5/t5-base", 2_200, "default"),
    ("facebook/bart-large-cnn", 2_200, "default"),
    ("facebook/bart-large-cnn", 4_400, "default"),
    ("google-t5/t5-base", 10_000, "beam:beams=10"),
    ("google-t5/t5-base", 100_000, "beam:beams=10"),
)


def one_case(model: str, path: str, decoder: str) -> None:
    summarizer = explorer.load(model)
    summarizer.summarize("A ferry left the harbour on Monday.", "greedy", max_tokens=4)
    decoders = DEFAULT_COMPARISON if decoder == "default" else [decoder]
    start, first = time.perf_counter(), None
    for summaries in summarizer.stream(
        Path(path).read_text("utf-8"), decoders, min_tokens=60, max_tokens=60
    ):
        first = first or (summaries[0].text and time.perf_counter() - start)
    print(json.dumps([first, time.perf_counter() - start]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="English articles, as JSONL")
    text = " ".join(row["text"] for row in shuffled_rows(parser.parse_args().corpus)[:100])
    print(processor())
    print_header("model", "characters", "decoders", "first words, s", "60 tokens, s", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for model, size, decoder in CASES:
            path = Path(folder) / "article.txt"
            path.write_text(text[:size], "utf-8")
            code = (
                "from benchmarks.decoding_limits import one_case; "
                f"one_case(*{[model, str(path), decoder]})"
            )
            _, memory, output = run_measured("-c", code)
            print_row([model, size, decoder, *json.loads(output), memory])


if __name__ == "__main__":
    main()
