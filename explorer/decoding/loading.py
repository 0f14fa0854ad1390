"""From a model's files to a summariser. T5 and BART models need nothing of transformers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import torch

from explorer.decoding.cost import Size
from explorer.decoding.inferring import infer_preset, longest_summary
from explorer.decoding.local import LocalSummarizer
from explorer.decoding.networks.families import pack
from explorer.decoding.networks.layers import Transformer
from explorer.decoding.networks.network import Network
from explorer.decoding.networks.packed import PackedNetwork
from explorer.decoding.networks.packing import Packer
from explorer.decoding.networks.plain import PlainNetwork, PromptedNetwork
from explorer.decoding.options import LoadOptions
from explorer.decoding.presets import PRESETS, Preset
from explorer.decoding.results import Identity
from explorer.decoding.rules import GENERATION_SETTINGS, listed, rules_of
from explorer.decoding.vocabulary import Vocabulary
from explorer.errors import ModelError
from explorer.models.adapters import LoraFactors, merge_into
from explorer.models.hub import Progress, locate, naming_errors, read_json
from explorer.models.kernels import Backend, choose_backend
from explorer.models.pretrained import open_model
from explorer.models.tokenizer_files import read_tokenizer
from explorer.models.transplant import transplant
from explorer.models.weights import StoredWeights

# The token ids that transformers assumes where a config without a generation config has none.
_USUAL_IDS = {
    "t5": {"eos_token_id": 1},
    "mt5": {"eos_token_id": 1, "decoder_start_token_id": 0},
    "bart": {"eos_token_id": 2, "bos_token_id": 0, "decoder_start_token_id": 2},
    "mbart": {"eos_token_id": 2, "bos_token_id": 0},
}


@dataclass(frozen=True)
class ModelFiles:
    """A whole model, and what a run's checkpoint changes in it."""

    folder: Path
    name: str  # for messages
    tokenizer: Any
    preset: Preset | None  # None infers it from the files
    rows: Sequence[int] | None = None  # for a transplanted vocabulary: each piece's stored row
    adapter: Mapping[str, LoraFactors] = field(default_factory=dict)
    tables: dict[str, Any] = field(default_factory=dict)  # packed once for all adapters
    weights: Mapping[str, torch.Tensor] | None = None  # the folder's, where they are loaded already


class _Opened(NamedTuple):
    model: Any  # our packed `Transformer`, or transformers' own model
    config: dict[str, Any]
    generation: dict[str, Any]
    backend: Backend


def load_model(name: str, options: LoadOptions, progress: Progress) -> LocalSummarizer:
    """A hub id or a model's folder."""
    folder = locate(name, progress)
    backend = choose_backend(options.precision, options.device)
    progress(f"Loading {name}", None)
    files = ModelFiles(folder.path, name, read_tokenizer(folder.path, name), PRESETS.get(name))
    return build_summarizer(files, Identity(name, folder.revision), options, backend)


def build_summarizer(
    files: ModelFiles, identity: Identity, options: LoadOptions, backend: Backend
) -> LocalSummarizer:
    with naming_errors(files.name):
        opened = _packed(files, backend, options.one_article) or _plain(files, backend)
        model, config, generation, backend = opened
        tokenizer, prompted = files.tokenizer, not config["is_encoder_decoder"]
        preset = options.applied_to(files.preset or infer_preset(config, generation, tokenizer))
        vocabulary = Vocabulary(tokenizer, preset.language if preset.respell else None)
        if prompted:
            ends = [*listed(generation.get("eos_token_id")), tokenizer.eos_token_id]
            # The prompt stands in for a start token, so any harmless one will do.
            start = vocabulary.tokens(":")[-1]
            generation |= {"decoder_start_token_id": start, "eos_token_id": ends}
            generation["forced_bos_token_id"] = None  # `generate` forces none after a prompt.
        rules = rules_of(generation, identity.model)
    network: Network
    if isinstance(model, Transformer):
        network = PackedNetwork(model, backend, preset.window, preset.top_states or preset.window)
    else:
        network = (PromptedNetwork if prompted else PlainNetwork)(model)
    return LocalSummarizer(
        network=network,
        vocabulary=vocabulary,
        rules=rules,
        preset=preset,
        identity=identity,
        backend=backend,
        loaded=replace(options, precision=backend.precision),
        size=Size.of(config),
        longest_summary=longest_summary(config, preset),
        prompted=prompted,
        notes=(backend.note,) if backend.note else (),
    )


def _packed(files: ModelFiles, backend: Backend, one_article: bool) -> _Opened | None:
    config = read_json(files.folder / "config.json")
    if config.get("model_type") not in _USUAL_IDS:
        return None
    weights, defers = files.weights or StoredWeights(files.folder), one_article and backend.packs
    packer = Packer(weights, backend, files.adapter, files.rows, files.tables, defers=defers)
    with torch.inference_mode():
        model = pack(config, packer)
    if model is None:
        return None
    own = files.folder / "generation_config.json"
    if own.is_file():
        generation = read_json(own)
    else:  # Older models keep these settings in their config.
        generation = _USUAL_IDS[config["model_type"]] | {
            name: value for name, value in config.items() if name in GENERATION_SETTINGS
        }
    pieces = len(files.rows) if files.rows else config["vocab_size"]
    config |= {"is_encoder_decoder": True, "vocab_size": pieces}
    return _Opened(model, config, generation, backend)


def _plain(files: ModelFiles, backend: Backend) -> _Opened:
    """Through transformers, which has no int8. The weights load once, in their final format."""
    backend = replace(backend, precision="bf16" if backend.precision == "bf16" else "fp32")
    model = open_model(files.folder, files.name, backend.dtype)
    if files.rows:
        transplant(model, files.rows)
    if foreign := merge_into(model, files.adapter):
        raise ModelError(f"{files.name} has no weight {foreign[0]}, which its adapter changes.")
    config, generation = model.config.to_dict(), model.generation_config.to_dict()
    config["is_encoder_decoder"] = model.config.is_encoder_decoder
    return _Opened(model.to(backend.device), config, generation, backend)
