"""Which of the layouts a text file has, told from its contents."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from motiondet.errors import InputError
from motiondet.labels import hml
from motiondet.labels.box_lines import read_box_lines
from motiondet.labels.drone_vs_bird import CELLS_PER_BOX, read_drone_vs_bird
from motiondet.labels.mot import read_mot, sequence_file_of
from motiondet.labels.video_labels import Labels
from motiondet.results.tables import is_results_table, read_results
from motiondet.text_tables import TextTable, read_text_table

PROBED_ROWS = 50
LAYOUTS = "Drone-vs-Bird, HML, MOTChallenge, one box a line, or the CSV of `motiondet detect`"

Reader = Callable[[TextTable], Labels]


def read_text_labels(path: Path) -> Labels:
    if sequence_file_of(path):  # which may rightly be empty
        return read_mot(read_text_table(path) if path.stat().st_size else TextTable(path, [], [], [], None))
    table = read_text_table(path)
    if is_results_table(table):
        return read_results(table)
    # By a vote, so that one bad line is reported as a bad line of the right layout.
    telling = [cells for cells in table.rows if len(cells) > 2][:PROBED_ROWS] or table.rows[:PROBED_ROWS]
    votes = Counter(map(_reader_of, telling))
    reader = votes.most_common(1)[0][0] if votes else None
    if reader is not read_drone_vs_bird and (labels := hml.read_by_header(table)):
        return labels
    if reader is None:
        raise InputError(path, f"its rows fit no known layout: {LAYOUTS}")
    return reader(table)


def _reader_of(cells: list[str]) -> Reader | None:
    if len(cells) % CELLS_PER_BOX == 2 and (len(cells) == 2 or cells[6][:1].isalpha()):
        return read_drone_vs_bird
    if len(cells) == 1 or hml.is_detection_row(cells):
        return hml.read_hml_detections
    if 6 <= len(cells) <= 10:
        return read_mot
    return {4: read_box_lines, 5: hml.read_hml_truth}.get(len(cells))
