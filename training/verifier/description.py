"""Write what a verifier says about itself, and tell how far a folder has got with it."""

from dataclasses import asdict, replace
from pathlib import Path

from explorer.checking.statements.bundle import (
    DESCRIPTION_FILE,
    FORMAT_VERSION,
    Calibration,
    VerifierDescription,
    read_description,
)
from explorer.errors import InputError
from explorer.files.writing import require_new_folder, to_json, write_whole
from explorer.models.bundled import bundled_folder
from training.loop.folder import needs_training, recipe_differences, require_no_differences
from training.recipe import VerifierRecipe


def write_description(folder: Path, description: VerifierDescription) -> None:
    stored = {"format_version": FORMAT_VERSION, **asdict(description)}
    write_whole(folder / DESCRIPTION_FILE, to_json(stored, indent=1) + "\n")


def finish(folder: Path, calibration: Calibration, metrics: dict[str, float]) -> None:
    """Written last, as a verifier is used only once it has its calibration."""
    described = read_description(folder)
    write_description(folder, replace(described, calibration=calibration, metrics=metrics))


def starting_folder(recipe: VerifierRecipe) -> Path:
    """The finished verifier that `start_from` names, whose adapter must have this one's shape."""
    is_bundled = recipe.start_from == "bundled"
    folder = bundled_folder() / "verifier" if is_bundled else Path(recipe.start_from).expanduser()
    if not (folder / DESCRIPTION_FILE).is_file():
        raise InputError(f"start_from is {recipe.start_from}, which holds no verifier.")
    stored = read_description(folder)
    if stored.calibration is None:
        raise InputError(f"The verifier in {folder} has not finished training.")
    for name in ("base_model", "lora_rank", "frozen_layers"):
        if stored.recipe[name] != getattr(recipe, name):
            raise InputError(f"To start from {folder}, {name} must be {stored.recipe[name]}.")
    return folder


def has_steps_left(folder: Path, recipe: VerifierRecipe, data_fingerprint: str) -> bool:
    """Refuse a folder that is neither new nor this verifier's."""
    if not (folder / DESCRIPTION_FILE).is_file():
        require_new_folder(folder)
        return True
    stored = read_description(folder)
    differences = recipe_differences(recipe, stored.recipe)
    if stored.data_fingerprint != data_fingerprint:
        differences.append("its tables differ")
    require_no_differences(folder, differences)
    return needs_training(folder, stored.calibration is not None)
