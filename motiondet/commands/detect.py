"""`motiondet detect`."""

from pathlib import Path
from typing import Annotated

import typer

from motiondet.commands.options import DeviceOption, ModelOption, PresetOption, YoloSizeOption
from motiondet.errors import UsageError


def detect(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Videos, or folders of videos.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for results.")],
    model: ModelOption = None,
    preset: PresetOption = "default",
    device: DeviceOption = "auto",
    min_score: Annotated[
        float | None, typer.Option(metavar="S", help="From 0 to 1; replaces the model's threshold.")
    ] = None,
    subtractor: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Find motion with OpenCV's mog2, knn, cnt, gmg, gsoc, lsbp or mog."
        ),
    ] = None,
    ignore: Annotated[
        Path | None, typer.Option(metavar="FILE", help="JSON polygons to look for nothing in.")
    ] = None,
    yolo_size: YoloSizeOption = None,
    annotate: Annotated[bool, typer.Option("--annotate", help="Also write each video with boxes.")] = False,
) -> None:
    """Find drones and birds in videos, and write a CSV and a JSON file for each."""
    from motiondet.batch import process_inputs
    from motiondet.loading import load_detector
    from motiondet.outcomes import announce

    if output.exists() and not output.is_dir():
        raise UsageError(f"--output takes a folder, and {output} is a file")
    detector = load_detector(
        model,
        preset=preset,
        device=device,
        min_score=min_score,
        subtractor=subtractor,
        yolo_size=yolo_size,
        ignore=ignore,
    )
    complete = [announce(outcome) for outcome in process_inputs(inputs, output, detector, annotate=annotate)]
    if not all(complete):
        raise typer.Exit(1)
