"""Drone-vs-Bird text: `frame count [left top w h class]...`, with frames and pixels from 0."""

from motiondet.detections import Detection
from motiondet.labels.names import class_name
from motiondet.labels.video_labels import Labels
from motiondet.text_tables import TextTable, box, whole_number

LAYOUT = "frame count [left top w h class]..."
CELLS_PER_BOX = 5


def read_drone_vs_bird(table: TextTable) -> Labels:
    """An empty frame has a count of 0; a frame with no line is unlabelled."""
    boxes_of: dict[int, list[Detection]] = {}

    def take_line(cells: list[str]) -> None:
        frame, count = whole_number(cells[0], "frame"), whole_number("".join(cells[1:2]), "count")
        if len(cells) != 2 + CELLS_PER_BOX * count:
            raise ValueError(
                f"a count of {count} needs {CELLS_PER_BOX * count} more values, not {len(cells) - 2}"
            )
        boxes = [
            Detection(frame, None, class_name(cells[start + 4]), 1.0, *box(cells[start : start + 4]))
            for start in range(2, len(cells), CELLS_PER_BOX)
        ]
        if boxes_of.setdefault(frame, boxes) != boxes:
            raise ValueError(f"frame {frame} already has another line")

    list(table.parse(take_line, LAYOUT))
    return Labels.of_frames((row for frame in sorted(boxes_of) for row in boxes_of[frame]), boxes_of)
