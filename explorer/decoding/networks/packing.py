"""Turn a model's stored tensors into packed products and norms, one tensor at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, repeat
from typing import Any, TypeVar

import torch
from torch import Tensor

from explorer.models.adapters import LoraFactors
from explorer.models.kernels import Backend, Linear

Made = TypeVar("Made")
Shape = tuple[int, ...]


class UnknownLayout(Exception):
    """A tensor is missing or has another shape than the config says."""


@dataclass(frozen=True)
class Packer:
    """Tensors go by their names in transformers' model, and are checked against their shapes."""

    weights: Mapping[str, Tensor]
    backend: Backend
    adapter: Mapping[str, LoraFactors] = field(default_factory=dict)
    rows: Sequence[int] | None = None  # for a transplanted vocabulary: each piece's stored row
    # The tables of tokens are the largest weights, so a run's checkpoints pass these on.
    tables: dict[str, Any] = field(default_factory=dict)
    merged: set[str] = field(default_factory=set)  # the adapter's part used so far
    defers: bool = False  # whether a product is packed only when it is used

    def tensor(self, name: str, shape: Shape) -> Tensor:
        return self._adapted(name, self._stored(self._found([name]), shape))

    def keep(self, name: str, shape: Shape) -> Tensor:
        return self.backend.keep(self.tensor(name, shape))

    def linear(
        self, modules: Sequence[str], shape: Shape, biased: bool, activation: str | None = None
    ) -> Linear:
        """Several projections of the same input as one product. `shape` is each one's."""

        def make() -> Linear:
            weights = [self.tensor(f"{each}.weight", shape) for each in modules]
            return self.backend.linear(
                weights[0] if len(weights) == 1 else torch.cat(weights),
                torch.cat(biases) if biased else None,
                activation,
            )

        biases = [self.keep(f"{each}.bias", shape[:1]) for each in modules if biased]
        if not self.defers:
            return make()
        for name in (f"{each}.weight" for each in modules):  # A wrong layout must show now.
            self._stored(self._found([name]), shape)
            self.merged.update({name} & self.adapter.keys())
        return _kept_from_second_use(make)

    def embedding(self, names: Sequence[str], shape: Shape) -> Tensor:
        """The first stored of these tied tables. One copy serves all stacks that share it."""

        def make() -> Tensor:
            table = self._table(stored, shape)
            shared = self._found(names[1:], otherwise=stored)
            if shared != stored and torch.equal(table, self._table(shared, shape)):
                return self.embedding([shared], shape)
            return self.backend.keep(table)

        stored = self._found(names)
        return self._once(stored, make)

    def head(self, names: Sequence[str], shape: Shape, bias: str | None = None) -> Linear:
        """The product that gives logits, from the first stored of these tied tables."""

        def make() -> Linear:
            weight = self._adapted(names[0], self._table(self._found(names), shape))
            if bias not in self.weights:
                return self.backend.linear(weight)
            offsets = self._stored(str(bias), (1, shape[0]))[0]
            return self.backend.linear(weight, self._transplanted(offsets))

        return make() if names[0] in self.adapter else self._once("head", make)

    def _once(self, key: str, make: Callable[[], Made]) -> Made:
        if key not in self.tables:
            self.tables[key] = make()
        return self.tables[key]

    def _found(self, names: Sequence[str], otherwise: str | None = None) -> str:
        """A model that was saved without its head has no `model.` before its names."""
        spellings = (each for name in names for each in (name, name.removeprefix("model.")))
        found = next((each for each in spellings if each in self.weights), otherwise)
        if found is None:
            raise UnknownLayout(names[0])
        return found

    def _stored(self, name: str, shape: Shape) -> Tensor:
        tensor = self.weights[name]
        if tensor.shape != shape or not tensor.is_floating_point():
            raise UnknownLayout(name)
        return tensor

    def _table(self, name: str, shape: Shape) -> Tensor:
        return self._transplanted(self._stored(name, shape))

    def _transplanted(self, table: Tensor) -> Tensor:
        return table if self.rows is None else table[list(self.rows)]

    def _adapted(self, name: str, weight: Tensor) -> Tensor:
        if name not in self.adapter:
            return weight
        self.merged.add(name)
        return self.adapter[name].added_to(weight)


def _kept_from_second_use(make: Callable[[], Linear]) -> Linear:
    """Filling fresh memory is slower than packing, and the next product reuses a dropped one's."""
    makers: Iterator[Callable[[], Linear]] = chain([make], repeat(cache(make)))
    return lambda rows: next(makers)()(rows)
