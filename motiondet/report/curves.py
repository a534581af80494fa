"""The report's plots, as SVG. The page gives their legend, so no user's text goes through Matplotlib."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from motiondet.evaluate.figures import Figures
from motiondet.evaluate.output import Evaluation
from motiondet.evaluate.tally import MAIN_LIMIT_PX

COLORS = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#555555",
)  # apart to color-blind eyes
STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}

Points = tuple[Iterable[Any], Iterable[Any]]


class Plot(NamedTuple):
    title: str
    across: str
    up: str
    points: Callable[[Figures], Points]
    is_rate: bool = True  # from 0 to 1


def _sweep(across: str, up: str) -> Callable[[Figures], Points]:
    return lambda figures: (np.array(figures["center_sweep"][across], float), figures["center_sweep"][up])


def _by_iou(key: str) -> Callable[[Figures], Points]:
    return lambda figures: (
        map(float, figures["by_iou"]),
        (rates[key] for rates in figures["by_iou"].values()),
    )


def _by_size(rates_of: Callable[[Figures], Figures]) -> Callable[[Figures], Points]:
    return lambda figures: (
        figures["by_size"],
        (rates_of(band)["f1"] for band in figures["by_size"].values()),
    )


def _precision_recall(figures: Figures) -> Points:
    curve = figures["precision_recall"]
    return (curve["recall"], curve["precision"]) if curve["precision"] else ([], [])


def draw_curves(evaluation: Evaluation, iou: float) -> dict[str, str]:
    """Each plot's title, and its picture in base 64."""
    size, mcd = "Square root of the box's area, px", "MCD, px"
    plots = [
        Plot("F1 against the limit on distance", "Limit between centers, px", "F1", _sweep("limit_px", "f1")),
        Plot("MCD against misses, as the limit grows", "FNR", mcd, _sweep("fnr", "mcd"), is_rate=False),
        Plot("MCD against false alarms, as the limit grows", "FPR", mcd, _sweep("fpr", "mcd"), is_rate=False),
        *(
            Plot(f"{key.title()} against IoU", "IoU", key.title(), _by_iou(key))
            for key in ("f1", "precision", "recall")
        ),
        Plot(
            f"F1 at {MAIN_LIMIT_PX} px by size",
            size,
            "F1",
            _by_size(lambda band: band["center"][str(MAIN_LIMIT_PX)]),
        ),
        Plot(f"F1 at IoU {iou:g} by size", size, "F1", _by_size(lambda band: band)),
        Plot("Precision against recall at IoU 0.5", "Recall", "Precision", _precision_recall),
    ]
    with rc_context(STYLE):
        return {plot.title: _draw(plot, evaluation) for plot in plots}


def _draw(plot: Plot, evaluation: Evaluation) -> str:
    figure = Figure(figsize=(4.2, 2.8))
    axes = figure.add_axes((0.14, 0.17, 0.83, 0.8), xlabel=plot.across, ylabel=plot.up)
    for number, result in enumerate(evaluation.values()):
        across, up = map(list, plot.points(result["overall"]))
        marker = "o" if len(up) < 10 else None
        axes.plot(
            across, np.array(up, float), color=COLORS[number % len(COLORS)], marker=marker, clip_on=False
        )
    axes.set_ylim(0, 1 if plot.is_rate else None)
    axes.grid(alpha=0.25)
    return as_image(figure)


def as_image(figure: Figure) -> str:
    """SVG, in base 64."""
    figure.savefig(svg := BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return b64encode(svg.getvalue()).decode()
