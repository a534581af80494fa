"""`motiondet train` and `motiondet crops`."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from motiondet.commands.options import (
    DeviceOption,
    DroneClassOption,
    PresetOption,
    TruthOffsetOption,
    parse_classes,
)
from motiondet.errors import InputError, UsageError
from motiondet.files import new_folder
from motiondet.terminal import counted, print_table

if TYPE_CHECKING:
    from motiondet.classify.model_file import Model

EVERY_FRAMES = 4
DataArgument = Annotated[
    list[Path] | None,
    typer.Argument(metavar="DATA...", help="Videos with their label files, folders of them, or crop sets."),
]
EveryOption = Annotated[int, typer.Option(min=1, metavar="N", help="Cut crops from every N-th frame.")]
DroneFreeOption = Annotated[
    list[Path] | None, typer.Option(metavar="PATH", help="Unlabelled videos with no drone; repeat for more.")
]
TightBoxesOption = Annotated[
    bool, typer.Option("--tight-boxes", help="Your boxes fit their objects, so the box head may learn them.")
]


def _require_data(data: list[Path] | None, drone_free: list[Path] | None) -> None:
    if not data and not drone_free:
        raise UsageError("give labelled videos, crop sets or --drone-free videos")


def crops(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A new folder for pictures by class, or one .npz file.")
    ],
    data: DataArgument = None,
    drone_free: DroneFreeOption = None,
    preset: PresetOption = "default",
    every: EveryOption = EVERY_FRAMES,
    tight_boxes: TightBoxesOption = False,
    truth_offset: TruthOffsetOption = 0,
    drone_class: DroneClassOption = None,
) -> None:
    """Cut training crops from videos, to sort by eye, or to train on later or elsewhere."""
    from classifier.crop_folders import save_crop_folder
    from classifier.crop_set import CROP_SET, CROP_SET_SUFFIX, save_crop_set
    from classifier.sources import Mining, gather
    from motiondet.archive import require_replaceable
    from motiondet.presets import preset_named

    _require_data(data, drone_free)
    mining = Mining(preset_named(preset), every, truth_offset, parse_classes(drone_class), tight_boxes)
    if output.suffix.lower() == CROP_SET_SUFFIX:
        require_replaceable(output, CROP_SET)
        save_crop_set(crop_set := gather(data or [], drone_free or [], mining).crop_set, output)
    else:
        with new_folder(output) as scratch:
            save_crop_folder(crop_set := gather(data or [], drone_free or [], mining).crop_set, scratch)
    print(f"{output}: {crop_set} crops")


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    data: DataArgument = None,
    drone_free: DroneFreeOption = None,
    val: Annotated[
        list[Path] | None, typer.Option(metavar="DATA", help="Else a fifth of the recordings is held out.")
    ] = None,
    start_from: Annotated[
        Path | None, typer.Option("--from", metavar="MODEL", help="Fine-tune this, not the shipped model.")
    ] = None,
    scratch: Annotated[bool, typer.Option("--scratch", help="Start from random weights.")] = False,
    preset: PresetOption = "default",
    epochs: Annotated[int | None, typer.Option(min=1, help="Passes over the crops.")] = None,
    portraits: Annotated[
        int, typer.Option(min=0, max=5_000_000, metavar="N", help="Add N simulated crops over your scenery.")
    ] = 0,
    device: DeviceOption = "auto",
    every: EveryOption = EVERY_FRAMES,
    tight_boxes: TightBoxesOption = False,
    truth_offset: TruthOffsetOption = 0,
    drone_class: DroneClassOption = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="For the first weights and each draw.")] = 0,
) -> None:
    """Fine-tune a classifier on your videos, or train anew. After a stop, the same command carries on."""
    if missing := [name for name in ("torch", "onnx", "onnxscript") if find_spec(name) is None]:
        raise UsageError(f'training needs {", ".join(missing)}: run pip install ".[train]" in the checkout')
    from classifier.curves import draw_training
    from classifier.making import make_model
    from classifier.sources import Mining, gather
    from classifier.validation import hold_out
    from motiondet.archive import require_replaceable
    from motiondet.classify.crops import MOTION_RECIPE
    from motiondet.classify.devices import resolve_device
    from motiondet.classify.model_file import MODEL, save_model
    from motiondet.presets import preset_named

    _require_data(data, drone_free)
    if portraits and preset_named(preset).recipe != MOTION_RECIPE:
        raise UsageError(f"portraits are motion crops, which the preset {preset} does not read")
    require_replaceable(output, MODEL)
    used, start = resolve_device(device), _starting_model(start_from, scratch, preset)
    drone_classes = (*parse_classes(drone_class), *(start.drone_classes if start else ()))
    mining = Mining(preset_named(preset), every, truth_offset, drone_classes, tight_boxes)
    material = gather(data or [], drone_free or [], mining)
    crop_set, validation = (material.crop_set, gather(val, [], mining)) if val else hold_out(material)
    named = (data or drone_free or [])[0]
    if val and (both := set(crop_set.recordings.tolist()) & set(validation.crop_set.recordings.tolist())):
        raise InputError(val[0], f"the recording {min(both)} is both training and validation data")
    if not len(crop_set):
        raise InputError(named, "nothing moves in it, so there is nothing to learn")
    if not start and not 0 < crop_set.is_drone.sum() < len(crop_set):
        raise InputError(named, f"a new model needs drones and other moving things; the crops are {crop_set}")
    checkpoint, curves = (output.with_name(f"{output.name}.{suffix}") for suffix in ("checkpoint", "png"))
    model = make_model(
        crop_set,
        validation,
        mining.preset,
        start=start,
        epochs=epochs,
        portraits=portraits,
        seed=seed,
        device=used,
        checkpoint=checkpoint,
    )
    save_model(model, output)
    draw_training(model, curves)
    checkpoint.unlink()
    _tell(model, output, curves)


def _starting_model(path: Path | None, scratch: bool, preset: str) -> "Model | None":
    from motiondet.classify.model_file import SHIPPED_MODEL, load_model
    from motiondet.presets import DEFAULT, preset_named, require_fit

    if path and scratch:
        raise UsageError("give --from or --scratch, not both")
    if scratch or (path is None and preset != DEFAULT.name):
        return None
    model = load_model(path or SHIPPED_MODEL)
    require_fit(path or SHIPPED_MODEL, model.recipe, preset_named(preset))
    return model


def _tell(model: "Model", output: Path, curves: Path) -> None:
    record = model.training
    if rows := [[name, *row.values()] for name, row in record["confusion"].items()]:
        print_table("Validation crops: a row for each true class", ["", *model.classes], rows)
    f1 = record["f1_by_threshold"].get(model.threshold)
    result = "no drone to validate on" if f1 is None else f"validation F1 {f1:.3f}"
    epochs = counted(len(record["history"]), "epoch")
    print(f"{output}: {epochs}, threshold {model.threshold}, {result}; curves in {curves}")
