"""`motiondet yolo-train`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from motiondet.commands.options import DeviceOption, DroneClassOption, TruthOffsetOption, parse_classes
from motiondet.cores import usable_cores
from motiondet.errors import InputError, MotiondetError, UsageError
from motiondet.files import replacing, require_file, write_json
from motiondet.terminal import counted, log

PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"
NEEDED = "import importlib.util as u, sys; sys.exit(not (u.find_spec('ultralytics') and u.find_spec('onnx')))"


def yolo_train(
    data: Annotated[
        list[Path], typer.Argument(metavar="DATA...", help="Videos with their labels, or folders of them.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.onnx", help="The new model.")],
    architecture: Annotated[
        str, typer.Option(metavar="NAME", help="yolov3, o-yolov3, or yolov5 or yolov8 with n, s, m, l or x.")
    ] = "yolov8n",
    weights: Annotated[
        Path | None,
        typer.Option(metavar="FILE.pt", help="Start from these. A pickle: give only one that you trust."),
    ] = None,
    val: Annotated[
        list[Path] | None, typer.Option(metavar="DATA", help="Else a fifth of DATA is held out.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1)] = 100,
    size: Annotated[
        int, typer.Option(min=64, max=8192, metavar="PX", help="The longer side of the input.")
    ] = 640,
    tile: Annotated[
        int | None,
        typer.Option(min=64, max=8192, metavar="PX", help="Train on unscaled squares, not whole frames."),
    ] = None,
    batch: Annotated[int, typer.Option(min=1)] = 16,
    every: Annotated[int, typer.Option(min=1, metavar="N", help="Take every N-th labelled frame.")] = 10,
    environment: Annotated[
        Path, typer.Option(metavar="DIR", help="A Python environment with Ultralytics.")
    ] = Path(".yolo"),
    device: DeviceOption = "auto",
    truth_offset: TruthOffsetOption = 0,
    drone_class: DroneClassOption = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31)] = 0,
) -> None:
    """Train a YOLO on labelled videos, and export it as ONNX. After a stop, the same command carries on."""
    from benchmarks.yolo.architectures import description_of
    from benchmarks.yolo.data_set import splits_of, write_data_set
    from data_tools.labelled_videos import labelled_videos

    if output.suffix.lower() != ".onnx":
        raise UsageError(f"the name {output} must end in .onnx")
    if output.exists():
        raise InputError(output, "exists, and a trained model is never replaced")
    if weights:
        require_file(weights)  # or Ultralytics would download one of that name
    description = description_of(architecture.lower())
    python = _python_of(environment)
    classes = parse_classes(drone_class)
    held_out = labelled_videos(val, truth_offset, classes) if val else {}
    splits = splits_of(labelled_videos(data, truth_offset, classes), held_out, every)
    job = {
        "description": description,
        "weights": weights and str(weights.resolve()),
        "size": size,
        "training": {"epochs": epochs, "imgsz": tile or size, "batch": batch, "seed": seed},
        "videos": {
            split: [
                [video.name, len(video.labels.labelled_frames), video.labels.boxes.boxes.sum()]
                for video in videos
            ]
            for split, videos in splits.items()
        },
        "sampling": [tile, truth_offset, list(classes)],
    }
    folder = output.resolve().with_suffix(".training")
    _start_or_resume(folder, job)
    write_json(folder / "job.json", {**job, "device": device, "cores": usable_cores()})
    if not (folder / "data" / "data.yaml").exists():
        counts = write_data_set(splits, folder / "data", tile, seed)
        log(f"{counted(counts['train'], 'picture')} to train on, and {counts['val']:,} to validate on")
    # -P keeps this package's modules from hiding any of the same names.
    worker = subprocess.run(
        [python, "-P", Path(__file__).with_name("worker.py"), folder], stdout=2, cwd=folder, check=False
    )
    if worker.returncode:
        raise MotiondetError(f"Ultralytics stopped with status {worker.returncode}; its own message is above")
    with replacing(output) as scratch:
        shutil.move(folder / "run" / "weights" / "best.onnx", scratch)
    shutil.rmtree(folder / "data")
    print(f"{output}: {architecture}, {counted(epochs, 'epoch')}; log and weights in {folder / 'run'}")


def _python_of(environment: Path) -> str:
    python = shutil.which("python", path=environment.absolute() / PROGRAMS)
    if python is None or subprocess.run([python, "-c", NEEDED], check=False).returncode:
        raise UsageError(
            "Ultralytics needs its own environment, since it would replace this one's OpenCV. Run: "
            f"python3 -m venv {environment} && {environment / PROGRAMS / 'pip'} install ultralytics onnx"
        )
    return python


def _start_or_resume(folder: Path, job: dict[str, Any]) -> None:
    if not folder.exists():
        return
    try:
        earlier = json.loads((folder / "job.json").read_bytes())
        same = all(earlier[key] == value for key, value in job.items())
    except (OSError, ValueError, KeyError, TypeError):
        same = False
    if not same:
        raise InputError(folder, "holds another run; remove it, or choose another name for the model")
    log(f"carrying on in {folder}")
