"""The summarize command, and the decoding options that other commands share."""

import argparse
import gc
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import explorer
from explorer.cli.console import StatusLine, add_command, add_table_options, harmless, note
from explorer.cli.display import print_summary
from explorer.decoding.options import (
    LONG_MODES,
    PRECISIONS,
    TASKS,
    ArticleInput,
    DecodingOptions,
    LoadOptions,
    parse_decoders,
)
from explorer.files.articles import read_article, read_text
from explorer.files.writing import to_json

if TYPE_CHECKING:
    from explorer.decoding.summarizer import Summarizer

_SAMPLE_CHARACTERS = 300
CUT_OFF = "Cut off by the length limit."


def add_parser(commands: Any) -> None:
    parser = add_command(commands, "summarize", summarize)
    parser.add_argument("article", help="a text file, a saved page, or - for standard input")
    parser.add_argument(
        "--model", help="a hub id, a folder, RUN, RUN@STEP or MODEL@URL; by default the language's"
    )
    parser.add_argument(
        "--decoder", action="append", help="such as greedy or beam:beams=10; seven by default"
    )
    parser.add_argument("--title", help="the headline, for a decoder-only model's prompt")
    parser.add_argument("--reference", metavar="FILE", help="adds ROUGE")
    add_summary_options(parser)
    add_model_options(parser)
    add_table_options(parser)


def add_summary_options(parser: argparse.ArgumentParser) -> None:
    """For a command that shows one article's summaries."""
    parser.add_argument("--task", choices=TASKS)
    parser.add_argument(
        "--long", choices=LONG_MODES, default="whole", help="for an article longer than the window"
    )
    parser.add_argument(
        "--statements", action="store_true", help="also check what each sentence says"
    )
    parser.add_argument("--json", action="store_true")
    add_decoding_options(parser)


def add_decoding_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", help="the article's; detected if left out")
    parser.add_argument("--min-tokens", type=int, default=0)
    parser.add_argument("--max-tokens", type=int)
    parser.add_argument("--seed", type=int, default=0)
    add_hardware_options(parser)


def add_hardware_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--precision", choices=PRECISIONS, default="fp32")
    parser.add_argument("--device", help="cpu or cuda; cuda where there is one")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prefix", help="what the model expects before the article")
    parser.add_argument(
        "--prompt", metavar="FILE", help="a decoder-only model's, with {article} and {title}"
    )
    parser.add_argument(
        "--top-states", type=int, metavar="K", help="of a long article, for each head"
    )


def decoding_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    return {
        name: getattr(arguments, name) for name in ("language", "min_tokens", "max_tokens", "seed")
    }


def load_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The arguments for `explorer.load`."""
    settings = {
        name: getattr(arguments, name) for name in ("precision", "device", "prefix", "top_states")
    }
    return settings | {
        "prompt": read_text(arguments.prompt).text.strip() if arguments.prompt else None
    }


def decoding_options(arguments: argparse.Namespace) -> DecodingOptions:
    return DecodingOptions(
        arguments.min_tokens,
        arguments.max_tokens,
        arguments.seed,
        arguments.task,
        arguments.long,
        arguments.statements,
    )


def summarize(arguments: argparse.Namespace) -> None:
    """Summarise an article with several decoders, and check each summary."""
    if arguments.decoder:
        parse_decoders(arguments.decoder)  # A typing error is refused before any model loads.
    options = decoding_options(arguments)
    loading = LoadOptions(**load_settings(arguments), one_article=True)
    article = read_article(arguments.article, arguments.encoding)
    reference = (
        read_text(arguments.reference, arguments.encoding).text if arguments.reference else None
    )
    note(article.note)
    from explorer.decoding.results import shared_notes, stage_of, twins

    given = ArticleInput(article.text, arguments.title, arguments.language)

    with StatusLine() as status:
        summarizer, language = _start(arguments.model, given, loading, status)
        summarizer, decoders = summarizer.choose(arguments.decoder)
        for summaries in summarizer.stream_one(given, decoders, options, status):
            status(*stage_of(summaries))

    scores = [
        explorer.rouge(reference, each.text, language) if reference else None for each in summaries
    ]
    if arguments.json:
        rouges = (
            {"rouge": each | {"signature": each.signature}} if each else {} for each in scores
        )
        results = (asdict(each) | rouge for each, rouge in zip(summaries, rouges, strict=True))
        print(to_json(list(results), indent=2))
        return
    shared = shared_notes(summaries)
    for line in shared:
        print(f"Note: {harmless(line)}\n")
    for decoder, each, twin, own in zip(decoders, summaries, twins(summaries), scores, strict=True):
        notes = [line for line in each.notes if line not in shared] + [CUT_OFF] * each.cut_off
        if twin is not None:
            notes.append(f"Identical to {decoders[twin].label}.")
        if own:
            notes.append(
                ", ".join(
                    f"ROUGE-{name.removeprefix('rouge')} {value:.3f}" for name, value in own.items()
                )
                + f" ({own.signature})"
            )
        assert each.report is not None
        print_summary(decoder.label, each.text, each.report, notes, each.signature)


def _start(
    model: str | None, article: ArticleInput, loading: LoadOptions, status: StatusLine
) -> tuple["Summarizer", str | None]:
    """The summariser and the article's language. The checker's dictionaries load meanwhile."""
    from concurrent.futures import ThreadPoolExecutor

    import numpy  # noqa: F401 (both threads need it, and it cannot be imported by two at once)

    from explorer.checking.checker import checker_for
    from explorer.languages.detection import read_language
    from explorer.runs import resolving

    def prepare_checker() -> str | None:
        checker = checker_for(article.text, article.language)
        checker.check(article.text[:_SAMPLE_CHARACTERS])
        return checker.language

    if article.language is not None:
        read_language(article.language)  # A typing error is refused before any model loads.
    with resolving.without_collecting(), ThreadPoolExecutor(1) as helper:
        language = helper.submit(prepare_checker)
        notes: tuple[str, ...] = ()
        if model:
            name = resolving.fetch(model, status)
        else:
            resolving.import_libraries(status)
            name, notes = resolving.first_available(
                resolving.default_models(language.result()),
                language.result(),
                lambda each: resolving.fetch(each, status),
            )
        loaded = resolving.load_with(name, loading, status).with_notes(notes), language.result()
        gc.freeze()  # All of that lasts as long as the command does.
    return loaded
