"""A checked summary in a terminal. Verdicts show by sign as well as by colour."""

import sys
from collections.abc import Sequence

from explorer.checking.report import Report
from explorer.cli.console import harmless

_STYLES = {
    "supported": ("green", ""),
    "approximate": ("cyan", "≈"),
    "misplaced": ("bold yellow underline", "⇄"),
    "unsupported": ("bold red underline", "✗"),
}


def print_summary(
    heading: str, summary: str, report: Report, notes: Sequence[str] = (), footer: str | None = None
) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True, file=sys.stdout)
    body = Text(harmless(summary))
    for mention in report.mentions:
        body.stylize(_STYLES[mention.verdict][0], mention.start, mention.end)
    body.rstrip()
    console.print(Text.assemble((harmless(heading), "bold"), f": {report.tally}"))
    console.print(body)
    for mention in report.mentions:
        style, sign = _STYLES[mention.verdict]
        if sign:
            said = harmless(" ".join(mention.text.split()))
            console.print(
                Text.assemble(
                    (f"  {sign} {said}", style.removesuffix(" underline")),
                    f": {harmless(mention.reason)}",
                )
            )
    for line in filter(None, (report.reason, *notes, footer)):
        console.print(Text(f"  {harmless(line)}", "dim"))
    console.print()
