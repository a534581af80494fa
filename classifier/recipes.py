"""How each preset's network is trained."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import cos, pi

import torch

from classifier.augmentation import Augmentation, augment_motion
from classifier.optimizer import MuonWithAdamW
from motiondet.classify import architectures

MAX_CUDA_BATCH = 4096


@dataclass(frozen=True)
class TrainingRecipe:
    architecture: architectures.Architecture
    epochs: int
    batch: int
    optimizer: Callable[[Iterable[torch.nn.Parameter], float], torch.optim.Optimizer]
    rate: float
    rate_factor: Callable[[float, int], float]  # of the epochs done and the epochs in all
    augment: Augmentation
    label_smoothing: float = 0.0
    easy_share: float = 1.0  # of the crops that were easy when last seen, so many are in an epoch

    given_share: float = (
        0.25  # of an epoch at least; the given crops are repeated, so that portraits do not drown them
    )
    most_cuda_steps: int | None = None  # in an epoch; a GPU is idle with small batches

    def batch_for(self, crops: int, device: str) -> int:
        grown = crops // self.most_cuda_steps if self.most_cuda_steps and device == "cuda" else 0
        return min(max(self.batch, min(grown // self.batch * self.batch, MAX_CUDA_BATCH)), crops)

    def for_fine_tuning(self) -> "TrainingRecipe":
        return replace(self, epochs=20, rate=self.rate / 20, rate_factor=_warm_then_cosine, easy_share=1)


def _warm_then_cosine(done: float, epochs: int) -> float:
    return min(0.05 + 20 * done / epochs, 1) * (1 + cos(pi * done / epochs)) / 2


RECIPES = {
    "default": TrainingRecipe(
        architectures.SLIM,
        epochs=32,
        batch=128,  # larger ones leave a CPU's cache
        optimizer=MuonWithAdamW,
        rate=6e-3,
        rate_factor=_warm_then_cosine,
        augment=augment_motion,
        label_smoothing=0.01,  # some birds are unlabelled
        easy_share=0.3,
        most_cuda_steps=100,
    ),
    "paper": TrainingRecipe(
        architectures.PAPER,
        epochs=150,
        batch=88,
        optimizer=lambda weights, rate: torch.optim.SGD(weights, rate, momentum=0.9, weight_decay=0.001),
        rate=0.05,
        rate_factor=lambda done, epochs: 0.1 ** (3 * done // epochs),  # every 50 of its 150
        augment=lambda crops, fits: (crops, fits),
    ),
}
