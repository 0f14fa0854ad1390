"""What is particular to each language. A language is a folder here, named by its ISO code."""

from functools import cache
from importlib import import_module
from pathlib import Path

from explorer.languages.language import Language

CODES = tuple(sorted(path.parent.name for path in Path(__file__).parent.glob("*/words.toml")))


@cache
def get_language(code: str) -> Language:
    return import_module(f"{__name__}.{code}").LANGUAGE


def language_name(code: str | None) -> str:
    """The English name of any language, supported or not."""
    from babel import Locale

    return Locale("en").languages.get(code or "", "an unknown language")
