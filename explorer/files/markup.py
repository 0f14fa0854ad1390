"""Text that stays text in a page or a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

Cells = Sequence[object]
# Besides HTML's own marks: Gradio evaluates its HTML as a template, and a parser would drop a
# carriage return or a NUL, which would shift every offset after it.
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in "&<>\"'`${}\\@\r"}
_ESCAPES |= dict.fromkeys([0, *range(0xD800, 0xE000)], "\ufffd")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_REPORT_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2330;
  max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
.fx-table { overflow-x: auto } table { border-collapse: collapse; margin-bottom: 1.5rem }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #dde1e7; text-align: left;
  font-variant-numeric: tabular-nums }
"""


def escape(text: object) -> str:
    return str(text).translate(_ESCAPES)


def html_table(headers: Cells, rows: Iterable[Cells], title: str | None = None) -> str:
    def line(cells: Cells, tag: str) -> str:
        texts = (f"{cell:,}" if isinstance(cell, int) else cell for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

    heading = f"<h3>{escape(title)}</h3>" if title else ""
    body = "".join(line(cells, "td") for cells in rows)
    return (
        f'{heading}<div class="fx-table"><table><thead>{line(headers, "th")}</thead>'
        f"<tbody>{body}</tbody></table></div>"
    )


def html_page(title: str, parts: Iterable[str], head: str = "") -> str:
    """A page that needs no other file."""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_REPORT_STYLE}</style>{head}"
        f"<body><h1>{escape(title)}</h1>{''.join(parts)}</body></html>"
    )


def csv_table(headers: Cells, rows: Iterable[Cells]) -> str:
    """A text that a spreadsheet would run as a formula gets an apostrophe before it."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [
            f"'{cell}"
            if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
            else cell
            for cell in cells
        ]
        for cells in (headers, *rows)
    )
    return "\ufeff" + out.getvalue()  # The mark makes Excel read UTF-8.


def markdown_table(headers: Cells, rows: Iterable[Cells], title: str | None = None) -> str:
    def line(cells: Cells) -> str:
        texts = (" ".join(str(cell).split()) for cell in cells)
        escaped = ("".join(f"\\{c}" if c in "\\|<>*`[]" else c for c in text) for text in texts)
        return f"| {' | '.join(escaped)} |\n"

    heading = f"## {title}\n\n" if title else ""
    return heading + line(headers) + "|---" * len(headers) + "|\n" + "".join(map(line, rows))
