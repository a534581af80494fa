"""From a crop set to a trained network."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from classifier.classes import Classes
from classifier.crop_set import CropSet, joined
from classifier.losses import box_loss, class_targets
from classifier.recipes import TrainingRecipe
from motiondet.classify.model_file import Model
from motiondet.classify.network import MobileNetV2, network_of
from motiondet.cores import usable_cores
from motiondet.files import replacing
from motiondet.terminal import log, with_progress

EASY_PROBABILITY = 0.93  # of the right answer
SEEDING_CROPS = 256
OLD_WEIGHTS_SHARE = 0.5  # in a fine-tuned model

Epoch = dict[str, float]  # loss and accuracy, on the training and the validation crops


@dataclass(frozen=True)
class Lesson:
    crop_set: CropSet
    validation: CropSet
    classes: Classes
    recipe: TrainingRecipe
    seed: int
    start: Model | None = None
    rehearsal: CropSet | None = None  # crops on which the answers of `start` are the right ones
    portraits: CropSet | None = None


class Trainer:
    def __init__(self, lesson: Lesson, device: str) -> None:
        torch.set_num_threads(usable_cores())
        torch.manual_seed(lesson.seed)
        self._lesson, self._device = lesson, device
        self._network = self._placed(_first_network(lesson))
        self._teacher = lesson.start and self._placed(network_of(lesson.start)).requires_grad_(False).eval()
        self._optimizer = lesson.recipe.optimizer(self._network.parameters(), lesson.recipe.rate)
        every = joined([lesson.crop_set, *filter(None, [lesson.portraits, lesson.rehearsal])])
        self._crops, self._allowed, self._fits = self._tensors(every)
        self._easy = torch.zeros(len(every), dtype=torch.bool, device=device)
        self._first_rehearsed = len(every) - len(lesson.rehearsal or ())
        given, share = len(lesson.crop_set), lesson.recipe.given_share
        repeats = max(round(len(lesson.portraits or ()) * share / (1 - share) / given), 1)
        self._rows = torch.cat([torch.arange(given).repeat(repeats), torch.arange(given, len(every))]).to(
            device
        )
        self._batch = lesson.recipe.batch_for(len(self._rows), device)
        self._job = _digest(lesson, every)

    def train(self, checkpoint: Path) -> tuple[MobileNetV2, list[Epoch]]:
        """Save to `checkpoint` after each epoch, and carry on from it if it is of this very job."""
        lesson, history = self._lesson, self._resume(checkpoint)
        for epoch in range(len(history), lesson.recipe.epochs):
            started = time.perf_counter()
            torch.manual_seed(lesson.seed * 100_003 + epoch)  # a resumed run draws what an unbroken one would
            history.append(self._train_epoch(epoch) | self._validate())
            state = {"network": self._network.state_dict(), "optimizer": self._optimizer.state_dict()}
            with replacing(checkpoint) as scratch:
                torch.save({"job": self._job, "history": history, "easy": self._easy, **state}, scratch)
            figures = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in history[-1].items())
            log(f"epoch {epoch + 1}/{lesson.recipe.epochs}: {figures}, {time.perf_counter() - started:.0f} s")
        network = self._network.to("cpu", memory_format=torch.contiguous_format)  # type: ignore[call-overload]
        if lesson.start:
            _draw_back(network, _first_network(lesson))
        return network.eval(), history

    def _placed(self, network: MobileNetV2) -> MobileNetV2:
        return network.to(self._device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def _tensors(self, crop_set: CropSet) -> list[torch.Tensor]:
        arrays = crop_set.crops, self._lesson.classes.allowed(crop_set.labels), crop_set.fits
        return [torch.from_numpy(array).to(self._device) for array in arrays]

    def _resume(self, checkpoint: Path) -> list[Epoch]:
        saved = torch.load(checkpoint, self._device, weights_only=True) if checkpoint.exists() else {}
        if saved.get("job") != self._job:
            return []
        self._network.load_state_dict(saved["network"])
        self._optimizer.load_state_dict(saved["optimizer"])
        self._easy = saved["easy"]
        log(f"carrying on after epoch {len(saved['history'])}")
        return saved["history"]

    def _train_epoch(self, epoch: int) -> Epoch:
        recipe = self._lesson.recipe
        self._network.train(not self._teacher)  # one site's statistics must not replace the model's
        order = self._rows[torch.randperm(len(self._rows), device=self._device)]
        rested = self._easy[order] & (torch.rand(len(order), device=self._device) >= recipe.easy_share)
        rested[: self._batch] = False
        order = order[~rested]
        # A small last batch would upset batch normalization, and cuDNN plans anew for each size.
        order = torch.cat([order, order[: -len(order) % self._batch]])
        batches = order.split(self._batch)
        right = []
        for step, rows in enumerate(with_progress(batches, f"Epoch {epoch + 1}", len(batches))):
            for group in self._optimizer.param_groups:
                group["lr"] = recipe.rate * recipe.rate_factor(epoch + step / len(batches), recipe.epochs)
            right.append(self._step(rows))
        self._easy[order] = torch.cat(right) > EASY_PROBABILITY
        return _figures(torch.cat(right), "")

    def _step(self, rows: torch.Tensor) -> torch.Tensor:
        """Learn from these crops, and give the probability of a right answer for each."""
        lesson, allowed = self._lesson, self._allowed[rows]
        crops, true_fits = lesson.recipe.augment(self._crops[rows], self._fits[rows])
        with torch.autocast("cuda", torch.bfloat16, enabled=self._device == "cuda"):
            answers = self._network(crops)
        logits, fits = answers.float().tensor_split([len(lesson.classes.names)], dim=1)
        targets = class_targets(logits, allowed)
        if self._teacher and (old := rows >= self._first_rehearsed).any():
            known = self._teacher.classifier.out_features
            targets[old] = 0
            targets[old, :known] = self._teacher(crops[old])[:, :known].softmax(dim=1)
        loss = functional.cross_entropy(logits, targets, label_smoothing=lesson.recipe.label_smoothing)
        self._optimizer.zero_grad()
        (loss + box_loss(fits, true_fits) if fits.numel() else loss).backward()
        self._optimizer.step()
        return _right_probabilities(logits.detach(), allowed)

    @torch.no_grad()
    def _validate(self) -> Epoch:
        crops, allowed, _ = self._tensors(self._lesson.validation)
        if not len(crops):
            return {}
        self._network.eval()
        answers = torch.cat([self._network(batch) for batch in crops.split(self._batch)])
        return _figures(_right_probabilities(answers[:, : allowed.shape[1]], allowed), "validation_")


def _first_network(lesson: Lesson) -> MobileNetV2:
    start = lesson.start
    network = MobileNetV2(lesson.recipe.architecture, lesson.crop_set.recipe, len(lesson.classes.names))
    if start:
        with torch.no_grad():
            for name, weights in network.state_dict().items():
                old = torch.from_numpy(start.weights[name])
                (weights[: len(old)] if old.ndim else weights).copy_(old)
            _seed_new_classes(network.eval(), lesson, len(start.classes))
    return network


def _seed_new_classes(network: MobileNetV2, lesson: Lesson, known: int) -> None:
    """Each starts as the class that its crops now get. From random weights it would never catch up."""
    for row, name in enumerate(lesson.classes.names[known:], start=known):
        crops = lesson.crop_set.crops[lesson.crop_set.labels == name]
        sample = torch.from_numpy(crops[:: -(-len(crops) // SEEDING_CROPS) or 1])
        nearest = network(sample)[:, :known].softmax(dim=1).sum(dim=0).argmax()
        for weights in network.classifier.parameters():
            weights[row] = weights[nearest]


@torch.no_grad()
def _draw_back(network: MobileNetV2, first: MobileNetV2) -> None:
    """Part of the way to the old weights keeps most of the gain, and undoes most of the forgetting."""
    for weights, old in zip(network.parameters(), first.parameters(), strict=True):
        weights.lerp_(old, OLD_WEIGHTS_SHARE)


def _right_probabilities(logits: torch.Tensor, allowed: torch.Tensor) -> torch.Tensor:
    return (logits.softmax(dim=1) * allowed).sum(dim=1)


def _figures(right: torch.Tensor, prefix: str) -> Epoch:
    loss, accuracy = -right.clamp(min=1e-9).log().mean(), (right > 0.5).float().mean()
    return {f"{prefix}loss": round(loss.item(), 4), f"{prefix}accuracy": round(accuracy.item(), 4)}


def _digest(lesson: Lesson, crop_set: CropSet) -> str:
    recipe = lesson.recipe
    digest = hashlib.sha256(repr((lesson.classes, recipe.architecture, recipe.epochs, lesson.seed)).encode())
    for array in (crop_set.crops, crop_set.labels, crop_set.fits):
        digest.update(np.ascontiguousarray(array).data)
    digest.update(lesson.start.graph if lesson.start else b"")
    return digest.hexdigest()
