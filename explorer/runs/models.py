"""From a model's name, or an article's language, to a summariser."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from explorer.decoding.models.hub import Progress, locate, silent
from explorer.decoding.models.presets import ENGLISH_MODEL, LITHUANIAN_PAPER_MODEL
from explorer.decoding.options import PRECISIONS, require_choice, require_whole
from explorer.errors import InputError, ModelError
from explorer.languages import language_name
from explorer.runs.reading import (
    bundled_folder,
    find_run,
    open_run,
    read_description,
    run_folders,
    split_step,
)

if TYPE_CHECKING:
    from explorer.decoding.summarizer import Summarizer

_HUB_DEFAULTS = {"lt": LITHUANIAN_PAPER_MODEL, "en": ENGLISH_MODEL}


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
    """Load a hub id, a model's folder, a run (its best checkpoint) or RUN@STEP.

    The device is CUDA where there is one.
    `language`, `prefix`, `top_states` and `prompt` replace what the model's preset says.
    """
    require_choice("precision", precision, PRECISIONS)
    if top_states is not None:
        require_whole("top_states", top_states, 1, 100_000)
    if prompt is not None and prompt.count("{article}") != 1:
        raise InputError("A prompt needs {article} exactly once, and may have {title}.")
    prefixes = None if prefix is None else {"summary": prefix}
    given = {"language": language, "prefixes": prefixes, "top_states": top_states, "prompt": prompt}
    overrides: dict[str, Any] = {name: value for name, value in given.items() if value is not None}

    name = fspath(model)
    run_name, step = split_step(name)
    run = open_run(run_name) if step is not None or find_run(run_name) else None
    checkpoint = run.to_run(step) if run else None
    if run is None:
        locate(name, progress)  # A wrong name is refused before PyTorch takes its time to start.

    progress("Starting PyTorch", None)
    from explorer.decoding.loading import load_model
    from explorer.decoding.networks.kernels import choose_backend
    from explorer.runs.weights import RunWeights

    backend = choose_backend(precision, device)
    if run and checkpoint:
        return RunWeights(run, backend, progress).summarizer(checkpoint, **overrides)
    return load_model(name, backend, progress, **overrides)


def default_models(language: str | None) -> list[str]:
    """A language's models, the best first."""
    folders = run_folders(bundled_folder())
    bundled = [each.name for each in folders if read_description(each).language == language]
    return [name for name in (_HUB_DEFAULTS.get(language or ""), *bundled) if name]


def load_first(
    names: list[str], language: str | None, open_model: Callable[[str], "Summarizer"]
) -> "Summarizer":
    """The first of a language's default models that can be had. Its results say if it stands in."""
    if not names:
        raise InputError(
            f"There is no default model for {language_name(language)}; choose a model."
        )
    failures: list[ModelError] = []
    for name in names:
        try:
            summarizer = open_model(name)
        except ModelError as error:
            failures.append(error)
            continue
        notes = [f"{names[0]} could not be fetched, so {name} wrote this."] if failures else []
        return replace(summarizer, notes=tuple(notes))
    raise failures[0]
