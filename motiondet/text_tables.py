"""Text files of numbers, however an editor or a spreadsheet saved them."""

import math
from pathlib import Path

from motiondet.errors import InputError
from motiondet.files import require_file

MAX_TEXT_MEGABYTES = 1000
MAX_FRAME = 100_000_000  # over a month at 30 FPS


def read_lines(path: Path) -> list[str]:
    require_file(path, max_megabytes=MAX_TEXT_MEGABYTES)
    try:
        return path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise InputError(path, "not UTF-8 text; save it as UTF-8") from error


def number(text: str, name: str) -> float:
    """Parse one cell, with a decimal point or comma. The ValueError names the cell."""
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"the {name} is {text[:40]!r}, not a number")
    return value


def whole_number(text: str, name: str) -> int:
    value = number(text, name)
    if not value.is_integer() or not 0 <= value <= MAX_FRAME:
        raise ValueError(f"the {name} is {text[:40]!r}, not a whole number from 0 to {MAX_FRAME:,}")
    return int(value)


def box(cells: list[str]) -> tuple[float, float, float, float]:
    """Parse `x y w h`."""
    x, y, w, h = (number(cell, name) for cell, name in zip(cells, ("x", "y", "width", "height"), strict=True))
    if w < 0 or h < 0:
        raise ValueError(f"a box is {w:g} wide and {h:g} high")
    return x, y, w, h
