"""From a model's or a run's name, or an article's language, to a summariser."""

import gc
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike, fsdecode
from typing import TYPE_CHECKING, NamedTuple

from explorer.decoding.cost import Size
from explorer.decoding.inferring import encoder_window
from explorer.decoding.options import LoadOptions
from explorer.decoding.presets import (
    ENGLISH_MODEL,
    LITHUANIAN_PAPER_MODEL,
    PRESETS,
    Preset,
)
from explorer.decoding.remote.address import Endpoint, is_endpoint
from explorer.errors import InputError, ModelError
from explorer.languages import language_name
from explorer.languages.detection import read_language
from explorer.models.bundled import bundled_folder
from explorer.models.hub import Progress, already_here, locate, silent
from explorer.runs.reading import (
    find_run,
    open_run,
    read_description,
    run_folders,
    split_step,
)
from explorer.runs.run import Checkpoint, Run

if TYPE_CHECKING:
    from explorer.decoding.summarizer import Summarizer
    from explorer.runs.weights import RunWeights

_HUB_DEFAULTS = {"lt": LITHUANIAN_PAPER_MODEL, "en": ENGLISH_MODEL}


class Resolved(NamedTuple):
    name: str  # for a run, with its step: the best one changes while it trains
    source: str | None  # the hub id or the folder of the whole model that it is or adapts
    run: Run | None = None
    checkpoint: Checkpoint | None = None


def resolve(name: str) -> Resolved:
    if is_endpoint(name):
        return Resolved(str(Endpoint.parse(name)), None)
    run_name, step = split_step(name)
    if step is None and not find_run(run_name):
        return Resolved(name, name)
    run = open_run(run_name)
    checkpoint = run.checkpoint_to_load(step)
    source = str(checkpoint.folder) if checkpoint.weights == "model" else run.description.base_model
    return Resolved(f"{run_name}@{checkpoint.step}", source, run, checkpoint)


def fetch(name: str, progress: Progress = silent) -> str:
    """Download what a model or a run needs, unless it is here, and give its resolved name."""
    resolved = resolve(name)
    if resolved.source:
        locate(resolved.source, progress)
    return resolved.name


def outline(name: str) -> tuple[Size, Preset] | None:
    """What is known of a model without loading it; None until its files are here."""
    _, source, run, _ = resolve(name)
    folder = already_here(source) if source else None
    if folder is None:
        return None
    try:
        config = dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return None  # Loading it will say what is wrong.
    known = (run.stored_preset if run else None) or PRESETS.get(str(source))
    return Size.of(config), known or Preset(None, encoder_window(config))


def load(
    model: str | PathLike[str],
    *,
    precision: str = "fp32",
    device: str | None = None,
    language: str | None = None,
    prefix: str | None = None,
    top_states: int | None = None,
    prompt: str | None = None,
    progress: Progress = silent,
) -> "Summarizer":
    """Load a hub id, a model's folder, a run (its best checkpoint), RUN@STEP or MODEL@URL.

    The device is CUDA where there is one.
    `language`, `prefix`, `top_states` and `prompt` replace what the model's preset says.
    """
    options = LoadOptions(precision, device, language, prefix, top_states, prompt)
    return load_with(model, options, progress)


def load_with(
    model: str | PathLike[str], options: LoadOptions, progress: Progress = silent
) -> "Summarizer":
    """`load` for options that are already one value."""
    if not isinstance(model, str | PathLike):
        raise InputError(f"The model must be a name or a path, not {type(model).__name__}.")
    if not fsdecode(model).strip():
        raise InputError("The model's name is empty.")
    if not callable(progress):
        raise InputError(f"progress must be a function, not {type(progress).__name__}.")
    if options.language:
        options = replace(options, language=read_language(options.language))
    name, _, run, checkpoint = resolve(fsdecode(model))
    if is_endpoint(name):
        from explorer.decoding.remote.summarizer import connect

        return connect(Endpoint.parse(name), options.prompt)
    if run and checkpoint:
        with without_collecting():
            return load_run(run, options, progress).summarizer(checkpoint)
    locate(name, progress)  # A wrong name is refused before PyTorch takes its time to start.
    import_libraries(progress)
    from explorer.decoding.loading import load_model

    with without_collecting():
        return load_model(name, options, progress)


def load_run(run: Run, options: LoadOptions, progress: Progress = silent) -> "RunWeights":
    run.checkpoint_to_load()
    import_libraries(progress)
    from explorer.runs.weights import RunWeights

    return RunWeights(run, options, progress)


def import_libraries(progress: Progress = silent) -> None:
    progress("Starting PyTorch", None)
    with without_collecting():
        import explorer.decoding.loading  # noqa: F401


@contextmanager
def without_collecting() -> Iterator[None]:
    """Imports and tokenizers make many lasting objects, and searching them for garbage is slow."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def default_models(language: str | None) -> list[str]:
    """A language's models, the best first."""
    folders = run_folders(bundled_folder())
    bundled = [each.name for each in folders if read_description(each).language == language]
    return [name for name in (_HUB_DEFAULTS.get(language or ""), *bundled) if name]


def first_available(
    names: list[str], language: str | None, fetch_model: Callable[[str], str] = fetch
) -> tuple[str, tuple[str, ...]]:
    """The first of these models that can be fetched, with a note if it stands in for another."""
    if not names:
        raise InputError(
            f"There is no default model for {language_name(language)}; choose a model."
        )
    failures: list[ModelError] = []
    for name in names:
        try:
            fetched = fetch_model(name)
        except ModelError as error:
            failures.append(error)
        else:
            note = f"{names[0]} could not be fetched, so {name} wrote this."
            return fetched, (note,) if failures else ()
    raise failures[0]
