"""Keep a server's memory flat, however many lengths of article it meets."""

import ctypes
import os
import sys


def limit_kernel_caches() -> None:
    """oneDNN compiles a kernel for each new number of rows, and would keep hundreds of MB.

    It reads these when it first runs. Recompiling costs a comparison a few per cent of its time.
    """
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "64")


def return_freed_memory() -> None:
    """glibc keeps the gaps that freed tensors leave in its heaps, unless it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
