"""From gathered crops to a finished model: train, export, validate."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from classifier.classes import classes_for
from classifier.crop_set import CropSet
from classifier.export import onnx_graph
from classifier.portraits import portrait_crops
from classifier.recipes import RECIPES
from classifier.rehearsal import rehearsal_crops
from classifier.sources import Material
from classifier.training import Lesson, Trainer
from classifier.validation import best_threshold, confusion, f1_by_threshold
from motiondet.classify.crops import MOTION_RECIPE
from motiondet.classify.model_file import Model
from motiondet.presets import Preset
from motiondet.terminal import log

USUAL_THRESHOLD = 0.5  # more likely than all other classes together
MIN_PORTRAITS = 2500


def make_model(
    crop_set: CropSet,
    validation: Material,
    preset: Preset,
    *,
    start: Model | None,
    epochs: int | None,
    portraits: int,
    seed: int,
    device: str,
    checkpoint: Path,
) -> Model:
    recipe = RECIPES[preset.name].for_fine_tuning() if start else RECIPES[preset.name]
    recipe = replace(recipe, epochs=epochs or recipe.epochs)
    if start:
        recipe = replace(recipe, architecture=start.architecture)
        if not portraits and not crop_set.is_drone.any() and crop_set.recipe == MOTION_RECIPE:
            # Without them, it learns that nothing over this scenery is a drone.
            portraits = max(len(crop_set), MIN_PORTRAITS)
    elif not portraits and np.isnan(crop_set.fits[crop_set.is_drone]).all():
        # An untaught head would spoil every box.
        recipe = replace(recipe, architecture=recipe.architecture._replace(box_head=False))
    drawn = portrait_crops(crop_set, portraits, seed) if portraits else None
    classes = classes_for(
        {*crop_set.counts(), *(drawn.counts() if drawn and not start else ())}, crop_set.drone_classes, start
    )
    log(f"{'fine-tuning' if start else 'training'} on {device} with {crop_set} crops")
    log(f"validating on {validation.crop_set} crops")
    log(f"classes: {', '.join(classes.names)}; counted as drones: {', '.join(classes.drones)}")
    rehearsal = rehearsal_crops(preset, len(crop_set)) if start else None
    lesson = Lesson(crop_set, validation.crop_set, classes, recipe, seed, start, rehearsal, drawn)
    network, history = Trainer(lesson, device).train(checkpoint)
    model = Model(
        architecture=recipe.architecture,
        recipe=crop_set.recipe,
        classes=classes.names,
        drone_classes=classes.drones,
        threshold=start.threshold if start else USUAL_THRESHOLD,
        weights={name: tensor.numpy() for name, tensor in network.state_dict().items()},
        graph=onnx_graph(network),
        training={},
    )
    f1s = f1_by_threshold(model, preset, validation)
    record: dict[str, Any] = {"preset": preset.name, "fine_tuned": bool(start), "seed": seed}
    record |= {"device": device, "crops": crop_set.counts(), "history": history, "f1_by_threshold": f1s}
    record["portraits"] = portraits
    record["confusion"] = confusion(model, validation.crop_set)
    return replace(model, threshold=best_threshold(f1s, model.threshold), training=record)
