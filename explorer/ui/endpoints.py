"""The two public endpoints, which return plain JSON."""

from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from typing import Any

import gradio as gr

import explorer
from explorer.checking.checker import checker_for
from explorer.decoding.decoders import DEFAULT_COMPARISON
from explorer.decoding.options import Options
from explorer.errors import ExplorerError
from explorer.ui.catalogue import Catalogue
from explorer.ui.workshop import Order, Workshop


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except ExplorerError as error:
        raise gr.Error(str(error), print_exception=False) from None


def build(catalogue: Catalogue, workshop: Workshop) -> None:
    def check(article: str, summary: str, language: str = "") -> dict[str, Any]:
        """Check a summary's names, numbers and dates against its article."""
        with _refusals():
            return asdict(explorer.check(article, summary, language or None))

    def summarize(
        article: str,
        model: str = "",
        decoders: list[str] | None = None,
        min_tokens: int = 0,
        max_tokens: int = 0,
        seed: int = 0,
        task: str = "",
        long: str = "whole",
        language: str = "",
    ) -> list[dict[str, Any]]:
        """Summarise an article with each decoder. An empty value or 0 is the default."""
        with _refusals():
            options = Options(min_tokens, max_tokens or None, seed, task or None, long)
            order = Order(article, decoders or list(DEFAULT_COMPARISON), options, language or None)
            models = catalogue.candidates(model, checker_for(article, order.language).language)
            with closing(workshop.summaries([each.name for each in models], order)) as frames:
                last: Any = deque(frames, maxlen=1).pop()
        return [asdict(each) for each in last]

    gr.api(check, api_name="check", concurrency_id="quick", concurrency_limit=4)
    gr.api(summarize, api_name="summarize", concurrency_id="model", concurrency_limit=1)
