"""`motiondet locate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from motiondet.commands.options import CamerasOption, FpsOption, MarkerRateOption, TimeOffsetOption
from motiondet.errors import UsageError
from motiondet.files import replacing, require_replaceable_text
from motiondet.terminal import counted, print_table, warn

HEADER = "frame,track,x,y,z,cameras,error_px"


def locate(
    detections: Annotated[
        list[Path], typer.Argument(metavar="DETECTIONS...", help="A file for each camera, or their folder.")
    ],
    cameras: CamerasOption,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.csv", help="A page goes beside it.")
    ],
    truth: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Markers or true positions; repeat for more.")
    ] = None,
    refine: Annotated[
        Path | None, typer.Option(metavar="FILE.yml", help="Correct the cameras by --truth, and save them.")
    ] = None,
    distortion: Annotated[
        Literal["auto", "on", "off"], typer.Option(help="auto takes whichever fits the detections better.")
    ] = "auto",
    gate: Annotated[
        float | None, typer.Option(min=0.1, max=1000, metavar="PX", help="Else four median errors.")
    ] = None,
    fps: FpsOption = None,
    marker_rate: MarkerRateOption = None,
    time_offset: TimeOffsetOption = 0.0,
) -> None:
    """Turn the detections of synchronized, calibrated cameras into flight paths in meters."""
    import numpy as np

    from motiondet.report.flights import FLIGHTS_MARK, write_flights_page
    from motiondet.space.accuracy import load_truth
    from motiondet.space.camera import frame_rate_of
    from motiondet.space.camera_files import CAMERAS_MARK, read_cameras, write_cameras
    from motiondet.space.locating import load_views, misfits, try_calibration
    from motiondet.space.survey import scored, survey

    if refine and not truth:
        raise UsageError("--refine needs --truth")
    page = output.with_suffix(".html")
    for path, suffix, mark in (
        (output, ".csv", HEADER),
        (page, ".html", FLIGHTS_MARK),
        (refine, ".yml", CAMERAS_MARK),
    ):
        require_replaceable_text(path, suffix, mark)
    views = load_views(detections, read_cameras(cameras), leave_out=output)
    frame_rate = fps or frame_rate_of([view.frame_rate for view in views])
    known = load_truth(truth, marker_rate, time_offset, frame_rate) if truth else None
    views, fitted_gate = try_calibration(views, distortion)
    done = survey(views, gate or fitted_gate, frame_rate)
    done, scores = scored(done, known, refine=bool(refine)) if known else (done, {})
    warn(misfits(done.views, done.fits))
    with replacing(output) as scratch:
        formats = ["%d", "%d", "%.4f", "%.4f", "%.4f", "%d", "%.2f"]
        np.savetxt(scratch, np.column_stack(done.flights), formats, ",", header=HEADER, comments="")
    write_flights_page(page, done.flights, done.views, done.fits, scores, frame_rate)
    if refine:
        write_cameras([view.camera for view in done.views], refine)
    if scores:
        headings = ["", "True positions", "Found", "Median, mm", "95th percentile, mm"]
        print_table("Against the true positions", headings, [[name, *row] for name, row in scores.items()])
    tracks = counted(len(np.unique(done.flights.tracks)), "track")
    print(f"{output}: {tracks}, {counted(len(done.flights.frames), 'point')}; the paths are drawn in {page}")
