"""The Human Motion Lab's two layouts. In both, a row with a frame number alone is an empty frame."""

import re
from dataclasses import replace

from motiondet.detections import DRONE, Detection
from motiondet.errors import InputError
from motiondet.labels.video_labels import Labels
from motiondet.text_tables import TextTable, box, number, whole_number

TRUTH_LAYOUT = "Frame,left,top,right,bottom"
DETECTION_LAYOUT = "frame[,x,y,w,h,cx,cy,score]..."
CELLS_PER_DETECTION = 7
CENTER_SLACK_PX = 2  # some files round each value by itself
# What headers call each column, less punctuation and any "box" in front.
COLUMN_NAMES = {
    "frame": ("frame", "framenum", "framenumber", "frameid", "frameno"),
    "left": ("left", "leftx", "x", "xmin", "x1", "xtl"),
    "top": ("top", "topy", "uppery", "y", "ymin", "y1", "ytl"),
    "right": ("right", "rightx", "xmax", "x2", "xbr"),
    "bottom": ("bottom", "bottomy", "lowery", "ymax", "y2", "ybr"),
    "width": ("w", "width"),
    "height": ("h", "height"),
    "cx": ("cx", "xc"),
    "cy": ("cy", "yc"),
    "score": ("score", "conf", "confidence"),
    "id": ("id", "track", "trackid"),
}
COLUMN_OF = {name: column for column, names in COLUMN_NAMES.items() for name in names}


def read_by_header(table: TextTable) -> Labels | None:
    """Take the columns that a header names, in any order. None if no header does, or it is MOTChallenge's."""
    for header in reversed(table.headings):
        columns = [COLUMN_OF.get(re.sub(r"^b?box|^bb|[\W_]", "", name)) for name in header]
        if "frame" in columns and len(columns) > 3 and "id" not in columns:
            break
    else:
        return None
    if "score" in columns:
        wanted = ["frame", "left", "top", "width", "height", "cx", "cy", "score"]
    else:
        wanted = [
            "frame",
            "left",
            "top",
            *(("width", "height") if "width" in columns else ("right", "bottom")),
        ]
    if missing := [column for column in wanted if column not in columns]:
        raise InputError(table.path, f"the header is {','.join(header)}, with no column for the {missing[0]}")
    order = [columns.index(column) for column in wanted]
    if not table.rows and "score" not in columns:
        raise InputError(table.path, "has a header and no rows")
    # Rows in the usual order stay whole, since they may hold more boxes than the header names.
    if columns != wanted and not (
        "score" in columns and any(len(cells) >= 2 * len(wanted) - 1 for cells in table.rows)
    ):
        rows = [[(cells + [""] * len(columns))[column] for column in order] for cells in table.rows]
        table = replace(table, rows=[cells if any(cells[1:]) else cells[:1] for cells in rows])
    return (
        read_hml_detections(table)
        if "score" in columns
        else read_hml_truth(table, corners="width" not in columns)
    )


def read_hml_truth(table: TextTable, *, corners: bool = True) -> Labels:
    """A frame with no row is unlabelled."""

    def parse(cells: list[str]) -> tuple[int, list[Detection]]:
        frame = whole_number(cells[0], "frame")
        sides = box(cells[1:], corners=corners) if cells[1:] else (0, 0, 0, 0)
        return frame, [Detection(frame, None, DRONE, 1.0, *sides)] if any(sides) else []

    return _labels(list(table.parse(parse, TRUTH_LAYOUT)), scored=False)


def is_detection_row(cells: list[str]) -> bool:
    """Whether the row's centers fit its boxes, which tells it from a MOTChallenge row of the same length."""
    try:
        return bool(_parse_detections(cells)[1])
    except ValueError:
        return False


def read_hml_detections(table: TextTable) -> Labels:
    """A frame may repeat on a new row. A last line that a stopped program cut short loses its last box."""
    notes = []
    if table.rows and (rest := (len(table.rows[-1]) - 1) % CELLS_PER_DETECTION):
        notes.append(f"line {table.line_numbers[-1]} is cut short, and its last box is left out")
        table = replace(table, rows=[*table.rows[:-1], table.rows[-1][:-rest]])
    return replace(
        _labels(list(table.parse(_parse_detections, DETECTION_LAYOUT)), scored=True), notes=tuple(notes)
    )


def _parse_detections(cells: list[str]) -> tuple[int, list[Detection]]:
    frame, boxes = whole_number(cells[0], "frame"), []
    if (len(cells) - 1) % CELLS_PER_DETECTION:
        raise ValueError(f"it has {len(cells)} values")
    for start in range(1, len(cells), CELLS_PER_DETECTION):
        x, y, w, h = box(cells[start : start + 4])
        cx, cy = (number(cell, "center") for cell in cells[start + 4 : start + 6])
        if max(abs(x + w / 2 - cx), abs(y + h / 2 - cy)) > CENTER_SLACK_PX:
            raise ValueError(f"{cx:g}, {cy:g} is not the center of its box")
        boxes.append(Detection(frame, None, DRONE, number(cells[start + 6], "score"), x, y, w, h))
    return frame, boxes


def _labels(lines: list[tuple[int, list[Detection]]], *, scored: bool) -> Labels:
    rows = (row for _, boxes in lines for row in boxes)
    return Labels.of_frames(rows, (frame for frame, _ in lines), scored=scored)
