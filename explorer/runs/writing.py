"""Write a run so that it can be opened at any moment."""

import os
import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from explorer.files.writing import to_json, write_whole
from explorer.runs.run import (
    CHECKPOINT_FILE,
    FORMAT_VERSION,
    RUN_FILE,
    STEPS_FOLDER,
    Checkpoint,
    Description,
)


def write_description(folder: Path, description: Description) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    stored = {"format_version": FORMAT_VERSION, **asdict(description)}
    write_whole(folder / RUN_FILE, to_json(stored, indent=1) + "\n")


def step_folder(folder: Path, step: int) -> Path:
    return folder / STEPS_FOLDER / f"{step:07d}"


def write_checkpoint(folder: Path, step: int, make: Callable[[Path], Checkpoint]) -> None:
    """`make` is given the checkpoint's folder, for any weights, before anyone can see it."""

    def fill(partial: Path) -> None:
        stored = {name: value for name, value in asdict(make(partial)).items() if name != "folder"}
        write_whole(partial / CHECKPOINT_FILE, to_json(stored, indent=1) + "\n")

    write_folder(step_folder(folder, step), fill)


def write_folder(final: Path, fill: Callable[[Path], None]) -> None:
    """Fill a hidden folder, then give it its name in one step."""
    partial = final.with_name(f".{final.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        fill(partial)
        publish(partial, final)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def publish(partial: Path, final: Path) -> None:
    for path in filter(Path.is_file, partial.rglob("*")):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    partial.replace(final)
