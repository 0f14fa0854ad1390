"""Write files so that a kill or a full disk leaves the old one or the new one, never half."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from explorer.errors import InputError


def to_json(value: Any, indent: int | None = None) -> str:
    """JSON that keeps its letters, and writes dates and the like as text."""
    text = json.dumps(value, ensure_ascii=False, indent=indent, default=str)
    # A lone surrogate has no UTF-8 form, and some readers take these separators for line ends.
    text = text.encode("utf-8", "backslashreplace").decode("utf-8")
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the path's place only once it is whole."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode("utf-8", "replace"))


def require_new_folder(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already holds other files; choose a new folder.")


@contextmanager
def write_folder(final: Path) -> Iterator[Path]:
    """A hidden folder to fill, which then gets its name in one step."""
    final = final.resolve()
    partial = final.with_name(f".{final.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        yield partial
        for path in filter(Path.is_file, partial.rglob("*")):
            with path.open("rb+") as file:
                os.fsync(file.fileno())
        if final.is_dir():
            final.rmdir()  # Only an empty one goes.
        partial.rename(final)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


@contextmanager
def appending(path: Path) -> Iterator[IO[bytes]]:
    """A file of lines to add to. A last line that a kill left unfinished is dropped."""
    with path.open("ab+", buffering=0) as file:
        file.seek(0)
        with path.open("rb") as lines:
            file.truncate(sum(len(line) for line in lines if line.endswith(b"\n")))
        yield file
