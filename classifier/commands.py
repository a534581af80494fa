"""`motiondet train` and `motiondet crops`."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from motiondet.commands.options import (
    DeviceOption,
    DroneClassOption,
    PresetOption,
    TruthOffsetOption,
    parse_classes,
)
from motiondet.errors import InputError, UsageError
from motiondet.terminal import log

EVERY_FRAMES = 4
DataArgument = Annotated[
    list[Path],
    typer.Argument(metavar="DATA...", help="Videos with their label files, folders of them, or crop sets."),
]
EveryOption = Annotated[int, typer.Option(min=1, metavar="N", help="Cut crops from every N-th frame.")]


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def crops(
    data: DataArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="The crop set to write, a .npz file.")],
    preset: PresetOption = "default",
    every: EveryOption = EVERY_FRAMES,
    truth_offset: TruthOffsetOption = 0,
    drone_class: DroneClassOption = None,
) -> None:
    """Cut training crops from labelled videos, to train on later or elsewhere."""
    from classifier.crop_set import CROP_SET, CROP_SET_SUFFIX, save_crop_set
    from classifier.sources import gather_crops
    from motiondet.archive import require_replaceable
    from motiondet.presets import preset_named

    if output.suffix.lower() != CROP_SET_SUFFIX:
        raise UsageError(f"a crop set's name ends in {CROP_SET_SUFFIX}, and {output} does not")
    require_replaceable(output, CROP_SET)
    crop_set = gather_crops(data, preset_named(preset), every, truth_offset, parse_classes(drone_class))
    save_crop_set(crop_set, output)
    print(f"{output}: {_listed(crop_set.counts())}")


def train(
    data: DataArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    preset: PresetOption = "default",
    epochs: Annotated[
        int | None, typer.Option(min=1, help="Passes over the crops, if not the preset's.")
    ] = None,
    device: DeviceOption = "auto",
    every: EveryOption = EVERY_FRAMES,
    truth_offset: TruthOffsetOption = 0,
    drone_class: DroneClassOption = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="For the first weights and each draw.")] = 0,
) -> None:
    """Train a classifier from labelled videos. After a stop, the same command carries on."""
    if missing := [name for name in ("torch", "onnx", "onnxscript") if find_spec(name) is None]:
        raise UsageError(f'training needs {", ".join(missing)}: run pip install ".[train]" in the checkout')
    from classifier.export import export_model
    from classifier.recipes import RECIPES
    from classifier.sources import gather_crops
    from classifier.training import train_network
    from motiondet.archive import require_replaceable
    from motiondet.classify.devices import resolve_device
    from motiondet.classify.model_file import MODEL, save_model
    from motiondet.detections import DRONE
    from motiondet.presets import preset_named

    require_replaceable(output, MODEL)
    trained_on = resolve_device(device)
    crop_set = gather_crops(data, preset_named(preset), every, truth_offset, parse_classes(drone_class))
    counts = crop_set.counts()
    if not 0 < counts[DRONE] < len(crop_set.crops):
        cause = f"training needs moving drones and other moving things, and the crops are {_listed(counts)}"
        raise InputError(", ".join(map(str, data[:3])), cause)
    log(f"training on {trained_on} with {_listed(counts)} crops")
    recipe = replace(RECIPES[preset], epochs=epochs or RECIPES[preset].epochs)
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    network = train_network(crop_set, recipe, device=trained_on, seed=seed, checkpoint=checkpoint)
    record = {"preset": preset, "epochs": recipe.epochs, "seed": seed, "device": trained_on, "crops": counts}
    save_model(export_model(network, recipe.architecture, record), output)
    checkpoint.unlink()
    print(f"{output}: trained for {recipe.epochs} epochs on {_listed(counts)} crops")
