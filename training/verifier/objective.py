"""What the verifier learns from at each step, and the files that it ends as."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional as F

from explorer.checking.statements.bundle import WORD_HEAD_FILE, Calibration, read_description
from explorer.checking.statements.network import doubt_logit, entailment_label
from explorer.checking.statements.tokens import MOST_TOKENS
from explorer.errors import ModelError
from explorer.models.hub import ModelFolder
from explorer.models.pretrained import opening
from training.loop.batching import BatchPlan, examples_at, padded
from training.loop.loop import Batch, forward
from training.loop.lora import load_saved_adapter, save_adapter, with_lora
from training.recipe import VerifierRecipe
from training.verifier.calibration import area_under_curve, fit_calibration
from training.verifier.description import finish, starting_folder
from training.verifier.examples import IGNORED

# Labels are model-written or made by rule, and a few in a hundred are wrong.
_LABEL_NOISE = 0.02
_WORD_WEIGHT = 2.0


class VerifierLoss(torch.nn.Module):
    """The base's own entailment classifier, and a new head that doubts single tokens."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.word_head = torch.nn.Linear(model.config.hidden_size, 1)
        torch.nn.init.zeros_(self.word_head.weight)
        torch.nn.init.constant_(self.word_head.bias, -2.5)  # About one word in twelve is wrong.
        self._entailment = entailment_label(model.config.id2label)

    def scores(self, input_ids: Tensor, attention_mask: Tensor, **_: Any) -> tuple[Tensor, Tensor]:
        """The log-odds of an error: [statements], and [statements, tokens]."""
        output = self.model(input_ids, attention_mask=attention_mask, output_hidden_states=True)
        words = self.word_head(output.hidden_states[-1]).squeeze(-1)
        return doubt_logit(output.logits.float(), self._entailment), words.float()

    def forward(
        self, faulty: Tensor, wrong: Tensor, step_examples: int, **read: Tensor
    ) -> tuple[Tensor, Tensor]:
        statements, words = self.scores(**read)
        soft = faulty * (1 - 2 * _LABEL_NOISE) + _LABEL_NOISE
        loss = F.binary_cross_entropy_with_logits(statements, soft, reduction="sum") / 2
        # Whatever their level, the faulty one of two must score higher.
        gap, order = (each[1::2] - each[::2] for each in (statements, faulty))
        loss = loss + (F.softplus(-gap * order) * order.abs()).sum() / 2
        counted = (wrong != IGNORED).float()
        by_token = F.binary_cross_entropy_with_logits(
            words, wrong.clamp(min=0).float(), counted, reduction="none"
        )
        loss = loss + _WORD_WEIGHT * (by_token.sum(1) / counted.sum(1).clamp(min=1)).sum() / 2
        return loss / step_examples, loss / step_examples


class VerifierObjective:
    def __init__(
        self,
        recipe: VerifierRecipe,
        base: ModelFolder,
        examples: tuple[pa.Table, pa.Table],
        folder: Path,
        device: torch.device,
    ) -> None:
        """`examples` are those for training and for validation."""
        self._recipe, self._folder, self._device = recipe, folder, device
        self._training, self._validation = examples
        self._plan = BatchPlan(self._training["length"].to_numpy(), recipe)
        self.steps = recipe.steps_for(len(self._training))
        torch.manual_seed(recipe.seed)
        model = _open_base(base, recipe)
        lowest = set(model.deberta.encoder.layer[: recipe.frozen_layers].modules())
        frozen = [
            name
            for name, each in model.named_modules()
            if each in lowest and isinstance(each, torch.nn.Linear)
        ]
        self._loss = VerifierLoss(with_lora(model, recipe, device, frozen))
        if recipe.start_from:
            start = starting_folder(recipe)
            stored = VerifierRecipe(**read_description(start).recipe)
            load_saved_adapter(self._loss.model, stored, start)
            self._loss.word_head.load_state_dict(load_file(start / WORD_HEAD_FILE))
        self.module: torch.nn.Module = self._loss

    def batch(self, number: int) -> Batch:
        step_examples = sum(len(self._plan.rows(each)) for each in self._plan.step_of(number))
        return _collate(self._training, self._plan.rows(number)) | {"step_examples": step_examples}

    def is_checkpoint(self, step: int) -> bool:
        return step == self.steps

    @torch.no_grad()
    def record(self, step: int, metrics: dict[str, float]) -> None:
        save_adapter(self._loss.model, self._recipe, self._recipe.base_model, self._folder)
        save_file(self._loss.word_head.state_dict(), self._folder / WORD_HEAD_FILE)
        load_saved_adapter(self._loss.model, self._recipe, self._folder)
        rows, size = np.arange(len(self._validation)), self._recipe.batch_size
        scores, labels = [], []
        for chosen in np.split(rows, range(size, len(rows), size)):
            batch = _collate(self._validation, chosen)
            scores.append(forward(self._loss.scores, batch, self._recipe, self._device)[0].cpu())
            labels.append(batch["faulty"])
        score, faulty = torch.cat(scores), torch.cat(labels)
        metrics = metrics | {
            "steps": step,
            "examples": len(self._training),
            "validation_pairs": len(rows),
            "validation_auc": area_under_curve(score[faulty == 1], score[faulty == 0]),
        }
        finish(self._folder, Calibration(*fit_calibration(score, faulty)), metrics)


def _open_base(base: ModelFolder, recipe: VerifierRecipe) -> Any:
    from transformers import AutoModelForSequenceClassification

    with opening(recipe.base_model):
        model, found = AutoModelForSequenceClassification.from_pretrained(
            base.path,
            dtype=torch.float32,
            hidden_dropout_prob=recipe.dropout,
            attention_probs_dropout_prob=0.0,
            output_loading_info=True,
        )
    if found["missing_keys"]:
        raise ModelError(f"{recipe.base_model} is no entailment model: it lacks a classifier.")
    return model


def _collate(table: pa.Table, rows: np.ndarray) -> Batch:
    statements = [each[side] for each in examples_at(table, rows) for side in ("first", "second")]
    tokens = [each["tokens"] for each in statements]
    wrong = [
        [IGNORED] * (len(each["tokens"]) - len(each["wrong"]) - 1) + each["wrong"] + [IGNORED]
        for each in statements
    ]
    return {
        "input_ids": padded(tokens, 0, MOST_TOKENS),
        "attention_mask": padded([[1] * len(each) for each in tokens], 0, MOST_TOKENS),
        "wrong": padded(wrong, IGNORED, MOST_TOKENS),
        "faulty": torch.tensor([float(each["faulty"]) for each in statements]),
    }
