"""Read a model of the T5 or BART family from its tensors into our packed layers."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from explorer.decoding.networks.layers import CrossAttention, Layer, Stack, Transform, Transformer
from explorer.decoding.networks.packing import Packer, UnknownLayout
from explorer.models.kernels import ACTIVATIONS, Linear

Config = Mapping[str, Any]

# What transformers assumes for settings that older configs leave out.
_T5_DEFAULTS = {
    "relative_attention_num_buckets": 32,
    "relative_attention_max_distance": 128,
    "layer_norm_epsilon": 1e-6,
}
_BART_DEFAULTS = {"activation_function": "gelu", "max_position_embeddings": 1024}
_BART_FIRST_POSITION = 2
_STACKS = ("encoder", "decoder")


def pack(config: Config, packer: Packer) -> Transformer | None:
    """The model's packed form, or None where its files are not as we know them.

    transformers then either runs the model or says what is wrong with it.
    """
    family = _FAMILIES.get(config.get("model_type", ""))
    if family is None or "quantization_config" in config:
        return None
    settings = {name: each for name, each in config.items() if each is not None}
    try:
        # The decoder runs once for each token, so there is nothing to gain by deferring it.
        encoder, decoder = family(settings, packer), family(settings, replace(packer, defers=False))
        if encoder.activation not in ACTIVATIONS:
            return None
        packed = Transformer(encoder.stack("encoder"), decoder.stack("decoder"), decoder.logits())
    except (UnknownLayout, KeyError):
        return None
    return packed if packer.merged == set(packer.adapter) else None


class _T5:
    def __init__(self, config: Config, packer: Packer) -> None:
        self._config, self._packer = {**_T5_DEFAULTS, **config}, packer
        self._width, self._heads = config["d_model"], config["num_heads"]
        self._inner = self._heads * config["d_kv"]
        self._table_shape = config["vocab_size"], self._width
        self._original = config["model_type"] == "t5"
        kind = config.get("feed_forward_proj", "relu" if self._original else "gated-gelu")
        self._gated = config.get("is_gated_act", kind.startswith("gated-"))
        usual = "gelu_new" if kind == "gated-gelu" else kind.removeprefix("gated-")
        self.activation = config.get("dense_act_fn", usual)

    def stack(self, name: str) -> Stack:
        config = self._config
        table = self._packer.embedding(self._tied(f"{name}.embed_tokens"), self._table_shape)
        depth = config["num_layers"]
        if name == "decoder":
            depth = config.get("num_decoder_layers", depth)
        return Stack(
            embed=lambda tokens, _: table[tokens],
            layers=[self._layer(f"{name}.block.{i}.layer", name) for i in range(depth)],
            final_norm=self._norm(f"{name}.final_layer_norm"),
            norm_first=True,
            heads=self._heads,
            head_size=config["d_kv"],
            scale=1.0,
            position_bias=self._position_bias(name),
        )

    def logits(self) -> Transform:
        head = self._packer.head(self._tied("lm_head"), self._table_shape)
        # The original T5 scales its output for the tied embedding; T5 1.1, Flan-T5 and mT5 do not.
        tied = self._config.get("tie_word_embeddings", True)
        if self._original and self._config.get("scale_decoder_outputs", tied):
            scale = self._width**-0.5
            return lambda rows: head(rows * scale)
        return head

    def _tied(self, module: str) -> list[str]:
        modules = module, "shared", *(f"{each}.embed_tokens" for each in _STACKS), "lm_head"
        return [f"{each}.weight" for each in modules]

    def _layer(self, block: str, stack: str) -> Layer:
        last = f"{block}.{2 if stack == 'decoder' else 1}"
        cross = None
        if stack == "decoder":
            other = f"{block}.1.EncDecAttention"
            cross = CrossAttention(
                norm=self._norm(f"{block}.1.layer_norm"),
                query=self._into_heads(other, "q"),
                key_value=self._into_heads(other, "k", "v"),
                output=self._out_of_heads(other),
            )
        return Layer(
            attention_norm=self._norm(f"{block}.0.layer_norm"),
            query_key_value=self._into_heads(f"{block}.0.SelfAttention", "q", "k", "v"),
            attention_output=self._out_of_heads(f"{block}.0.SelfAttention"),
            feed_forward_norm=self._norm(f"{last}.layer_norm"),
            feed_forward=self._feed_forward(f"{last}.DenseReluDense"),
            cross=cross,
        )

    def _into_heads(self, attention: str, *parts: str) -> Linear:
        modules = [f"{attention}.{each}" for each in parts]
        return self._packer.linear(modules, (self._inner, self._width), False)

    def _out_of_heads(self, attention: str) -> Linear:
        return self._packer.linear([f"{attention}.o"], (self._width, self._inner), False)

    def _feed_forward(self, dense: str) -> Transform:
        linear, shape = self._packer.linear, (self._config["d_ff"], self._width)
        down = linear([f"{dense}.wo"], shape[::-1], False)
        if not self._gated:
            up = linear([f"{dense}.wi"], shape, False, self.activation)
            return lambda rows: down(up(rows))
        gate = linear([f"{dense}.wi_0"], shape, False, self.activation)
        gated = linear([f"{dense}.wi_1"], shape, False)
        return lambda rows: down(gate(rows).mul_(gated(rows)))

    def _norm(self, module: str) -> Transform:
        weight = self._packer.tensor(f"{module}.weight", (self._width,))
        return self._packer.backend.rms_norm(weight, self._config["layer_norm_epsilon"])

    def _position_bias(self, stack: str) -> Transform:
        buckets = self._config["relative_attention_num_buckets"]
        # Distances past `reach` share the last bucket, so one short table serves any length.
        reach = self._config["relative_attention_max_distance"]
        name = f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
        by_bucket = self._packer.tensor(name, (buckets, self._heads))
        offsets = torch.arange(-reach, reach + 1)
        if stack == "encoder":  # Half of its buckets are for later tokens.
            chosen = _bucket(offsets.abs(), buckets // 2, reach) + (offsets > 0) * (buckets // 2)
        else:
            chosen = _bucket(-offsets.clamp(max=0), buckets, reach)
        by_offset = self._packer.backend.keep(by_bucket[chosen].T.contiguous())
        return lambda offsets: by_offset.index_select(
            1, offsets.clamp(-reach, reach).flatten() + reach
        ).unflatten(1, offsets.shape)


def _bucket(distances: Tensor, buckets: int, reach: int) -> Tensor:
    """T5 gives each short distance a bucket, and spreads the rest logarithmically up to `reach`."""
    short = buckets // 2
    share = (distances.clamp(min=short) / short).log() / math.log(reach / short)
    far = (short + (share * (buckets - short)).long()).clamp(max=buckets - 1)
    return torch.where(distances < short, distances, far)


class _Bart:
    def __init__(self, config: Config, packer: Packer) -> None:
        self._config, self._packer = {**_BART_DEFAULTS, **config}, packer
        self._width = config["d_model"]
        self._table_shape = config["vocab_size"], self._width
        self.activation = self._config["activation_function"]

    def stack(self, name: str) -> Stack:
        config, packer, module = self._config, self._packer, f"model.{name}"
        table = packer.embedding(self._tied(f"{module}.embed_tokens"), self._table_shape)
        scale = self._width**0.5 if config.get("scale_embedding") else 1.0
        positions = config["max_position_embeddings"] + _BART_FIRST_POSITION
        stored = packer.keep(f"{module}.embed_positions.weight", (positions, self._width))
        by_position = stored[_BART_FIRST_POSITION:]
        embedding_norm = self._norm(f"{module}.layernorm_embedding")
        norm_first = config["model_type"] == "mbart"
        heads, depth = config[f"{name}_attention_heads"], config[f"{name}_layers"]
        return Stack(
            embed=lambda tokens, places: embedding_norm(
                table[tokens] * scale + by_position[places]
            ),
            layers=[self._layer(f"{module}.layers.{i}", name) for i in range(depth)],
            final_norm=self._norm(f"{module}.layer_norm") if norm_first else lambda rows: rows,
            norm_first=norm_first,
            heads=heads,
            head_size=self._width // heads,
            scale=(self._width // heads) ** -0.5,
            position_bias=None,
        )

    def logits(self) -> Transform:
        return self._packer.head(self._tied("lm_head"), self._table_shape, "final_logits_bias")

    def _tied(self, module: str) -> list[str]:
        others = "model.shared", *(f"model.{each}.embed_tokens" for each in _STACKS), "lm_head"
        tied = self._config.get("tie_word_embeddings", True)
        return [f"{each}.weight" for each in (module, *(others if tied else ()))]

    def _layer(self, block: str, stack: str) -> Layer:
        shape = self._config[f"{stack}_ffn_dim"], self._width
        up = self._packer.linear([f"{block}.fc1"], shape, True, self.activation)
        down = self._packer.linear([f"{block}.fc2"], shape[::-1], True)
        cross = None
        if stack == "decoder":
            other = f"{block}.encoder_attn"
            cross = CrossAttention(
                norm=self._norm(f"{other}_layer_norm"),
                query=self._projections(other, "q"),
                key_value=self._projections(other, "k", "v"),
                output=self._projections(other, "out"),
            )
        return Layer(
            attention_norm=self._norm(f"{block}.self_attn_layer_norm"),
            query_key_value=self._projections(f"{block}.self_attn", "q", "k", "v"),
            attention_output=self._projections(f"{block}.self_attn", "out"),
            feed_forward_norm=self._norm(f"{block}.final_layer_norm"),
            feed_forward=lambda rows: down(up(rows)),
            cross=cross,
        )

    def _projections(self, attention: str, *parts: str) -> Linear:
        modules = [f"{attention}.{each}_proj" for each in parts]
        return self._packer.linear(modules, (self._width, self._width), True)

    def _norm(self, module: str) -> Transform:
        shape = (self._width,)
        weight, bias = (self._packer.keep(f"{module}.{each}", shape) for each in ("weight", "bias"))
        return lambda rows: F.layer_norm(rows, shape, weight, bias)


_FAMILIES: dict[str, type[_T5 | _Bart]] = {"t5": _T5, "mt5": _T5, "bart": _Bart, "mbart": _Bart}
