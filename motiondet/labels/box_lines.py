"""One box a line, as single-object tracking sets have it: the first line is frame 0."""

from motiondet.detections import DRONE, Detection
from motiondet.errors import InputError
from motiondet.labels.video_labels import Labels
from motiondet.text_tables import TextTable, box

LAYOUT = "x y w h"


def read_box_lines(table: TextTable) -> Labels:
    """A box of no size, or of NaN, is an empty frame."""
    if table.first_gap:
        cause = "is empty, so it may or may not be a frame; write 0 0 0 0 for a frame with no drone"
        raise InputError(table.path, f"line {table.first_gap} {cause}")
    boxes = table.parse(
        lambda cells: (0, 0, 0, 0) if set(map(str.lower, cells)) == {"nan"} else box(cells), LAYOUT
    )
    rows = (Detection(frame, 1, DRONE, 1.0, *sides) for frame, sides in enumerate(boxes) if any(sides[2:]))
    return Labels.of_frames(rows, range(len(table.rows)))
