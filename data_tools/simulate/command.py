"""`motiondet simulate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from motiondet.commands.options import DroneClassOption, TruthOffsetOption, parse_classes, parse_size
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
    truth_offset: TruthOffsetOption = 0,
    drone_class: DroneClassOption = None,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Render labelled clips of drones, birds, aircraft and more, with exact masks and tight boxes."""
    from data_tools.labelled_videos import labelled_videos, videos_among
    from data_tools.simulate.casting import Wishes
    from data_tools.simulate.cutouts import cutouts_of
    from data_tools.simulate.recording import record_clips

    width, height = parse_size(size) or (0, 0)
    if width not in SIDES_PX or height not in SIDES_PX:
        raise UsageError(f"each side is {SIDES_PX[0]} to {SIDES_PX[-1]} pixels, not {size}")
    if not 2 <= span[0] <= span[1] <= 2000:
        raise UsageError(f"--span takes the least and the most, from 2 to 2000, not {span[0]} {span[1]}")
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
            frames, (width, height), drones, others, span, backdrop, thermal, shake, rain, footage, real
        )
        counts = record_clips(wishes, seed, clips, scratch)
    boxes = ", ".join(f"{count:,} {label}" for label, count in counts.most_common()) or "no"
    print(f"{output}: {counted(clips, 'clip')} with {boxes} boxes")
