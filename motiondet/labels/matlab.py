"""MATLAB `groundTruth` objects, as Video Labeler saves them."""

from pathlib import Path

import numpy as np

from motiondet.detections import Detection
from motiondet.errors import InputError
from motiondet.files import require_file
from motiondet.labels.names import class_name
from motiondet.labels.video_labels import Labels

MAX_MEGABYTES = 200


def read_matlab(path: Path) -> Labels:
    """A row for each frame, a field for each class, and `x y w h` boxes with pixels from 1."""
    import matio  # brings pandas, which takes a while

    require_file(path, max_megabytes=MAX_MEGABYTES)

    try:
        variables = matio.load_from_mat(str(path)).values()
        (labels,) = (value for value in variables if getattr(value, "classname", None) == "groundTruth")
        table = labels.properties["any"][0, 0]["LabelData"].ravel()
        rows = [
            Detection(frame, None, class_name(name), 1.0, x - 1, y - 1, w, h)
            for name in table.dtype.names
            if name != "Time"
            for frame, cell in enumerate(table[name])
            for x, y, w, h in _rectangles(cell)
        ]
    except Exception as error:  # mat-io raises many kinds for a foreign or damaged file
        raise InputError(path, "not a MATLAB file with one groundTruth object of rectangles") from error
    return Labels.of_frames(rows, range(len(table)))


def _rectangles(cell: np.ndarray) -> list[list[float]]:
    if cell.dtype.names:  # a class with attributes or sublabels has a struct for each box
        return [box for position in cell["Position"].ravel() for box in _rectangles(position)]
    boxes = np.asarray(cell, np.float64)
    if boxes.size and (boxes.shape[1:] != (4,) or not np.isfinite(boxes).all()):
        raise ValueError(f"not rectangles: {boxes}")
    return boxes.reshape(-1, 4).tolist()
