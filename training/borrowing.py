"""Choose a base model's embedding row for each piece of a new vocabulary."""

from bisect import bisect_left
from collections import defaultdict
from os.path import commonprefix
from typing import Any

from explorer.errors import InputError
from explorer.languages.spelling import fold

_WORD_START = "▁"


def borrow_rows(new: Any, base: Any) -> list[int]:
    """A piece keeps its row if the base has it, and otherwise borrows an unused one of its sort.

    A pretrained model copies any token from its input, whatever the token meant to it, as long as
    it stands where such tokens do. Among those, we take the one that is spelled most alike.
    """
    theirs: dict[str, int] = base.get_vocab()
    ours = new.convert_ids_to_tokens(range(len(new)))
    if (new.pad_token_id, new.eos_token_id) != (base.pad_token_id, base.eos_token_id):
        raise InputError("A vocabulary can be transplanted only into a model of the T5 family.")
    taken = set(ours) | set(base.all_special_tokens)
    unused: defaultdict[tuple[bool, str], list[tuple[str, int]]] = defaultdict(list)
    for piece, row in theirs.items():
        if piece not in taken:
            unused[_sort(piece)].append((fold(piece), row))
    for pieces in unused.values():
        pieces.sort()
    rows = []
    for piece in ours:  # the commonest first, so that they have the widest choice
        if piece in theirs:
            rows.append(theirs[piece])
            continue
        starts_word = _sort(piece)[0]
        sorts = (_sort(piece), (starts_word, "lower"), (starts_word, "upper"), *unused)
        pool = next((unused[each] for each in sorts if unused[each]), None)
        if pool is None:
            raise InputError(f"The base has too few rows for a vocabulary of {len(ours):,} pieces.")
        spelling = fold(piece)
        place = bisect_left(pool, (spelling, 0))
        near = [each for each in (place, place - 1) if 0 <= each < len(pool)]
        rows.append(pool.pop(max(near, key=lambda i: len(commonprefix([pool[i][0], spelling]))))[1])
    return rows


def _sort(piece: str) -> tuple[bool, str]:
    first = piece.removeprefix(_WORD_START)[:1]
    kind = (
        "upper"
        if first.isupper()
        else "lower"
        if first.isalpha()
        else "digit"
        if first.isdigit()
        else "mark"
    )
    return piece.startswith(_WORD_START), kind
