"""Summarise news articles, and check each name, number and date against the article."""

from collections.abc import Sequence

from explorer.cli import check, evaluate, runs, serve, summarize
from explorer.cli.console import new_parser, run_command


def main(argv: Sequence[str] | None = None) -> int:
    parser, commands = new_parser("factuality-explorer", __doc__)
    for module in (serve, check, summarize, runs, evaluate):
        module.add_parser(commands)
    return run_command(parser, argv)
