"""How each preset's network is trained."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import cos, pi

import torch

from classifier.augmentation import augment_motion
from motiondet.classify import architectures


@dataclass(frozen=True)
class TrainingRecipe:
    architecture: architectures.Architecture
    epochs: int
    batch: int
    optimizer: Callable[[Iterable[torch.nn.Parameter]], torch.optim.Optimizer]
    rate_factor: Callable[[float, int], float]  # of the epochs done and the epochs in all
    augment: Callable[[torch.Tensor], torch.Tensor]
    label_smoothing: float = 0.0


def _warm_then_cosine(done: float, epochs: int) -> float:
    return min(0.05 + 20 * done / epochs, 1) * (1 + cos(pi * done / epochs)) / 2


RECIPES = {
    "default": TrainingRecipe(
        architectures.SLIM,
        epochs=40,
        batch=128,  # larger ones leave a CPU's cache
        optimizer=lambda weights: torch.optim.AdamW(weights, lr=3e-3, weight_decay=0.05),
        rate_factor=_warm_then_cosine,
        augment=augment_motion,
        label_smoothing=0.01,  # some birds are unlabelled
    ),
    "paper": TrainingRecipe(
        architectures.PAPER,
        epochs=150,
        batch=88,
        optimizer=lambda weights: torch.optim.SGD(weights, lr=0.05, momentum=0.9, weight_decay=0.001),
        rate_factor=lambda done, _: 0.1 ** (done // 50),
        augment=lambda crops: crops,
    ),
}
