"""Read a LoRA adapter that peft saved, or refuse it by the setting that we do not implement."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor

from explorer.errors import ModelError
from explorer.models.hub import ADAPTER_CONFIG_FILE, ADAPTER_FILE, naming_errors, read_json

# Settings that are applied here, that only chose which modules got factors, or that matter only
# in training. peft goes by a module's own layout whatever `fan_in_fan_out` says, and so do we.
_ANY_VALUE = {
    *("r", "lora_alpha", "use_rslora", "fan_in_fan_out"),
    *("target_modules", "exclude_modules", "layers_to_transform", "layers_pattern"),
    *("base_model_name_or_path", "revision", "auto_mapping", "task_type", "peft_version"),
    *("inference_mode", "lora_dropout", "eva_config", "megatron_core", "qalora_group_size"),
}
# Other initialisations, such as pissa and olora, also change the base model's weights.
_CHOICES = {
    "peft_type": ("LORA",),
    "bias": ("none",),
    "init_lora_weights": (True, False, "gaussian", "orthogonal", "eva"),
}
_DOWN, _UP = ".lora_A.weight", ".lora_B.weight"


class LoraFactors(NamedTuple):
    """`up @ down` is what an adapter adds to one weight of shape [outputs, inputs]."""

    up: Tensor
    down: Tensor

    def added_to(self, weight: Tensor) -> Tensor:
        """A new tensor in fp32; `weight` is left as it is."""
        return torch.addmm(weight.float(), *(each.to(weight.device) for each in self))


def read_lora(folder: Path, name: str) -> dict[str, LoraFactors]:
    """The factors by the name of the weight that they change, such as `lm_head.weight`."""
    with naming_errors(name):
        config = read_json(folder / ADAPTER_CONFIG_FILE)
        for setting, value in config.items():
            if not _is_implemented(setting, value):
                raise _refusal(name, f"{setting}={value!r}")
        tensors = load_file(folder / ADAPTER_FILE)
        for key in tensors:
            if not key.endswith((_DOWN, _UP)):
                raise _refusal(name, f"the weight {key}")
        scale = config["lora_alpha"] / config["r"] ** (0.5 if config.get("use_rslora") else 1)
        modules = dict.fromkeys(key.removesuffix(_DOWN).removesuffix(_UP) for key in tensors)
        return {
            f"{module.removeprefix('base_model.model.')}.weight": LoraFactors(
                tensors[module + _UP].float() * scale, tensors[module + _DOWN].float()
            )
            for module in modules
        }


@torch.no_grad()
def merge_into(model: torch.nn.Module, adapter: Mapping[str, LoraFactors]) -> list[str]:
    """Add an adapter to transformers' model. Returns any weights that the model lacks."""
    modules: dict[str, Any] = {f"{name}.weight": each for name, each in model.named_modules()}
    if foreign := [name for name in adapter if name not in modules]:
        return foreign
    for name, factors in adapter.items():
        module, weight = modules[name], modules[name].weight
        if isinstance(module, torch.nn.Linear):
            merged = factors.added_to(weight)
        else:  # GPT-2's layers store their weights transposed.
            merged = factors.added_to(weight.T).T.contiguous()
        # A new parameter, as a table that is tied to this one is not adapted.
        module.weight = torch.nn.Parameter(merged.to(weight.dtype))
    return []


def _is_implemented(setting: str, value: Any) -> bool:
    """A setting that we do not know, such as one from a later peft, has to be switched off."""
    if setting in _CHOICES:
        return value in _CHOICES[setting]
    return setting in _ANY_VALUE or not value


def _refusal(name: str, cause: str) -> ModelError:
    return ModelError(
        f"{name} is not a plain LoRA adapter, as it has {cause}; "
        "merge it into its model with peft first."
    )
