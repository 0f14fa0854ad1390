"""Each feature through the page, the command line and Python, on a usual input and ten times it.

A command is always cold, as is the first call in a fresh Python or on a fresh page.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.common import (
    print_header,
    print_row,
    processor,
    run_measured,
    seconds,
    shuffled_rows,
)
from benchmarks.serving import browser, open_tab, served
from explorer.files.writing import to_json

MODEL, RUN = "google-t5/t5-base", "english"
FEATURES = ("check", "summarize", "timeline", "evaluate")
_USUAL_CHARACTERS, _USUAL_PAIRS = 2000, 20


def in_python(feature: str, folder: str) -> None:
    """Print the seconds of a first call, imports included, and of a second on another article."""
    start = time.perf_counter()
    import explorer

    article, summary = (
        (Path(folder) / name).read_text("utf-8") for name in ("article.txt", "summary.txt")
    )
    models = (
        []
        if feature == "check"
        else [MODEL]
        if feature == "summarize"
        else [f"{RUN}@{s}" for s in _steps()]
    )
    loaded = [explorer.load(each) for each in models]
    times = []
    for text in (article, f"{article} More."):
        if feature == "check":
            explorer.check(text, summary)
        for each in loaded:
            each.summarize(text, *([] if feature == "summarize" else ["greedy"]))
        times.append(time.perf_counter() - start)
        start = time.perf_counter()
    print(json.dumps(times))


def _steps() -> list[int]:
    from explorer.runs.reading import open_run

    return [each.step for each in open_run(RUN).runnable]


def _command(feature: str, folder: Path) -> list[object]:
    arguments: dict[str, list[object]] = {
        "check": [folder / "article.txt", folder / "summary.txt"],
        "summarize": [folder / "article.txt", "--model", MODEL],
        "timeline": [RUN, folder / "article.txt"],
        "evaluate": [folder / "pairs.jsonl", "--output", folder / "evaluation"],
    }
    return arguments[feature]


def _on_page(page: Any, url: str, feature: str, folder: Path, extra: str) -> float:
    page.goto(url)
    page.fill("#article textarea", (folder / "article.txt").read_text("utf-8") + extra)
    summary = (folder / "summary.txt").read_text("utf-8")
    actions: dict[str, tuple[str, Callable[[], object], str]] = {
        "check": (
            "Check a summary",
            partial(page.fill, "#summary textarea", summary),
            "#check-results .fx-tally",
        ),
        "summarize": (
            "Compare decoders",
            partial(page.click, "#compare"),
            "#compare-results [data-save]",
        ),
        "timeline": (
            "Checkpoints",
            partial(page.click, "#run-live"),
            "#run-steps:has-text('revision:') [data-save]",
        ),
        "evaluate": (
            "Evaluate",
            partial(page.set_input_files, "#upload-table input", folder / "pairs.jsonl"),
            "#evaluate-row .fx-card",
        ),
    }
    tab, act, result = actions[feature]
    open_tab(page, tab)
    if feature == "timeline":
        page.wait_for_selector("#run-steps .fx-card:visible")
    return seconds(lambda: (act(), page.wait_for_selector(result, timeout=240_000)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="English articles with summaries, as JSONL")
    rows = shuffled_rows(parser.parse_args().corpus, seed=1)
    text = " ".join(row["text"] for row in rows[:40])
    print(f"{processor()}; --help takes {run_measured('-m', 'explorer', '--help')[0]:.2f} s")
    print_header(
        "feature", "size", "command", "Python, cold", "Python, warm", "page, cold", "page, warm"
    )
    with tempfile.TemporaryDirectory() as name, browser() as opened:
        start = time.perf_counter()
        with served("--model", MODEL, scratch=Path(name)) as server:
            started, page = time.perf_counter() - start, opened.new_page()
            for size in (1, 10):
                folder = Path(name) / str(size)
                folder.mkdir()
                (folder / "article.txt").write_text(text[: size * _USUAL_CHARACTERS], "utf-8")
                (folder / "summary.txt").write_text(
                    " ".join(row["summary"] for row in rows[:size]), "utf-8"
                )
                (folder / "pairs.jsonl").write_text(
                    "\n".join(
                        to_json(row | {"reference": row["summary"]})
                        for row in rows[: size * _USUAL_PAIRS]
                    ),
                    "utf-8",
                )
                for feature in FEATURES:
                    on_page = [
                        _on_page(page, server.url, feature, folder, extra)
                        for extra in ["", " More."][: 2 if size == 1 else 1]
                    ]
                    command = run_measured("-m", "explorer", feature, *_command(feature, folder))[0]
                    code = (
                        "from benchmarks.interfaces import in_python; "
                        f"in_python({feature!r}, {str(folder)!r})"
                    )
                    python = (
                        ["", ""]
                        if feature == "evaluate"
                        else json.loads(run_measured("-c", code)[2])
                    )
                    print_row(
                        [
                            feature,
                            f"x{size}",
                            command,
                            *python,
                            *([""] * (2 - len(on_page))),
                            *on_page,
                        ]
                    )
    print(f"The page is served {started:.1f} s after the command.")


if __name__ == "__main__":
    main()
