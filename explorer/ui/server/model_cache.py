"""The models that stay loaded."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from explorer.decoding.options import LoadOptions
from explorer.models.failures import FailedFetches
from explorer.models.hub import Progress
from explorer.runs import resolving
from explorer.runs.run import Run

if TYPE_CHECKING:
    from explorer.decoding.local import LocalSummarizer
    from explorer.runs.weights import RunWeights

KEPT_MODELS = 4


class ModelCache:
    """For one thread at a time. The model that was used longest ago makes room for a new one."""

    def __init__(self, options: LoadOptions, progress: Progress) -> None:
        self.failures = FailedFetches()
        self.capacity = KEPT_MODELS
        self._options, self._progress = options, progress
        self._loaded: OrderedDict[Hashable, Any] = OrderedDict()

    def fetch(self, name: str) -> str:
        with self.failures.attempt(name):
            return resolving.fetch(name, self._progress)

    def summarizer(self, name: str) -> "LocalSummarizer":
        return self._get(name, lambda: resolving.load_with(name, self._options, self._progress))

    def weights(self, run: Run) -> "RunWeights":
        options = replace(self._options, one_article=True)  # Each checkpoint is packed anew.
        return self._get(run.folder, lambda: resolving.load_run(run, options, self._progress))

    def _get(self, key: Hashable, load: Callable[[], object]) -> Any:
        if key not in self._loaded:
            self._loaded[key] = load()
            while len(self._loaded) > self.capacity:
                self._loaded.popitem(last=False)
        self._loaded.move_to_end(key)
        return self._loaded[key]
