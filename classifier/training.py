"""From a crop set to a trained network."""

import hashlib
import time
from pathlib import Path

import torch
from torch.nn import functional

from classifier.crop_set import CLASSES, CropSet
from classifier.recipes import TrainingRecipe
from motiondet.classify.network import MobileNetV2
from motiondet.cores import usable_cores
from motiondet.files import replacing
from motiondet.terminal import log, with_progress


def train_network(
    crop_set: CropSet, recipe: TrainingRecipe, *, device: str, seed: int, checkpoint: Path
) -> MobileNetV2:
    """Train from scratch, saving to `checkpoint` after each epoch and carrying on from it if it fits."""
    torch.set_num_threads(usable_cores())
    torch.manual_seed(seed)
    network = MobileNetV2(recipe.architecture, crop_set.recipe, len(CLASSES))
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizer = recipe.optimizer(network.parameters())
    job = f"{_digest(crop_set)} {recipe.architecture} {recipe.epochs} {seed}"
    first_epoch = 0
    if checkpoint.exists() and (saved := torch.load(checkpoint, device, weights_only=True))["job"] == job:
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        first_epoch = saved["epochs"]
        log(f"carrying on after epoch {first_epoch}")

    crops, targets = (torch.from_numpy(array).to(device) for array in (crop_set.crops, crop_set.targets))
    for epoch in range(first_epoch, recipe.epochs):
        started = time.perf_counter()
        torch.manual_seed(seed * 100_003 + epoch)  # so that a resumed run draws what an unbroken one would
        loss, accuracy = _train_epoch(network, optimizer, recipe, crops, targets, epoch)
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        with replacing(checkpoint) as scratch:
            torch.save({"job": job, "epochs": epoch + 1, **state}, scratch)
        speed = f"{len(crops) / (time.perf_counter() - started):,.0f} crops/s"
        log(f"epoch {epoch + 1}/{recipe.epochs}: loss {loss:.3f}, accuracy {accuracy:.3f}, {speed}")
    return network.to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]


def _digest(crop_set: CropSet) -> str:
    digest = hashlib.sha256(crop_set.crops.data)
    digest.update(crop_set.targets.data)
    return digest.hexdigest()


def _train_epoch(
    network: MobileNetV2,
    optimizer: torch.optim.Optimizer,
    recipe: TrainingRecipe,
    crops: torch.Tensor,
    targets: torch.Tensor,
    epoch: int,
) -> tuple[float, float]:
    """The mean loss and the accuracy on the augmented crops."""
    # Batches of even size, since a last one of a few crops would upset batch normalization.
    batches = torch.randperm(len(crops), device=crops.device).tensor_split(-(-len(crops) // recipe.batch))
    totals = torch.zeros(2, device=crops.device)
    for step, rows in enumerate(with_progress(batches, f"Epoch {epoch + 1}", len(batches))):
        for group in optimizer.param_groups:
            done = epoch + step / len(batches)
            group["lr"] = optimizer.defaults["lr"] * recipe.rate_factor(done, recipe.epochs)
        logits = network(recipe.augment(crops[rows]))
        loss = functional.cross_entropy(logits, targets[rows], label_smoothing=recipe.label_smoothing)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        totals += torch.stack([loss.detach() * len(rows), (logits.argmax(1) == targets[rows]).sum()])
    mean_loss, accuracy = (totals / len(crops)).tolist()
    return mean_loss, accuracy
