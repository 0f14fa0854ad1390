"""Where the page's models are kept and run: one thread, a bounded cache and a bounded time."""

import os
import time
from collections import OrderedDict
from collections.abc import Callable, Generator, Hashable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import explorer
from explorer import limits
from explorer.checking.checker import checker_for
from explorer.decoding.options import Options, parse_decoders
from explorer.errors import InputError
from explorer.runs.models import load_first
from explorer.runs.reading import find_run, open_run, split_step
from explorer.runs.run import Run
from explorer.runs.timeline import Entry, decoded

if TYPE_CHECKING:
    from explorer.decoding.results import Summary
    from explorer.decoding.summarizer import Summarizer

Item = TypeVar("Item")
KEPT_MODELS = 4
_FRAME_SECONDS = 0.15
# The estimate can be wrong, above all on a slower processor.
_DEADLINE_SECONDS = 2 * limits.REQUEST_SECONDS


class Status(NamedTuple):
    message: str
    share: float | None = None


@dataclass(frozen=True)
class Order:
    article: str
    decoders: list[str]
    options: Options
    language: str | None
    title: str | None = None

    def __post_init__(self) -> None:
        limits.require_text(self.article, "article", limits.ARTICLE_CHARACTERS)
        parse_decoders(self.decoders)


class Workshop:
    def __init__(self, precision: str, device: str | None) -> None:
        self._settings: dict[str, Any] = {"precision": precision, "device": device}
        self._kept: OrderedDict[Hashable, Any] = OrderedDict()
        # Each thread that calls PyTorch starts its own team of workers, and the teams compete.
        self._thread = ThreadPoolExecutor(1, "model")
        self._status: Status | None = None
        self._summaries_work = _on_zero_gpu(self._summaries)
        self._timeline_work = _on_zero_gpu(self._timeline)

    def summaries(
        self, names: list[str], order: Order
    ) -> Generator["Status | list[Summary]", None, None]:
        """The summaries as they grow, from the first of these models that can be had."""
        return self._paced(self._summaries_work(names, order))

    def timeline(self, run: Run, order: Order) -> Generator[Status | list[Entry], None, None]:
        return self._paced(self._timeline_work(run, order))

    def _summaries(self, names: list[str], order: Order) -> Generator["list[Summary]", None, None]:
        language = checker_for(order.article, order.language).language
        summarizer = load_first(names, language, self._model)
        _require_affordable(summarizer, order, 1)
        yield from summarizer.stream(
            order.article,
            order.decoders,
            title=order.title,
            language=order.language,
            **vars(order.options),
        )

    def _timeline(self, run: Run, order: Order) -> Generator[list[Entry], None, None]:
        from explorer.decoding.networks.kernels import choose_backend
        from explorer.runs.weights import RunWeights

        backend = choose_backend(self._settings["precision"], self._settings["device"])
        weights = self._cached(run.folder, lambda: RunWeights(run, backend, self._progress))
        entries: dict[int, Entry] = {}

        def admit(summarizer: "Summarizer") -> None:
            if not entries:
                _require_affordable(summarizer, order, len(run.runnable))

        for entry in decoded(
            run, weights, order.article, order.decoders[0], order.options, order.language, admit
        ):
            entries[entry.step] = entry
            yield list(entries.values())

    def _model(self, name: str) -> "Summarizer":
        run_name, step = split_step(name)
        if find_run(run_name):  # The best step changes while a run trains.
            name = f"{run_name}@{open_run(run_name).to_run(step).step}"
        return self._cached(
            name, lambda: explorer.load(name, progress=self._progress, **self._settings)
        )

    def _cached(self, key: Hashable, make: Callable[[], Item]) -> Item:
        if key not in self._kept:
            self._kept[key] = make()
            while len(self._kept) > KEPT_MODELS:
                self._kept.popitem(last=False)
        self._kept.move_to_end(key)
        return self._kept[key]

    def _progress(self, message: str, share: float | None) -> None:
        self._status = Status(message, share)

    def _paced(self, work: Generator[Item, None, None]) -> Generator[Status | Item, None, None]:
        """Run the work a frame at a time. Nothing runs unless the next frame is asked for."""
        deadline = None
        try:
            while True:
                frame = self._thread.submit(self._frame, work, deadline is None)
                while not wait([frame], 2 * _FRAME_SECONDS).done:
                    if deadline is None and self._status:
                        yield self._status
                latest, finished = frame.result()
                yield from latest
                if finished:
                    return
                deadline = deadline or time.monotonic() + _DEADLINE_SECONDS
                if time.monotonic() > deadline:
                    raise InputError(
                        "This took too long and was stopped; "
                        "use fewer decoders or a shorter article."
                    )
        finally:
            self._thread.submit(work.close)

    def _frame(self, work: Generator[Item, None, None], is_first: bool) -> tuple[list[Item], bool]:
        """The last item that the work reaches in one frame's time, and whether it has ended."""
        self._status = None
        until = time.monotonic() + (0 if is_first else _FRAME_SECONDS)
        latest = []
        for item in work:
            latest = [item]
            if time.monotonic() > until:
                return latest, False
        return latest, True


def _require_affordable(summarizer: "Summarizer", order: Order, times: int) -> None:
    from explorer.decoding.summarizer import Article

    article = Article(order.article, order.title, order.language)
    request = summarizer.request(article, parse_decoders(order.decoders), order.options)
    seconds = times * summarizer.estimate_seconds(request)
    if seconds > limits.REQUEST_SECONDS:
        is_long = len(request.source.tokens) > summarizer.preset.window
        remedy = (
            "Use fewer decoders, beams or tokens"
            + ", or read only the start of long articles" * is_long
        )
        raise InputError(
            f"This would take about {seconds / 60:.0f} minutes, and the limit is "
            f"{limits.REQUEST_SECONDS // 60}. {remedy}."
        )


def _on_zero_gpu(work: Callable[..., Generator]) -> Callable[..., Generator]:
    """On a ZeroGPU Space, a GPU exists only inside a marked function, which runs in a fork."""
    if not os.environ.get("SPACES_ZERO_GPU"):
        return work

    import spaces

    def forked(*given: Any) -> Generator:  # Its arguments are pickled, which `self` cannot be.
        yield from work(*given)

    return spaces.GPU(duration=limits.REQUEST_SECONDS)(forked)
