"""On a ZeroGPU Space, a GPU exists only inside a marked function, which runs in a fork."""

import os
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

from explorer.errors import ExplorerError

# A visitor whose quota has less left than this is refused, so it is no longer than need be.
_BOOKED_SECONDS = 60


def is_zero_gpu() -> bool:
    return os.environ.get("SPACES_ZERO_GPU", "").lower() in ("1", "t", "true")


def on_gpu(work: Callable[..., Generator]) -> Callable[..., Generator]:
    """The work itself anywhere else. Its arguments and what it yields must be picklable."""
    if not is_zero_gpu():
        return work
    import spaces

    @spaces.GPU(duration=_BOOKED_SECONDS)
    def forked(*given: Any) -> Generator:
        try:
            yield from work(*given)
        except ExplorerError as error:
            yield error  # Raised here, it would reach the visitor as its class's name alone.

    def relayed(*given: Any) -> Generator:
        with closing(forked(*given)) as items:
            for item in items:
                if isinstance(item, ExplorerError):
                    raise item
                yield item

    return relayed
