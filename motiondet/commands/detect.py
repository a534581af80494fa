"""`motiondet detect`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from motiondet.commands.options import (
    ChosenDeviceOption,
    IgnoreOption,
    MinScoreOption,
    ModelOption,
    SettingsOption,
    YoloSizeOption,
)


def detect(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="Videos, folders of videos or frames, or globs.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for results.")],
    settings: SettingsOption = None,
    model: ModelOption = None,
    preset: Annotated[
        Literal["default", "paper"] | None, typer.Option(help="paper is the method of Seidaliyeva et al.")
    ] = None,
    device: ChosenDeviceOption = None,
    min_score: MinScoreOption = None,
    subtractor: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Find motion with OpenCV's mog2, knn, cnt, gmg, gsoc, lsbp or mog."
        ),
    ] = None,
    ignore: IgnoreOption = None,
    yolo_size: YoloSizeOption = None,
    fps: Annotated[float | None, typer.Option(help="The rate of folders of frames, if not 25.")] = None,
    annotate: Annotated[bool, typer.Option("--annotate", help="Also write each video with boxes.")] = False,
    show_motion: Annotated[
        bool, typer.Option("--show-motion", help="Annotate, with the motion mask and rejected regions too.")
    ] = False,
    clips: Annotated[bool, typer.Option("--clips", help="Save a short clip of each drone track.")] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="N", help="Videos at once; else one for each core.")
    ] = None,
    cluster: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster.")] = None,
) -> None:
    """Find drones and birds in videos. After a stop, the same command carries on."""
    from motiondet.batch.job import Extras
    from motiondet.batch.running import run_batch
    from motiondet.settings import settings_from

    given: dict[str, Any] = {
        "model": model,
        "preset": preset,
        "device": device,
        "min_score": min_score,
        "fps": fps,
    }
    given |= {"subtractor": subtractor, "yolo_size": yolo_size, "ignore": ignore}
    cameras = settings_from(settings, **given)
    extras = Extras(annotate or show_motion, show_motion, clips)
    outcomes = run_batch(inputs, output, cameras, extras, processes=jobs, cluster=cluster)
    if not all(outcome.complete for outcome in outcomes):
        raise typer.Exit(1)
