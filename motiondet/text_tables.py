"""Text files of numbers, however an editor or a spreadsheet saved them."""

import csv
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from motiondet.errors import InputError
from motiondet.files import require_file

MAX_TEXT_MEGABYTES = 1000
MAX_FRAME = 20_000_000  # a week at 30 FPS
MAX_COORDINATE_PX = 1e6
PROBED_LINES = 200
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|nan", re.IGNORECASE)
# In order of precedence, since a comma may also be a decimal mark.
DELIMITERS = {";": ";", "|": r"\|", None: r'\d"? +"?[-+.]?\d', "\t": "\t", ",": ","}
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A)")  # but not a spreadsheet's error, such as #DIV/0!
GROUPED_NUMBER = re.compile(r"-?[1-9]\d{0,2}([.,]\d{3})+")

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class TextTable:
    path: Path
    headings: list[list[str]]  # the title and header lines above the first row, in lower case
    rows: list[list[str]]  # with decimal points, and without trailing empty cells
    line_numbers: list[int]
    first_gap: int | None  # the line number of the first empty line between rows

    def parse(self, parse_row: Callable[[list[str]], Parsed], layout: str) -> Iterator[Parsed]:
        """A ValueError from `parse_row` becomes an InputError that names the line."""
        for line_number, cells in zip(self.line_numbers, self.rows, strict=True):
            try:
                yield parse_row(cells)
            except ValueError as error:
                raise InputError(self.path, f"line {line_number}: {error} (expected `{layout}`)") from error


def read_text(path: Path) -> str:
    require_file(path, max_megabytes=MAX_TEXT_MEGABYTES)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(path, "not UTF-8 text; save it as UTF-8") from error


def read_text_table(path: Path) -> TextTable:
    return text_table(path, read_text(path).split("\n"))


def text_table(path: Path, lines: list[str], first_line: int = 1) -> TextTable:
    delimiter = _delimiter(lines)
    headings: list[list[str]] = []
    rows: list[list[str]] = []
    line_numbers: list[int] = []
    gaps: list[int] = []
    for line_number, line in enumerate(lines, start=first_line):
        try:
            cells = _cells(line, delimiter)
        except csv.Error as error:
            raise InputError(path, f"line {line_number}: {error}") from error
        if not cells:
            gaps += [line_number] if rows and not gaps else []
        elif not rows and not _is_data(line):
            headings.append([cell.lower().lstrip("# ") for cell in cells])
        elif cells[0][:1].isdigit() or not (
            COMMENT.match(cells[0]) or [c.lower() for c in cells] in headings
        ):
            rows.append(cells)
            line_numbers.append(line_number)
    if delimiter == ";" or any("," in "".join(cells) for cells in rows):
        _take_decimal_commas(path, rows, line_numbers)
    first_gap = gaps[0] if gaps and gaps[0] < line_numbers[-1] else None
    return TextTable(path, headings, rows, line_numbers, first_gap)


def _is_data(line: str) -> bool:
    words = re.findall(r'[^\s;,|"]+', line[:500])
    return 2 * sum(bool(NUMBER.fullmatch(word)) for word in words) > len(words) and not COMMENT.match(
        words[0]
    )


def _delimiter(lines: list[str]) -> str | None:
    """None stands for any run of white space."""
    data = [line for line in lines if len(line) > 8][:PROBED_LINES] or lines[:PROBED_LINES]
    probes = list(filter(_is_data, data)) or [max(data, key=len)]
    for delimiter, pattern in DELIMITERS.items():
        if 2 * sum(bool(re.search(pattern, line)) for line in probes) > len(probes):
            return delimiter
    return None


def _cells(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return line.replace('"', "").split()
    if '"' in line:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = line.split(delimiter)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _take_decimal_commas(path: Path, rows: list[list[str]], line_numbers: list[int]) -> None:
    """Turn them into points, unless a mark in the file may as well separate thousands."""
    commas = [cell for cells in rows for cell in cells if "," in cell and NUMBER.fullmatch(cell)]
    points = (cell for cells in rows for cell in cells if "." in cell)
    if not commas and not all(GROUPED_NUMBER.fullmatch(cell) and len(cell) < 7 for cell in points):
        return  # as thousands, some would be no pixel or frame
    doubtful_mark = "," if commas and all(map(GROUPED_NUMBER.fullmatch, commas)) else "."
    for line_number, cells in zip(line_numbers, rows, strict=True):
        for column, cell in enumerate(cells):
            if doubtful_mark in cell and GROUPED_NUMBER.fullmatch(cell):
                cause = f"the mark in {cell!r} may separate thousands; save numbers as 1234.5"
                raise InputError(path, f"line {line_number}: {cause}")
            if "," in cell and NUMBER.fullmatch(cell):
                cells[column] = cell.replace(",", ".")


def number(text: str, name: str) -> float:
    """Parse one cell. The ValueError names the cell."""
    try:
        value = float(text)
    except (ValueError, TypeError):
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"the {name} is {str(text)[:40]!r}, not a number")
    return value


def whole_number(text: str, name: str) -> int:
    value = number(text, name)
    if not value.is_integer() or not 0 <= value <= MAX_FRAME:
        raise ValueError(f"the {name} is {str(text)[:40]!r}, not a whole number from 0 to {MAX_FRAME:,}")
    return int(value)


def box(cells: list[str], *, corners: bool = False) -> tuple[float, float, float, float]:
    """Parse `x y w h`, or with `corners`, `left top right bottom`, to `x y w h`."""
    if len(cells) != 4:
        raise ValueError(f"a box has 4 values, not {len(cells)}")
    x, y = number(cells[0], "left"), number(cells[1], "top")
    if corners:
        w, h = number(cells[2], "right") - x, number(cells[3], "bottom") - y
    else:
        w, h = number(cells[2], "width"), number(cells[3], "height")
    if w < 0 or h < 0 or abs(x) + abs(y) + w + h > MAX_COORDINATE_PX:
        raise ValueError(f"a box at {x:g}, {y:g} is {w:g} wide and {h:g} high")
    return x, y, w, h


def decimals(*values: float, separator: str = " ") -> str:
    """Pixels or scores as short text, to a ten-thousandth."""
    return separator.join(f"{value:.4f}".rstrip("0").rstrip(".") for value in values)
