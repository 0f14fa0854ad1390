"""The step for any other model, through transformers' own forward pass."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers.modeling_outputs import BaseModelOutput

from explorer.decoding.network import Prefix, Source


@dataclass
class PlainCache:
    states: Tensor
    rows: dict[Prefix, int] = field(default_factory=dict)
    past: Any = None


class PlainNetwork:
    reads_whole = False
    scores_drafts = False

    def __init__(self, model: Any) -> None:
        self._model = model
        config = model.config.get_text_config(decoder=True)
        self.bytes_per_token = config.num_hidden_layers * 2 * config.hidden_size * 4

    def read(self, source: Source) -> Generator[float, None, Tensor]:
        yield 0.0
        tokens = torch.tensor([source.tokens], device=self._model.device)
        return self._model.get_encoder()(input_ids=tokens).last_hidden_state

    def new_cache(self, memory: Tensor) -> PlainCache:
        return PlainCache(memory)

    def score(self, requests: Sequence[tuple[PlainCache, Sequence[Prefix]]]) -> Tensor:
        return torch.cat([self._step(cache, prefixes) for cache, prefixes in requests])

    def _step(self, cache: PlainCache, prefixes: Sequence[Prefix]) -> Tensor:
        device = self._model.device
        if cache.past is not None:
            parents = [cache.rows[prefix[:-1]] for prefix in prefixes]
            cache.past.reorder_cache(torch.tensor(parents, device=device))
        output = self._model(
            encoder_outputs=BaseModelOutput(cache.states.expand(len(prefixes), -1, -1)),
            decoder_input_ids=torch.tensor([prefix[-1:] for prefix in prefixes], device=device),
            cache=cache.past,
            use_cache=True,
        )
        cache.past = output.cache
        cache.rows = {prefix: row for row, prefix in enumerate(prefixes)}
        return output.logits[:, -1].float()
