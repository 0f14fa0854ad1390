"""A model's tensors by name, read straight from its files."""

import zipfile
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor

from explorer.models.hub import weight_files


class StoredWeights(Mapping[str, Tensor]):
    """Each tensor is a view of its file, in the file's number format.

    A safetensors file is mapped anew for each tensor, so its pages leave the process as soon as
    the caller has packed that tensor and dropped it.
    """

    def __init__(self, folder: Path) -> None:
        self._readers: dict[str, Callable[[str], Tensor]] = {}
        for path in weight_files(folder):
            if path.suffix == ".safetensors":
                with safe_open(path, "pt") as file:
                    self._readers |= dict.fromkeys(file.keys(), partial(_mapped, path))
            else:
                mappable = zipfile.is_zipfile(path)  # PyTorch's format before 1.6 is not.
                tensors = torch.load(path, "cpu", weights_only=True, mmap=mappable)
                self._readers |= dict.fromkeys(tensors, tensors.__getitem__)

    def __getitem__(self, name: str) -> Tensor:
        return self._readers[name](name)

    def __contains__(self, name: object) -> bool:
        return name in self._readers

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


@cache
def placed_weights(folder: Path, device: torch.device) -> Mapping[str, Tensor]:
    """A copy on the device, which all runs on this base share."""
    return {name: each.to(device, copy=True) for name, each in StoredWeights(folder).items()}


def _mapped(path: Path, name: str) -> Tensor:
    with safe_open(path, "pt") as file:
        return file.get_tensor(name)
