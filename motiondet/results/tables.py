"""NAME.csv and candidates/NAME.csv, written and read."""

import csv
from pathlib import Path

from motiondet.detections import Detection, Detections
from motiondet.errors import InputError
from motiondet.text_tables import box, number, read_lines, whole_number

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


def read_table(path: Path) -> Detections:
    """Read detections, also after a spreadsheet has saved them."""
    lines = read_lines(path)
    header_line, delimiter, names = _find_header(path, lines)
    columns = [names.index(name) for name in NEEDED_COLUMNS]
    track_column = names.index("track") if "track" in names else None
    rows = []
    reader = csv.reader(lines[header_line:], delimiter=delimiter, skipinitialspace=True)
    try:
        for raw_cells in reader:
            cells = [cell.strip() for cell in raw_cells]
            if not any(cells) or cells[0].startswith("#"):
                continue
            if len(cells) <= max(*columns, track_column or 0) or any(cells[len(names) :]):
                raise ValueError(f"it has {len(cells)} values, and the header {len(names)}")
            track = "" if track_column is None else cells[track_column]
            rows.append(_parse_row([cells[column] for column in columns], track))
    except (ValueError, csv.Error) as error:
        raise InputError(path, f"line {header_line + reader.line_num}: {error}") from error
    return Detections.from_rows(rows)


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, its delimiter, and its names in lower case."""
    for line_number, line in enumerate(lines[:100], start=1):
        for delimiter in ",;\t|":
            names = [name.strip(' "').lower() for name in line.split(delimiter)]
            if set(NEEDED_COLUMNS) <= set(names):
                if repeated := [name for name in COLUMNS if names.count(name) > 1]:
                    raise InputError(path, f"line {line_number}: two columns are named {repeated[0]}")
                return line_number, delimiter, names
    raise InputError(path, f"no header with the columns {','.join(NEEDED_COLUMNS)}")


def _parse_row(cells: list[str], track: str) -> Detection:
    frame, label, score, *sides = cells
    if not label[:1].isalpha():
        raise ValueError(f"the label is {label!r}, not a name such as drone")
    track_id = whole_number(track, "track") if track else None
    return Detection(
        whole_number(frame, "frame"), track_id, label.lower(), number(score, "score"), *box(sides)
    )
