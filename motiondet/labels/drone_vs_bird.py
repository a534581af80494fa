"""Drone-vs-Bird text: `frame count [left top w h class]...`, with frames and pixels from 0."""

import re
from pathlib import Path

import numpy as np

from motiondet.detections import Detection, Detections
from motiondet.errors import InputError
from motiondet.labels.truth import Truth
from motiondet.text_tables import box, read_lines, whole_number

LAYOUT = "frame count [left top w h class]..."
CELLS_PER_BOX = 5


def read_drone_vs_bird(path: Path) -> Truth:
    """An empty frame has a count of 0; a frame with no line is unlabelled."""
    boxes_of: dict[int, list[Detection]] = {}
    for line_number, line in enumerate(read_lines(path), start=1):
        # Commas separate cells only where nothing else does; otherwise they are decimal marks.
        cells = re.findall(r'[^\s;"]+', line.replace(", ", " "))
        if len(cells) == 1:
            cells = re.findall(r"[^,]+", cells[0])
        is_heading = not boxes_of and cells and not cells[0].lstrip("-")[:1].isdigit()
        if not cells or is_heading or cells[0].startswith("#"):
            continue
        try:
            frame, boxes = _parse_line(cells)
            if boxes_of.setdefault(frame, boxes) != boxes:
                raise ValueError(f"frame {frame} already has another line")
        except ValueError as error:
            raise InputError(path, f"line {line_number}: {error} (expected `{LAYOUT}`)") from error
    if not boxes_of:
        raise InputError(path, f"no line reads `{LAYOUT}`")
    frames = sorted(boxes_of)
    return Truth(Detections.from_rows(row for frame in frames for row in boxes_of[frame]), np.array(frames))


def _parse_line(cells: list[str]) -> tuple[int, list[Detection]]:
    frame = whole_number(cells[0], "frame")
    count = whole_number("".join(cells[1:2]), "count")
    if len(cells) != 2 + CELLS_PER_BOX * count:
        raise ValueError(
            f"a count of {count} needs {CELLS_PER_BOX * count} more values, not {len(cells) - 2}"
        )
    boxes = []
    for start in range(2, len(cells), CELLS_PER_BOX):
        label = cells[start + 4].lower()
        if not label[0].isalpha():
            raise ValueError(f"the class is {label!r}, not a name such as drone")
        boxes.append(Detection(frame, None, label, 1.0, *box(cells[start : start + 4])))
    return frame, boxes
