"""The evaluate and ratings commands."""

import argparse
import os
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from explorer.cli.console import (
    StatusLine,
    add_command,
    add_table_options,
    counting,
    note,
    print_table,
    renamed_columns,
)
from explorer.cli.summarize import (
    add_decoding_options,
    add_model_options,
    load_settings,
    options_of,
)
from explorer.decoding.options import LONG_MODES, TASKS, require_whole
from explorer.errors import InputError
from explorer.files.corpora import SPLITS, split_files
from explorer.files.tables import read_table


def add_parser(commands: Any) -> None:
    parser = add_command(commands, "evaluate", evaluate)
    parser.add_argument("corpus", type=Path, help="a table, or a prepared corpus's folder")
    parser.add_argument(
        "--output", type=Path, required=True, metavar="DIR", help="resumed if it exists"
    )
    repeated: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument(
        "--model", help="a hub id, a folder, RUN, RUN@STEP or a baseline such as lead-3", **repeated
    )
    parser.add_argument("--decoder", help="greedy by default", **repeated)
    parser.add_argument(
        "--sweep", choices=["paper"], help="the Lithuanian paper's grid of decoders"
    )
    parser.add_argument("--all-steps", action="store_true", help="every checkpoint of each run")
    parser.add_argument(
        "--scored-column",
        metavar="NAME",
        help="outputs made elsewhere; summary if there is no --model",
        dest="scored",
        **repeated,
    )
    parser.add_argument("--task", choices=TASKS, **repeated)
    parser.add_argument("--long", choices=LONG_MODES, **repeated)
    parser.add_argument("--limit", type=int, metavar="N", help="the first N articles")
    parser.add_argument(
        "--split", choices=SPLITS, help="of a prepared corpus; test, or else validation"
    )
    parser.add_argument("--tokens", choices=["words", "ascii"], default="words", help="for ROUGE")
    add_decoding_options(parser)
    add_model_options(parser)
    add_table_options(parser, "article", "summary", "reference", "title", "keywords", "dialect")

    parser = add_command(commands, "ratings", ratings)
    parser.add_argument("file", type=Path, help="as given to serve --ratings")


def evaluate(arguments: argparse.Namespace) -> None:
    """Score models, checkpoints and decoders on a test set, with factuality beside ROUGE."""
    import explorer
    from explorer.decoding.models.hub import fingerprint
    from explorer.evaluation.journal import Journal
    from explorer.evaluation.running import Runner
    from explorer.evaluation.tables import Tables
    from explorer.ui.views.evaluation import write_reports

    options, settings, systems = (
        options_of(arguments),
        load_settings(arguments),
        _systems(arguments),
    )
    path = _corpus_file(arguments)
    work = _work(arguments, path, systems)
    rank, processes = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
    identity = {
        "corpus": fingerprint([path], whole=True),
        "columns": renamed_columns(arguments),
        "systems": [asdict(each) for each in systems],
        "options": asdict(options) | settings | {"device": None},
        **{name: getattr(arguments, name) for name in ("limit", "language", "tokens")},
    }
    journal = Journal(arguments.output, identity, rank)
    keys = [(system.task, system.name, case.index) for system, case in work]
    saved = journal.saved().keys()
    mine = [
        pair
        for pair, key in zip(work, keys, strict=True)
        if key not in saved and key[2] % processes == rank
    ]
    if saved and mine:
        note(f"Resuming: {len(saved):,} of {len(keys):,} summaries are saved.")

    def load(name: str) -> Any:
        with StatusLine() as status:
            return explorer.load(name, progress=status, **settings)

    with journal.adding() as add, counting("summaries", len(mine)) as bar:
        for result in Runner(load, options, arguments.language, arguments.tokens, note).run(mine):
            add(result)
            bar.update()
    with journal.completed(keys) as results:
        if results is None:
            return  # The last process to finish writes the reports.
        tables = Tables(results)
        for table in write_reports(tables, arguments.output):
            print_table(*table)
    print(tables.caption)


def _systems(arguments: argparse.Namespace) -> list[Any]:
    from explorer.evaluation.systems import PAPER_SWEEP, System, list_systems
    from explorer.languages.detection import read_language

    if arguments.language:
        read_language(arguments.language)
    if arguments.limit is not None:
        require_whole("--limit", arguments.limit, 1, 10**9)
    decoders = [*(PAPER_SWEEP if arguments.sweep else ()), *arguments.decoder]
    if decoders and not arguments.model:
        raise InputError("A decoder needs a --model to run.")
    systems = list_systems(
        arguments.model, decoders, arguments.task, arguments.long, arguments.all_steps
    )
    arguments.scored = arguments.scored or ([] if systems else ["summary"])
    tasks = arguments.task or ["summary"]
    return [*(System(name, tasks[0]) for name in dict.fromkeys(arguments.scored)), *systems]


def _corpus_file(arguments: argparse.Namespace) -> Path:
    if not arguments.corpus.is_dir():
        return arguments.corpus
    files = split_files(arguments.corpus)
    split = arguments.split or ("test" if "test" in files else "validation")
    if split not in files:
        raise InputError(f"{arguments.corpus} has no {split} split.")
    return files[split]


def _work(arguments: argparse.Namespace, path: Path, systems: list[Any]) -> list[Any]:
    """Each pair of a system and an article that it is to be scored on."""
    from explorer.evaluation.cases import read_cases
    from explorer.evaluation.results import given_summary

    rows = read_table(
        path, ["article", *arguments.scored], renamed_columns(arguments), arguments.encoding, note
    )
    tasks = list(dict.fromkeys(system.task for system in systems))
    cases = []
    for case in islice(
        read_cases(rows, tasks, "summary" in arguments.scored, note), arguments.limit
    ):
        try:
            for column in arguments.scored:
                given_summary(case, column)
            cases.append(case)
        except InputError as error:
            note(f"Row {case.row.number} was skipped: {error}")
    referenced = {task for case in cases for task in case.references}
    if not referenced:
        note("The corpus has no references, so there is no ROUGE.")
    work = []
    for system in systems:
        own = [
            c
            for c in cases
            if system.dialect in (None, c.dialect)
            and (system.task in c.references or system.task not in referenced or not system.decoder)
        ]
        if not own:
            raise InputError(f"{path.name} has no articles for {system.name}.")
        work += [(system, case) for case in own]
    return work


def ratings(arguments: argparse.Namespace) -> None:
    """Report people's ratings as RoLargeSum's Table 4, with the agreement between them."""
    from explorer.evaluation.ratings import Ratings

    if not arguments.file.is_file():
        raise InputError(f"{arguments.file} does not exist.")
    for table in Ratings(arguments.file).tables():
        print_table(*table)
