"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Literal

import typer

from motiondet.errors import UsageError

DeviceOption = Annotated[
    Literal["auto", "cpu", "cuda"], typer.Option(help="auto takes CUDA if there is a GPU and torch.")
]
ChosenDeviceOption = Annotated[  # None leaves it to a settings file
    Literal["auto", "cpu", "cuda"] | None, typer.Option(help="auto, the default, takes a GPU if it can.")
]
SettingsOption = Annotated[
    list[Path] | None, typer.Option(metavar="FILE.toml", help="A camera's settings; repeat for more.")
]
MinScoreOption = Annotated[
    float | None, typer.Option(metavar="S", help="From 0 to 1; replaces the model's threshold.")
]
IgnoreOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="JSON polygons to look for nothing in.")
]
PresetOption = Annotated[
    Literal["default", "paper"], typer.Option(help="paper is the method of Seidaliyeva et al., 2020.")
]
TruthOffsetOption = Annotated[
    int, typer.Option(metavar="N", help="Add N to the labels' frame numbers to get the video's.")
]
ModelOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="From `motiondet train`, or a YOLO .onnx file.")
]
JsonOption = Annotated[
    Path | None, typer.Option("--json", metavar="FILE", help="Also write the figures to this file.")
]
YoloSizeOption = Annotated[
    str | None, typer.Option(metavar="PX|native", help="YOLO's longer side, as 736 or 1024, if not its own.")
]
OnlyOption = Annotated[str, typer.Option(metavar="PATTERN", help="Take only such videos, as in 'V_*'.")]
DroneClassOption = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="A class that also means a drone; repeat for more.")
]
VideosOption = Annotated[
    list[Path] | None, typer.Option(metavar="PATH", help="Where the videos are, if not beside the labels.")
]
FrameSizeOption = Annotated[
    str | None, typer.Option(metavar="WxH", help="The videos' size, for labels that need it without them.")
]
FpsOption = Annotated[
    float | None, typer.Option(min=0.001, max=10_000, help="The frame rate, where no file states it.")
]
CamerasOption = Annotated[
    Path, typer.Option(metavar="FILE", help="Vicon .xcp, an HML camera CSV, or OpenCV calibrations.")
]
DistortionOption = Annotated[
    bool | None,
    typer.Option("--distortion/--no-distortion", help="Else on, except for an HML CSV's coefficients."),
]
MarkerRateOption = Annotated[
    float | None, typer.Option(min=0.001, metavar="HZ", help="For a flat marker CSV, if not 100.")
]
TimeOffsetOption = Annotated[
    float, typer.Option(min=-1e6, max=1e6, metavar="SECONDS", help="The markers' time at video frame 0.")
]


def parse_size(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"([1-9]\d{0,4})x([1-9]\d{0,4})", text.lower())):
        raise UsageError(f"a frame size is as in 1920x1080, not {text!r}")
    return int(match[1]), int(match[2])


def parse_classes(names: list[str] | None) -> tuple[str, ...]:
    from motiondet.labels.names import class_name

    try:
        return tuple(map(class_name, names or []))
    except ValueError as error:
        raise UsageError(str(error)) from error
