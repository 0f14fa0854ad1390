"""From a file's bytes to text."""

import codecs
from typing import NamedTuple

from explorer.errors import InputError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-32")


class Encoding(NamedTuple):
    name: str
    guessed: bool  # whether the reader should be told


def encoding_of(sample: bytes, file_name: str, given: str | None) -> Encoding:
    if given:
        try:
            name = codecs.lookup(given).name
            "a".encode(name)  # Some codecs, such as base64, are not for text.
        except LookupError:
            raise InputError(f"There is no encoding called {given!r}.") from None
        return Encoding("utf-8-sig" if name == "utf-8" else name, False)

    import chardet

    found = chardet.detect(sample, max_bytes=max(1, len(sample)))
    if found["encoding"] is None:
        sort = found.get("mime_type") or "binary data"
        raise InputError(f"{file_name} is {sort}, not text; save it as plain text first.")
    name = codecs.lookup(found["encoding"]).name
    name = "utf-8" if name == "ascii" else name  # A sample may end before the first accent.
    return Encoding(name, name not in _UNICODE)


def undecodable(file_name: str, encoding: Encoding) -> InputError:
    return InputError(
        f"{file_name} is not valid {encoding.name}; name its encoding with --encoding."
    )
