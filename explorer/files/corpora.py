"""A corpus's columns, and a prepared one: a folder with one Parquet file a split."""

import json
from pathlib import Path
from urllib.parse import urlsplit

from explorer.errors import InputError

FORMAT_VERSION = 1
SPLITS = ("train", "validation", "test")
# Hidden, so that `datasets.load_dataset` does not take it for data.
PREPARATION_FILE = ".preparation.json"
TASK_COLUMNS = {"summary": "summary", "headline": "title", "keywords": "keywords"}
EVALUATED_COLUMNS = ("article", "summary", "reference", "title", "keywords", "dialect")
_DIALECTS = {"ro": "romanian", "md": "moldavian", "moldovan": "moldavian"}


def site_of(url: str | None) -> str | None:
    url = url or ""
    try:
        host = urlsplit(url if "//" in url else f"//{url}").hostname
    except ValueError:
        return None
    return host.removeprefix("www.") if host else None


def dialect_of(label: str | None, url: str | None) -> str | None:
    """A row's own label, or else what its site's domain says."""
    label = (label or "").strip().lower()
    return _DIALECTS.get(label, label) or _DIALECTS.get((site_of(url) or "").rpartition(".")[2])


def split_files(folder: Path) -> dict[str, Path]:
    files = {split: folder / f"{split}.parquet" for split in SPLITS}
    files = {split: path for split, path in files.items() if path.is_file()}
    if not files:
        raise InputError(f"{folder} is not a prepared corpus: it has no train.parquet.")
    record = folder / PREPARATION_FILE
    try:
        version = json.loads(record.read_bytes())["format_version"] if record.is_file() else 0
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{record} is damaged.") from None
    if version > FORMAT_VERSION:
        raise InputError(f"{folder} was prepared by a newer release; upgrade Factuality Explorer.")
    return files


def file_to_score(corpus: Path, split: str | None) -> Path:
    """A table itself, or a prepared corpus's split: by default test, or else validation."""
    if not corpus.is_dir():
        return corpus
    files = split_files(corpus)
    split = split or ("test" if "test" in files else "validation")
    if split not in files:
        raise InputError(f"{corpus} has no {split} split.")
    return files[split]
