"""Train a verifier from tables. The same call resumes one that was stopped."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from accelerate import Accelerator

from explorer.checking.statements.bundle import DESCRIPTION_FILE, VerifierDescription
from explorer.checking.statements.network import require_supported
from explorer.checking.statements.tokens import PairTokenizer
from explorer.errors import InputError
from explorer.files.writing import write_folder
from explorer.languages.spelling import fold
from explorer.models.hub import Progress, fingerprint, locate
from training.corpus.records import read_articles, read_rows
from training.loop.batching import stored_examples
from training.loop.folder import WORK_FOLDER
from training.loop.loop import OnStep
from training.loop.processes import hardware, run_training
from training.recipe import VerifierRecipe
from training.verifier.description import starting_folder, write_description
from training.verifier.examples import SCHEMA, ExampleMaker, PairExample, is_held_out
from training.verifier.objective import VerifierObjective
from training.verifier.sources import LabelledArticle, read_sources

_COMPARED_LETTERS = 200


@dataclass(frozen=True)
class VerifierData:
    labelled: Sequence[str]  # tables of pairs, or of judged summaries
    faithful: Sequence[str] = ()  # tables of faithful summaries, to make pairs from
    excluded: Sequence[str] = ()  # tables of articles to keep out
    on_note: Callable[[str], None] = warnings.warn

    @cached_property
    def fingerprint(self) -> str:
        groups = (self.labelled, self.faithful, self.excluded)
        return "-".join(fingerprint(list(map(Path, each)), whole=True) for each in groups)

    def split(self, recipe: VerifierRecipe) -> tuple[list[LabelledArticle], list[LabelledArticle]]:
        """The articles to train on, and those whose pairs calibrate the result."""
        excluded = set(map(_opening, read_articles(self.excluded)))
        sources = read_sources(read_rows(self.labelled), read_rows(self.faithful), self.on_note)
        kept = [each for each in sources if _opening(each.article) not in excluded]
        with_pairs = [each for each in kept if each.pairs]
        if len(with_pairs) < 2:
            raise InputError("Pairs about at least two articles are needed, to hold one out.")
        held_out = [each for each in with_pairs[1:] if is_held_out(each, recipe)] or with_pairs[-1:]
        articles = {each.article for each in held_out}
        return [each for each in kept if each.article not in articles], held_out


def train_verifier(
    recipe: VerifierRecipe, data: VerifierData, folder: Path, progress: Progress, on_step: OnStep
) -> bool:
    """Says whether this is the first of the processes that trained."""

    def set_up(accelerator: Accelerator) -> VerifierObjective:
        if not (folder / DESCRIPTION_FILE).is_file():
            _create(recipe, data, folder, hardware(accelerator), progress)
        training, validation = (
            stored_examples((), SCHEMA, folder / WORK_FOLDER / split)
            for split in ("train", "validation")
        )
        base = locate(recipe.base_model, progress)
        progress(f"Loading {recipe.base_model}", None)
        return VerifierObjective(recipe, base, (training, validation), folder, accelerator.device)

    return run_training(folder, recipe, set_up, on_step)


def _create(
    recipe: VerifierRecipe, data: VerifierData, folder: Path, machine: str, progress: Progress
) -> None:
    if recipe.start_from:
        starting_folder(recipe)  # Refused before the folder is made, and the examples with it.
    progress("Reading the tables", None)
    training, held_out = data.split(recipe)
    base = locate(recipe.base_model, progress)
    require_supported(base.path, recipe.base_model)
    maker = ExampleMaker(recipe, PairTokenizer(base.path))
    with write_folder(folder) as new:
        examples: dict[str, Iterator[PairExample]] = {
            "train": maker.training(training, progress),
            "validation": maker.validation(held_out),
        }
        (new / WORK_FOLDER).mkdir()
        for split, own in examples.items():
            stored_examples(own, SCHEMA, new / WORK_FOLDER / split)
        is_local = Path(recipe.base_model).expanduser().is_dir()
        name = str(base.path.resolve()) if is_local else recipe.base_model
        described = VerifierDescription(
            name, base.revision, asdict(recipe), data.fingerprint, machine
        )
        write_description(new, described)


def _opening(article: str) -> str:
    return "".join(filter(str.isalpha, fold(article[: 2 * _COMPARED_LETTERS])))[:_COMPARED_LETTERS]
