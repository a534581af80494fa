"""MOTChallenge text, with frames and pixels from 1. A frame with no row is empty."""

import configparser
from pathlib import Path
from typing import Any

from motiondet.detections import DRONE, Detection, Detections
from motiondet.errors import InputError
from motiondet.labels.class_lists import read_class_list
from motiondet.labels.video_labels import Labels
from motiondet.text_tables import TextTable, box, number, read_text, whole_number

LAYOUT = "frame,id,left,top,w,h,confidence,class,visibility"
CLASS_FILE = "labels.txt"  # as CVAT writes it: line 1 names class 1
SEQUENCE_FILE = "seqinfo.ini"
WORLD_POSITION_CELLS = 10  # such rows end in x, y, z, and have no class


def read_mot(table: TextTable) -> Labels:
    """Without a class file beside it, every box is a drone. Confidence 0 in truth means ignore."""
    class_file = table.path.with_name(CLASS_FILE)
    classes = read_class_list(class_file) if class_file.exists() else None
    class_ids = set()

    def parse(cells: list[str]) -> Detection:
        if len(cells) != len(table.rows[0]) or len(cells) < 6:
            raise ValueError(f"it has {len(cells)} values, and the first row {len(table.rows[0])}")
        frame = whole_number(cells[0], "frame")
        if frame == 0:
            raise ValueError("the frame is 0, and MOTChallenge counts from 1")
        track = None if number(cells[1], "id") < 0 else whole_number(cells[1], "id")
        x, y, w, h = box(cells[2:6])
        label = DRONE
        if 7 < len(cells) < WORLD_POSITION_CELLS and number(cells[7], "class") >= 0:
            class_id = whole_number(cells[7], "class")
            class_ids.add(class_id)
            if classes is not None and class_id - 1 not in classes:
                raise ValueError(f"{CLASS_FILE} has no class {class_id}")
            label = classes[class_id - 1] if classes else DRONE
        return Detection(
            frame - 1, track, label, number(cells[6], "confidence") if cells[6:] else 1, x - 1, y - 1, w, h
        )

    rows = list(table.parse(parse, LAYOUT))
    if len(class_ids) > 1 and classes is None:
        raise InputError(
            table.path, f"has {len(class_ids)} classes; name them, one a line, in {CLASS_FILE} beside it"
        )
    scored = table.path.stem.lower() == "det" or any(row.score not in (0, 1) for row in rows)
    ignored = Detections.from_rows(row for row in rows if row.score == 0 and not scored)
    kept = (row for row in rows if row.score != 0 or scored)
    return Labels.of_whole_video(kept, scored=scored, ignored=ignored, **_sequence_facts(table.path))


def sequence_file_of(path: Path) -> Path | None:
    sequence_file = path.absolute().parent.parent / SEQUENCE_FILE
    return sequence_file if path.stem.lower() in ("gt", "det") and sequence_file.exists() else None


def _sequence_facts(path: Path) -> dict[str, Any]:
    if (sequence_file := sequence_file_of(path)) is None:
        return {}
    parser = configparser.ConfigParser(interpolation=None)
    try:
        parser.read_string(read_text(sequence_file))
        stated = {key: value for section in parser.values() for key, value in section.items()}
        length, width, height = (
            whole_number(stated.get(key, "0"), key) for key in ("seqlength", "imwidth", "imheight")
        )
        rate = number(stated.get("framerate", "0"), "frameRate")
    except (configparser.Error, ValueError) as error:
        raise InputError(sequence_file, str(error).splitlines()[0]) from error
    size = (width, height) if width and height else None
    return {"length": length or None, "size": size, "frame_rate": rate if rate > 0 else None}
