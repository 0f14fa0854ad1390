"""Run visitors' requests for summaries, one at a time, on the one thread that has the models."""

import shutil
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from explorer import limits
from explorer.decoding.options import LoadOptions
from explorer.decoding.results import Summary
from explorer.errors import ModelError
from explorer.runs import resolving
from explorer.runs.run import Run
from explorer.runs.timeline import Entry, decoded
from explorer.ui.server import memory, zero_gpu
from explorer.ui.server.admission import ModelRequest, admit_by_characters, admit_by_tokens
from explorer.ui.server.model_cache import ModelCache
from explorer.ui.server.pacing import Stage, paced
from explorer.ui.server.request_queue import RequestQueue

Item = TypeVar("Item")

_STARTING = Stage("Starting")
_MERGING_SECONDS = 1  # to read a checkpoint's adapter and add it to its base model


class ModelWorker:
    def __init__(self, options: LoadOptions) -> None:
        self._stage = _STARTING
        self._cache = ModelCache(options, self._set_stage)
        self._queue = RequestQueue(limits.MODEL_REQUESTS)
        # Each thread that calls PyTorch starts its own team of workers, and the teams compete.
        self._thread = ThreadPoolExecutor(1, "model")
        self._summaries_on_gpu = zero_gpu.on_gpu(self._summaries)
        self._timeline_on_gpu = zero_gpu.on_gpu(self._timeline)
        self._may_have_gpu = options.device != "cpu" and bool(
            options.device or zero_gpu.is_zero_gpu() or shutil.which("nvidia-smi")
        )

    def before_requests(self, task: Callable[[], object]) -> Future:
        return self._thread.submit(task)

    def preload(self, names: Sequence[str], runs: Sequence[Run]) -> list[str]:
        """Load all of these now, on the caller's thread, to stay. Gives the reasons of failures."""
        self._cache.capacity += len(names) + len(runs)
        models: list[str | Run] = [*names, *runs]
        problems = []
        for each in models:
            try:
                if isinstance(each, Run):
                    self._cache.weights(each).place()
                else:
                    self._cache.summarizer(self._cache.fetch(each))
            except ModelError as error:
                problems.append(str(error))
        return problems

    def summaries(
        self, names: list[str], request: ModelRequest
    ) -> Generator[Stage | list[Summary], None, None]:
        """The summaries as they grow, from the first of these models that can be fetched."""

        def work() -> Generator[list[Summary], None, None]:
            name, notes = resolving.first_available(names, request.language, self._cache.fetch)
            yield from self._summaries_on_gpu(self._estimate(request, name), name, notes, request)

        if likely := next((each for each in names if not self._cache.failures.reason(each)), None):
            self._estimate(request, likely)
        return self._queue.in_turn(self._paced(work()))

    def timeline(
        self, run: Run, request: ModelRequest
    ) -> Generator[Stage | list[Entry], None, None]:
        """The steps' summaries as they grow."""
        name = str(run.folder)

        def work() -> Generator[list[Entry], None, None]:
            self._cache.fetch(name)
            booked = self._estimate(request, name) + request.checkpoints * _MERGING_SECONDS
            yield from self._timeline_on_gpu(booked, run, request)

        self._estimate(request, name)
        return self._queue.in_turn(self._paced(work()))

    def _estimate(self, request: ModelRequest, name: str) -> float:
        """The most seconds that the request should take. It is refused if those are too many."""
        return admit_by_characters(request, name, self._may_have_gpu) or limits.REQUEST_SECONDS

    def _summaries(
        self, name: str, notes: tuple[str, ...], request: ModelRequest
    ) -> Generator[list[Summary], None, None]:
        summarizer = self._cache.summarizer(name).with_notes(notes)
        admit_by_tokens(request, summarizer)
        yield from summarizer.stream_one(request.article, request.decoders, request.options)

    def _timeline(self, run: Run, request: ModelRequest) -> Generator[list[Entry], None, None]:
        entries: dict[int, Entry] = {}

        def admit(summarizer: Any) -> None:
            if not entries:
                admit_by_tokens(request, summarizer)

        [decoder], weights = request.decoders, self._cache.weights(run)
        for entry in decoded(run, weights, request.article, decoder, request.options, admit):
            entries[entry.step] = entry
            yield list(entries.values())

    def _paced(self, work: Generator[Item, None, None]) -> Generator[Stage | Item, None, None]:
        self._stage = _STARTING
        try:
            yield from paced(work, self._thread, lambda: self._stage)
        finally:
            self._thread.submit(memory.return_freed_memory)

    def _set_stage(self, message: str, share: float | None) -> None:
        # "Loading lithuanian@120" names a model as a visitor never sees it named.
        self._stage = Stage(
            "Loading the model" if message.startswith("Loading") else message, share
        )
