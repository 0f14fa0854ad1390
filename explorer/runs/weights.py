"""Make a summariser of any checkpoint of a run, sharing what they have in common."""

import threading
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from explorer.decoding.loading import ModelFiles, build_summarizer
from explorer.decoding.local import LocalSummarizer
from explorer.decoding.options import LoadOptions
from explorer.decoding.presets import PRESETS, Preset
from explorer.decoding.results import Identity
from explorer.errors import ModelError
from explorer.models.adapters import read_lora
from explorer.models.hub import (
    ADAPTER_CONFIG_FILE,
    ADAPTER_FILE,
    ModelFolder,
    Progress,
    fingerprint,
    has_vocabulary,
    locate,
    naming_errors,
    read_json,
    silent,
    weight_files,
)
from explorer.models.kernels import choose_backend
from explorer.models.tokenizer_files import read_tokenizer
from explorer.models.weights import StoredWeights, placed_weights
from explorer.runs.run import (
    ROWS_FILE,
    TOKENIZER_FOLDER,
    Checkpoint,
    Run,
)


class RunWeights:
    def __init__(self, run: Run, options: LoadOptions, progress: Progress = silent) -> None:
        self._run = run
        self._options = options
        self._backend = choose_backend(options.precision, options.device)
        self._progress = progress
        self._lock = threading.Lock()  # What the checkpoints share is made by the first to ask.

    def prepare(self) -> None:
        """Open what all checkpoints share, so that its faults are not blamed on each of them."""
        with self._lock:
            _ = self._tokenizer
            if any(each.weights != "model" for each in self._run.runnable):
                _ = self._base

    def place(self) -> None:
        """Put the base model on the device to stay. A checkpoint then brings only its adapter."""
        self.prepare()
        if any(each.weights != "model" for each in self._run.runnable):
            placed = placed_weights(self._base.folder, self._backend.device)
            self._base = replace(self._base, weights=placed)

    def summarizer(self, checkpoint: Checkpoint) -> LocalSummarizer:
        folder, name = checkpoint.folder, f"{self._run.name}@{checkpoint.step}"
        assert folder is not None
        self._progress(f"Loading {name}", None)
        with self._lock:
            if checkpoint.weights == "model":
                files = ModelFiles(folder, name, self._tokenizer, self._preset)
                revision = fingerprint(weight_files(folder))
            elif checkpoint.weights == "adapter":
                files = replace(self._base, name=name, adapter=read_lora(folder, name))
                revision = fingerprint([folder / ADAPTER_FILE])
            else:
                files, revision = self._base, self._base_folder.revision
            demonstration = self._run.description.demonstration
            identity = Identity(self._run.name, revision, checkpoint.step, demonstration)
            return build_summarizer(files, identity, self._options, self._backend)

    @property
    def _preset(self) -> Preset | None:
        return self._run.stored_preset or PRESETS.get(self._base_name or "")

    @cached_property
    def _base_name(self) -> str | None:
        configs = (each.folder / ADAPTER_CONFIG_FILE for each in self._run.runnable if each.folder)
        named = (read_json(path)["base_model_name_or_path"] for path in configs if path.is_file())
        with naming_errors(self._run.name):
            return self._run.description.base_model or next(named, None)

    @cached_property
    def _base_folder(self) -> ModelFolder:
        if self._base_name is None:
            raise ModelError(f"The run {self._run.name} has no tokenizer and names no base model.")
        found = locate(self._base_name, self._progress)
        wanted = self._run.description.base_revision
        if wanted in (None, found.revision):
            return found
        if Path(self._base_name).is_dir():
            raise ModelError(
                f"{self._base_name} has changed since {self._run.name} was trained on it."
            )
        return locate(self._base_name, self._progress, wanted)

    @cached_property
    def _tokenizer(self) -> Any:
        if (self._run.folder / TOKENIZER_FOLDER).is_dir():  # The base's cannot stand in for this.
            return read_tokenizer(self._run.folder / TOKENIZER_FOLDER, self._run.name)
        own = [self._run.folder, *(each.folder for each in self._run.runnable if each.folder)]
        folder = next(filter(has_vocabulary, own), None) or self._base_folder.path
        return read_tokenizer(folder, self._run.name)

    @cached_property
    def _base(self) -> ModelFiles:
        folder, name = self._base_folder.path, str(self._base_name)
        with naming_errors(name):
            StoredWeights(folder)  # Reading the files' index shows whether they are whole.
        path = self._run.folder / TOKENIZER_FOLDER / ROWS_FILE
        with naming_errors(self._run.name):
            rows = read_json(path) if path.is_file() else None
        return ModelFiles(folder, name, self._tokenizer, self._preset, rows)
