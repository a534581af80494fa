"""Parts of the picture in which nothing is looked for."""

import json
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from motiondet.detections import FrameResult, centers
from motiondet.errors import InputError, UsageError
from motiondet.text_tables import MAX_COORDINATE_PX, read_text

LAYOUT = "a list of polygons, each of three or more [x, y] in pixels, as in [[[0, 0], [300, 0], [300, 40]]]"

Polygons = Sequence[Sequence[Sequence[float]]]
IgnoreSource = str | PathLike[str] | Polygons


class Ignored:
    """From a JSON file or a list. Coordinates are pixel edges of the upright picture."""

    def __init__(self, source: IgnoreSource | None) -> None:
        self._covers: dict[tuple[int, ...], np.ndarray] = {}
        if not isinstance(source, str | PathLike):
            self.polygons = _checked([] if source is None else source)
            return
        try:
            self.polygons = _checked(json.loads(read_text(Path(source))))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(Path(source), f"not JSON ({error}); it holds {LAYOUT}") from error
        except UsageError as error:
            raise InputError(Path(source), str(error)) from error

    def cover(self, shape: tuple[int, ...]) -> np.ndarray:
        """True on the ignored pixels of a picture of this shape."""
        if shape not in self._covers:
            import cv2

            cover = np.zeros(shape, np.uint8)
            for polygon in self.polygons:  # one by one, or their overlaps would cancel
                cv2.fillPoly(cover, [np.rint(np.array(polygon) * 16 - 8).astype(np.int32)], 1, shift=4)
            self._covers = {shape: cover.view(bool)}
        return self._covers[shape]

    def blank(self, mask: np.ndarray, offset: np.ndarray) -> None:
        """Clear a motion mask whose origin lies at `offset` in the picture."""
        if self.polygons:
            across, down = np.rint(offset).astype(int).tolist()
            cover = self.cover(mask.shape)[max(down, 0) :, max(across, 0) :]
            shown = mask[max(-down, 0) :, max(-across, 0) :][: cover.shape[0], : cover.shape[1]]
            shown *= ~cover[: shown.shape[0], : shown.shape[1]]

    def filter(self, result: FrameResult) -> FrameResult:
        """Without the boxes whose centers are ignored."""
        if not self.polygons:
            return result
        cover, kept = self.cover((result.height, result.width)), []
        for found in (result.detections, result.candidates):
            x, y = centers(found.boxes).clip(0, (result.width - 1, result.height - 1)).astype(int).T
            kept.append(found[~cover[y, x]])
        return replace(result, detections=kept[0], candidates=kept[1])


def _checked(polygons: Polygons) -> list[list[list[float]]]:
    try:
        arrays = [np.array(polygon, np.float64) for polygon in polygons]
    except (TypeError, ValueError) as error:
        raise UsageError(f"what is ignored must be {LAYOUT}") from error
    for points in arrays:
        if (
            points.ndim != 2
            or points.shape[1] != 2
            or len(points) < 3
            or not (abs(points) < MAX_COORDINATE_PX).all()
        ):
            raise UsageError(f"what is ignored must be {LAYOUT}")
        if np.ptp(points, axis=0).max() <= 1:
            raise UsageError(
                f"the polygon {points.tolist()} is under a pixel wide; give pixels, not fractions"
            )
    return [points.tolist() for points in arrays]
