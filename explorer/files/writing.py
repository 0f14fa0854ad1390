"""Write files so that a kill or a full disk leaves the old one or the new one, never half."""

import json
import os
from pathlib import Path
from typing import Any


def to_json(value: Any, indent: int | None = None) -> str:
    """JSON that keeps its letters, and writes dates and the like as text."""
    text = json.dumps(value, ensure_ascii=False, indent=indent, default=str)
    # A lone surrogate has no UTF-8 form, and some readers take these separators for line ends.
    text = text.encode("utf-8", "backslashreplace").decode("utf-8")
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def write_whole(path: Path, text: str) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
