"""NAME.csv and candidates/NAME.csv, written and read."""

from pathlib import Path

from motiondet.detections import Detection, Detections
from motiondet.errors import InputError
from motiondet.labels.names import class_name
from motiondet.labels.video_labels import Labels
from motiondet.results.summary import COMPLETE, read_record
from motiondet.text_tables import TextTable, box, number, read_text_table, whole_number

COLUMNS = ("frame", "time", "track", "label", "score", "x", "y", "w", "h")
HEADER = ",".join(COLUMNS)
NEEDED_COLUMNS = ("frame", "label", "score", "x", "y", "w", "h")
CANDIDATES_FOLDER = "candidates"


def table_rows(detections: Detections, time: float) -> str:
    """One frame's lines. Labels need no quoting, since a model's class names are plain words."""
    return "".join(
        f"{row.frame},{time:.3f},{'' if row.track is None else row.track},{row.label},{row.score:.3f},"
        f"{row.x:g},{row.y:g},{row.w:g},{row.h:g}\n"
        for row in detections
    )


def _header(table: TextTable) -> list[str] | None:
    return next(
        (names for names in table.headings if "frame" in names and {"label", "time"} & set(names)), None
    )


def is_results_table(table: TextTable) -> bool:
    return _header(table) is not None


def read_table(path: Path) -> Detections:
    """Read detections, also after a spreadsheet has saved them."""
    return read_results(read_text_table(path)).boxes


def read_results(table: TextTable) -> Labels:
    """A frame with no row is empty. NAME.json beside the table, if there is one, tells of the video."""
    names = _header(table) or []
    for name in COLUMNS:
        if names.count(name) > 1 or (name in NEEDED_COLUMNS and name not in names):
            raise InputError(table.path, f"the header needs one column named {name}, as in {HEADER}")
    frame, label, score, x, y, w, h = (names.index(name) for name in NEEDED_COLUMNS)
    track = names.index("track") if "track" in names else len(names)

    def parse(cells: list[str]) -> Detection:
        if len(cells) > len(names):
            raise ValueError(f"it has {len(cells)} values, and the header {len(names)}")
        cells = cells + [""] * (len(names) + 1 - len(cells))
        return Detection(
            whole_number(cells[frame], "frame"),
            whole_number(cells[track], "track") if cells[track] else None,
            class_name(cells[label]),
            number(cells[score], "score"),
            *box([cells[x], cells[y], cells[w], cells[h]]),
        )

    rows = table.parse(parse, HEADER)
    record = read_record(table.path.with_suffix(".json"))
    if not record:
        return Labels.of_whole_video(rows, scored=True)
    return Labels.of_whole_video(
        rows,
        record["frames"],
        scored=True,
        size=(record["width"], record["height"]) if record.get("width") else None,
        frame_rate=record.get("frame_rate"),
        notes=(f"the result is {record['status']}: {record.get('problem')}",)
        * (record["status"] != COMPLETE),
    )
