"""One page of flight paths."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from motiondet.report import render_page
from motiondet.report.curves import COLORS, as_image
from motiondet.space.accuracy import Score
from motiondet.space.flights import Flights
from motiondet.space.locating import Fit, View

FLIGHTS_MARK = '<meta name="generator" content="motiondet locate">'
MOST_DRAWN = 20_000  # points


def write_flights_page(
    path: Path,
    flights: Flights,
    views: Sequence[View],
    fits: Sequence[Fit],
    scores: dict[str, Score],
    frame_rate: float,
) -> None:
    order = np.argsort(flights.tracks, kind="stable")
    numbers, starts = np.unique(flights.tracks[order], return_index=True)
    tracks, lines, stride = [], [], len(order) // MOST_DRAWN + 1
    for number, rows in zip(numbers.tolist(), np.split(order, starts[1:]), strict=False):
        seconds, color = flights.frames[rows] / frame_rate, COLORS[(number - 1) % len(COLORS)]
        lines.append((np.column_stack([flights.positions[rows], seconds])[::stride].T, color))
        means = {"cameras": flights.cameras[rows].mean(), "error": flights.errors_px[rows].mean()}
        tracks.append(
            {
                "number": number,
                "color": color,
                "start": seconds[0],
                "end": seconds[-1],
                "points": len(rows),
                **means,
            }
        )
    plots = _plots(lines, np.array([view.camera.position for view in views]))
    cameras = list(zip(views, fits, strict=True))
    render_page(
        "flights.html", path, mark=FLIGHTS_MARK, tracks=tracks, plots=plots, cameras=cameras, scores=scores
    )


def _plots(lines: list[tuple[np.ndarray, str]], cameras: np.ndarray) -> dict[str, str]:
    figures = [Figure((4.6, 4), layout="constrained") for _ in range(3)]
    space, above, heights = (
        figures[0].add_subplot(projection="3d"),
        figures[1].add_subplot(),
        figures[2].add_subplot(),
    )
    for (x, y, z, seconds), color in lines:
        for axes, columns in ((space, (x, y, z)), (above, (x, y)), (heights, (seconds, z))):
            axes.plot(*columns, color=color, linewidth=0.8)
    above.plot(*cameras.T[:2], "ks")
    for place, (x, y, _) in enumerate(cameras, start=1):
        above.annotate(str(place), (x, y), (5, 5), textcoords="offset points")
    space.set(xlabel="x, m", ylabel="y, m", zlabel="z, m", aspect="equal")
    above.set(xlabel="x, m", ylabel="y, m", aspect="equal")
    heights.set(xlabel="Seconds", ylabel="z, m")
    titles = ("In space", "From above, with the cameras", "Height")
    return dict(zip(titles, map(as_image, figures), strict=True))
