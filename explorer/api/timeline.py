"""One article's summary at each checkpoint of a run."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace

from explorer.checking.checker import checker_for
from explorer.decoding.decoders import Decoder, parse_decoder
from explorer.decoding.options import ArticleInput, DecodingOptions, LoadOptions, require_whole
from explorer.errors import InputError
from explorer.models.hub import Progress, silent
from explorer.runs.reading import open_run
from explorer.runs.resolving import load_run
from explorer.runs.run import Run
from explorer.runs.timeline import Entry, decoded, probe_of, recorded


@dataclass(frozen=True)
class TimelineRequest:
    article: ArticleInput | None  # None asks for the outputs recorded for `probe`
    probe: int  # counted from 1
    decoder: Decoder
    decoding: DecodingOptions
    loading: LoadOptions

    def __post_init__(self) -> None:
        require_whole("probe", self.probe, 1, 10**9)


def timeline(
    run: str | os.PathLike[str],
    article: str | None = None,
    decoder: str = "greedy",
    *,
    probe: int = 1,
    task: str | None = None,
    long: str = "whole",
    language: str | None = None,
    min_tokens: int = 0,
    max_tokens: int | None = None,
    seed: int = 0,
    statements: bool = False,
    precision: str = "fp32",
    device: str | None = None,
    progress: Progress = silent,
    on_note: Callable[[str], None] = warnings.warn,
) -> list[Entry]:
    """Decode the article at each step. Without one, give the outputs recorded for `probe`, from 1.

    With `statements`, the verifier also checks what each sentence says.
    A damaged checkpoint is named through `on_note`, and left out.
    """
    if not isinstance(run, str | os.PathLike):
        raise InputError(f"The run must be a name or a path, not {type(run).__name__}.")
    request = TimelineRequest(
        None if article is None else ArticleInput(article, language=language),
        probe,
        parse_decoder(decoder),
        DecodingOptions(min_tokens, max_tokens, seed, task, long, statements),
        LoadOptions(precision, device),
    )
    return timeline_of(open_run(os.fsdecode(run)), request, progress, on_note)


def timeline_of(
    run: Run, request: TimelineRequest, progress: Progress, on_note: Callable[[str], None]
) -> list[Entry]:
    """`timeline` for a run that is open, and options that are already one value."""
    for line in run.skipped:
        on_note(line)
    article, task = request.article, request.decoding.task
    if article is None:
        entries = recorded(run, request.probe - 1, task)
        text = run.description.probes[request.probe - 1].article
        article = ArticleInput(text, language=run.description.language)
    elif not run.runnable and (probe := probe_of(run, article.text)) is not None:
        entries = recorded(run, probe, task, article.text)
        article = replace(article, language=run.description.language)
    else:
        weights = load_run(run, replace(request.loading, one_article=True), progress)
        options = replace(request.decoding, statements=False)  # All steps are judged together.
        entries = []
        for entry in decoded(run, weights, article, request.decoder, options):
            if entry.failed:
                on_note(entry.notes[0])
            elif entry.report:
                entries.append(entry)
    if not entries:
        raise InputError(f"The run {run.name} has no checkpoint with a summary to show.")
    return _with_statements(entries, article, progress) if request.decoding.statements else entries


def _with_statements(
    entries: list[Entry], article: ArticleInput, progress: Progress
) -> list[Entry]:
    from explorer.checking.statements import check_statements

    checker = checker_for(article.text, article.language)
    reports = check_statements(checker, [each.summary for each in entries], progress)
    return [replace(each, report=report) for each, report in zip(entries, reports, strict=True)]
