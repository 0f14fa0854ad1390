"""Measurements that the docs quote. Each module runs with `python -m benchmarks.NAME`."""

import explorer.decoding  # noqa: F401 (before torch, as in the product)
