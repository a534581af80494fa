"""`motiondet compare`."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import typer

from motiondet.commands.evaluate import evaluate
from motiondet.commands.options import (
    DeviceOption,
    DroneClassOption,
    ModelOption,
    OnlyOption,
    TruthOffsetOption,
    YoloSizeOption,
)
from motiondet.errors import InputError, UsageError

OURS = "motiondet"


def compare(
    data: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of videos and their labels.")],
    against: Annotated[
        list[Path], typer.Option(metavar="YOLO.onnx", help="A model to compare with; repeat for more.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for results.")],
    truth: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The labels, if they are elsewhere.")
    ] = None,
    only: OnlyOption = "*",
    model: ModelOption = None,
    style: Annotated[
        Path | None, typer.Option(metavar="FILE", help="From fit-style, for motiondet's boxes.")
    ] = None,
    yolo_size: YoloSizeOption = None,
    device: DeviceOption = "auto",
    truth_offset: TruthOffsetOption = 0,
    drone_class: DroneClassOption = None,
) -> None:
    """Run motiondet and YOLO on labelled videos, score both, and write a report."""
    from motiondet.batch.job import Extras
    from motiondet.batch.running import run_batch
    from motiondet.evaluate.pairing import load_truths
    from motiondet.interface import is_yolo
    from motiondet.labels.shelf import VideoShelf
    from motiondet.labels.sources import Reading
    from motiondet.loading import load_detector
    from motiondet.settings import camera_settings
    from motiondet.video.finding import videos_under

    if len({OURS, *(path.stem for path in against)}) <= len(against):
        raise UsageError("results are filed under their models' names, so those must differ")
    if output.resolve().is_relative_to((truth or data).resolve()):
        raise UsageError("the results would be taken for labels; give an --output outside the labels' folder")
    load_truths(
        truth or data, Reading(VideoShelf([data]).size_of), only
    )  # fail now, not after hours of detecting
    videos = [video for video in videos_under(data) if fnmatchcase(video.stem, only)]
    if not videos:
        raise InputError(data, "is not a folder with videos" + f" that fit {only!r}" * (only != "*"))
    detectors = {OURS: camera_settings(None, model=model, device=device)}
    for path in against:
        size = yolo_size if is_yolo(path) else None
        detectors[path.stem] = camera_settings(None, model=path, device=device, yolo_size=size)
    for camera in detectors.values():
        load_detector(**camera.options)  # nor after the first has run
    complete = [
        outcome.complete
        for name, camera in detectors.items()
        for outcome in run_batch(videos, output / name, [camera], Extras())
    ]
    evaluate(
        truth or data,
        [output / name for name in detectors],
        truth_offset=truth_offset,
        only=only,
        style=[f"{OURS}={style}"] if style else None,
        drone_class=drone_class,
        videos=[data],
        json_path=output / "scores.json",
        csv_path=output / "scores.csv",
        report=output / "report.html",
    )
    if not all(complete):
        raise typer.Exit(1)
