"""`motiondet simulate`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

from motiondet.commands.options import (
    DistortionOption,
    DroneClassOption,
    MarkerRateOption,
    TruthOffsetOption,
    parse_classes,
    parse_size,
)
from motiondet.errors import InputError, UsageError
from motiondet.files import new_folder
from motiondet.terminal import counted

SIDES_PX = range(64, 8193)


def simulate(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")],
    clips: Annotated[int, typer.Option(min=1)] = 5,
    frames: Annotated[int, typer.Option(min=1, max=200_000, help="In each clip.")] = 300,
    size: Annotated[str, typer.Option(metavar="WxH", help="Of generated backdrops.")] = "1280x720",
    drones: Annotated[int, typer.Option(min=0, max=200, help="In each clip.")] = 2,
    others: Annotated[
        int, typer.Option(min=0, max=200, help="Birds, aircraft, insects, vehicles and debris in each clip.")
    ] = 3,
    span: Annotated[
        tuple[int, int], typer.Option(metavar="MIN MAX", help="The objects' sizes in pixels.")
    ] = (4, 400),
    backdrop: Annotated[
        Literal["sky", "trees", "buildings", "hall"] | None, typer.Option(help="Else by chance.")
    ] = None,
    over: Annotated[
        list[Path] | None,
        typer.Option(metavar="DATA", help="Your footage as the backdrop; its labels are kept."),
    ] = None,
    cutouts: Annotated[
        list[Path] | None, typer.Option(metavar="DATA", help="Labelled footage to cut real objects from.")
    ] = None,
    thermal: Annotated[bool | None, typer.Option("--thermal/--visible", help="Else by chance.")] = None,
    rain: Annotated[bool | None, typer.Option("--rain/--dry", help="Else by chance.")] = None,
    shake: Annotated[float | None, typer.Option(min=0, max=50, metavar="PX", help="Else by chance.")] = None,
    elevation: Annotated[
        tuple[float, float] | None,
        typer.Option(metavar="MIN MAX", help="Degrees that the camera looks up by. Else mostly under 30."),
    ] = None,
    cameras: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Film one hall through these calibrated cameras.")
    ] = None,
    markers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --cameras and --drone, fly this recording.")
    ] = None,
    drone_files: Annotated[
        list[Path] | None, typer.Option("--drone", metavar="FILE.toml", help="As for mocap-label.")
    ] = None,
    marker_rate: MarkerRateOption = None,
    distortion: DistortionOption = None,
    truth_offset: TruthOffsetOption = 0,
    drone_class: DroneClassOption = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Render labelled clips of drones, birds, aircraft and more, with exact masks and tight boxes."""
    from data_tools.labelled_videos import labelled_videos, videos_among
    from data_tools.simulate.casting import Wishes
    from data_tools.simulate.cutouts import cutouts_of
    from data_tools.simulate.recording import record_clips

    if bool(markers) != bool(drone_files) or (markers and not cameras):
        raise UsageError("a recorded flight needs all of --cameras, --markers and --drone")
    if cameras:
        if over or cutouts or not (drones or markers):
            raise UsageError("a hall has one drone or more, and takes neither --over nor --cutouts")
        flight = (markers, drone_files, marker_rate) if markers and drone_files else None
        _simulate_hall(output, cameras, distortion, flight, drones, frames, seed)
        return
    width, height = parse_size(size) or (0, 0)
    if width not in SIDES_PX or height not in SIDES_PX:
        raise UsageError(f"each side is {SIDES_PX[0]} to {SIDES_PX[-1]} pixels, not {size}")
    if not 2 <= span[0] <= span[1] <= 2000:
        raise UsageError(f"--span takes the least and the most, from 2 to 2000, not {span[0]} {span[1]}")
    if elevation and not -90 <= elevation[0] <= elevation[1] <= 90:
        raise UsageError(f"--elevation takes the least and the most, from -90 to 90, not {elevation}")
    classes = parse_classes(drone_class)
    with new_folder(output) as scratch:
        known = labelled_videos(over, truth_offset, classes, required=False) if over else {}
        footage = {video: known.get(video) for video in (videos_among(over) if over else [])}
        sources = labelled_videos(cutouts, truth_offset, classes) if cutouts else {}
        real = cutouts_of(sources)
        if cutouts and not real:
            raise InputError(
                cutouts[0], "no labelled object in it moves alone in front of a plain background"
            )
        wishes = Wishes(
            frames,
            (width, height),
            drones,
            others,
            span,
            backdrop,
            thermal,
            shake,
            rain,
            elevation,
            footage,
            real,
        )
        counts = record_clips(wishes, seed, clips, scratch)
    _tell(output, clips, counts)


def _simulate_hall(
    output: Path,
    cameras: Path,
    distortion: bool | None,
    flight: tuple[Path, list[Path], float | None] | None,
    drones: int,
    frames: int,
    seed: int,
) -> None:
    import numpy as np

    from data_tools.mocap.flight import read_flight
    from data_tools.simulate.hall import generated_paths, record_hall, recorded_path
    from motiondet.frame import USUAL_FRAME_RATE
    from motiondet.space.camera import with_distortion
    from motiondet.space.camera_files import read_cameras

    rig = with_distortion(read_cameras(cameras), distortion)
    frame_rate = rig[0].frame_rate or USUAL_FRAME_RATE
    if flight:
        paths = list(map(recorded_path, *read_flight(*flight, 0.0, frame_rate)))
    else:
        paths = generated_paths(rig, drones, frames, frame_rate, np.random.default_rng(seed))
    with new_folder(output) as scratch:
        counts = record_hall(rig, paths, frame_rate, seed, scratch)
    _tell(output, len(rig), counts)


def _tell(output: Path, clips: int, counts: Counter[str]) -> None:
    boxes = ", ".join(f"{count:,} {label}" for label, count in counts.most_common()) or "no"
    print(f"{output}: {counted(clips, 'clip')} with {boxes} boxes")
