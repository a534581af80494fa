"""The Human Motion Lab's two layouts. In both, a row with a frame number alone is an empty frame."""

from dataclasses import replace

from motiondet.detections import DRONE, Detection
from motiondet.errors import InputError
from motiondet.labels.video_labels import Labels
from motiondet.text_tables import TextTable, box, number, whole_number

TRUTH_LAYOUT = "Frame,left,top,right,bottom"
DETECTION_LAYOUT = "frame[,x,y,w,h,cx,cy,score]..."
CELLS_PER_DETECTION = 7
CENTER_SLACK_PX = 2  # some files round each value by itself
# Words in a header that tell each column of a true box, in the order left, top, right, bottom.
EDGE_WORDS = (
    ("left", "xmin", "x1", "xtl"),
    ("top", "upper", "ymin", "y1", "ytl"),
    ("right", "xmax", "x2", "xbr"),
    ("bottom", "lower", "ymax", "y2", "ybr"),
)
DETECTION_HEADER = ["x", "y", "w", "h"]


def read_hml_truth(table: TextTable) -> Labels:
    """A frame with no row is unlabelled."""
    frame_column, box_columns, corners = _truth_columns(table)

    def parse(cells: list[str]) -> tuple[int, list[Detection]]:
        if len(cells) not in (1, 5):
            raise ValueError(f"it has {len(cells)} values")
        frame = whole_number(cells[frame_column if cells[1:] else 0], "frame")
        sides = box([cells[column] for column in box_columns], corners=corners) if cells[1:] else (0, 0, 0, 0)
        return frame, [Detection(frame, None, DRONE, 1.0, *sides)] if any(sides) else []

    return _labels(list(table.parse(parse, TRUTH_LAYOUT)), scored=False)


def _truth_columns(table: TextTable) -> tuple[int, list[int], bool]:
    """The frame's column, the box's, and whether those are corners. A header decides, if there is one."""
    names = next((heading for heading in reversed(table.headings) if len(heading) == 5), None)
    plain = ["".join(filter(str.isalnum, name)) for name in names or []]
    frame = next((column for column, name in enumerate(plain) if "frame" in name), None)
    if frame is None:
        return 0, [1, 2, 3, 4], True
    edges = [
        [c for c, name in enumerate(plain) if any(word in name for word in words)] for words in EDGE_WORDS
    ]
    if all(len(columns) == 1 for columns in edges):
        return frame, [columns[0] for columns in edges], True
    sides = [{"left": "x", "top": "y", "width": "w", "height": "h"}.get(name, name) for name in plain]
    if set(DETECTION_HEADER) <= set(sides):
        return frame, [sides.index(name) for name in DETECTION_HEADER], False
    raise InputError(table.path, f"the header is {','.join(names or [])}, not {TRUTH_LAYOUT}")


def is_detection_row(cells: list[str]) -> bool:
    """Whether the row's centers fit its boxes, which tells it from a MOTChallenge row of the same length."""
    try:
        return bool(_parse_detections(cells)[1])
    except ValueError:
        return False


def read_hml_detections(table: TextTable) -> Labels:
    """A frame may repeat on a new row. A last line that a stopped program cut short loses its last box."""
    notes = []
    if rest := (len(table.rows[-1]) - 1) % CELLS_PER_DETECTION:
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
