"""The timeline and import-run commands."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from explorer import limits
from explorer.cli.console import StatusLine, add_command, add_table_options, note, renamed_columns
from explorer.cli.display import print_summary
from explorer.cli.summarize import CUT_OFF, add_decoding_options, options_of
from explorer.decoding.options import LONG_MODES, TASKS, parse_decoders
from explorer.files.articles import read_article
from explorer.files.tables import read_table
from explorer.files.writing import to_json


def add_parser(commands: Any) -> None:
    parser = add_command(commands, "timeline", timeline)
    parser.add_argument("run_name", metavar="RUN", help="a run's folder, or a bundled run's name")
    parser.add_argument(
        "article", nargs="?", help="decoded at each step; a recorded one if left out"
    )
    parser.add_argument("--probe", type=int, default=1, help="which recorded article, from 1")
    parser.add_argument("--decoder", default="greedy")
    parser.add_argument("--task", choices=TASKS)
    parser.add_argument("--long", choices=LONG_MODES, default="whole")
    parser.add_argument("--json", action="store_true")
    add_decoding_options(parser)
    add_table_options(parser)

    parser = add_command(commands, "import-run", import_run)
    parser.add_argument("outputs", help="a table of step, article, summary and optional reference")
    parser.add_argument("--output", type=Path, required=True, metavar="RUN")
    parser.add_argument("--language", help="detected if left out")
    add_table_options(parser, "step", "article", "summary", "reference")


def timeline(arguments: argparse.Namespace) -> None:
    """Show one article's summary at each checkpoint of a run."""
    from explorer.runs.reading import open_run
    from explorer.runs.timeline import probe_of, recorded

    run = open_run(arguments.run_name)
    for line in run.skipped:
        note(line)
    if arguments.article is None:
        entries = recorded(run, arguments.probe - 1, arguments.task)
    else:
        article = read_article(arguments.article, arguments.encoding)
        note(article.note)
        limits.require_text(article.text, "article", limits.ARTICLE_CHARACTERS)
        probe = None if run.runnable else probe_of(run, article.text)
        entries = (
            _decoded(run, article.text, arguments)
            if probe is None
            else recorded(run, probe, arguments.task, article.text)
        )
    best = run.best.step if run.best else None
    if arguments.json:
        rows: list[dict[str, Any]] = [
            asdict(entry) | {"best": entry.step == best} for entry in entries
        ]
        for row in rows:
            row |= row.pop("report")
            del row["failed"]
        print(to_json(rows, indent=2))
        return
    for entry in entries:
        assert entry.report is not None
        heading = f"Step {entry.step:,}" + " (best)" * (entry.step == best)
        print_summary(
            heading,
            entry.summary,
            entry.report,
            [*entry.notes, *[CUT_OFF] * entry.cut_off],
            entry.signature,
        )


def _decoded(run: Any, article: str, arguments: argparse.Namespace) -> list[Any]:
    parse_decoders(arguments.decoder)
    options = options_of(arguments, task=arguments.task, long=arguments.long)
    run.to_run(None)

    from explorer.decoding.networks.kernels import choose_backend
    from explorer.runs.timeline import decoded
    from explorer.runs.weights import RunWeights

    with StatusLine() as status:
        weights = RunWeights(run, choose_backend(arguments.precision, arguments.device), status)
        entries = [
            e
            for e in decoded(run, weights, article, arguments.decoder, options, arguments.language)
            if e.report or e.failed
        ]
    for entry in entries:
        note(entry.notes[0] if entry.failed else None)
    return [entry for entry in entries if entry.report]


def import_run(arguments: argparse.Namespace) -> None:
    """Make a run that can be browsed from outputs saved at several steps."""
    from explorer.evaluation import importing

    rows = read_table(
        arguments.outputs, importing.COLUMNS, renamed_columns(arguments), arguments.encoding, note
    )
    description = importing.import_run(rows, arguments.output, arguments.language)
    print(f"Wrote the run {arguments.output}, with {len(description.probes):,} article(s).")
