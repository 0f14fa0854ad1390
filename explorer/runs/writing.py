"""Write a run so that it can be opened at any moment."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from explorer.files.writing import to_json, write_folder, write_whole
from explorer.runs.run import (
    CHECKPOINT_FILE,
    FORMAT_VERSION,
    RUN_FILE,
    STEPS_FOLDER,
    Checkpoint,
    Description,
)


def write_description(folder: Path, description: Description) -> None:
    stored = {"format_version": FORMAT_VERSION, **asdict(description)}
    write_whole(folder / RUN_FILE, to_json(stored, indent=1) + "\n")


def step_folder(folder: Path, step: int) -> Path:
    return folder / STEPS_FOLDER / f"{step:07d}"


@contextmanager
def write_checkpoint(run: Path, step: int) -> Iterator[tuple[Path, Callable[[Checkpoint], None]]]:
    """A folder for the weights that nobody sees yet, and a function that completes it."""
    with write_folder(step_folder(run, step)) as folder:

        def finish(checkpoint: Checkpoint) -> None:
            stored = {name: value for name, value in asdict(checkpoint).items() if name != "folder"}
            write_whole(folder / CHECKPOINT_FILE, to_json(stored, indent=1) + "\n")

        yield folder, finish
