"""Motion-capture markers from C3D, Nexus CSV and flat CSV."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from motiondet.errors import InputError
from motiondet.files import require_file
from motiondet.space.units import METERS, meters_per_unit
from motiondet.text_tables import TextTable, number, read_text, text_table, whole_number

USUAL_RATE_HZ = 100.0
MAX_METERS = 1000  # a row with a marker beyond this is garbage
MAX_POSITIONS = 100_000_000  # samples times markers
C3D_COUNTER_LIMIT = 65_535  # ezc3d reads some longer files whole, and cuts others here
GAPS = {"", "nan", "n/a", "#n/a", "null"}
AXIS = re.compile(r"(.*?)[-_ .:]*([xyz])\s*([\[(].*)?")


@dataclass(frozen=True, eq=False)
class Markers:
    positions: np.ndarray  # (samples, markers, 3); NaN in gaps. Sample 0 is at time 0.
    rate_hz: float
    names: list[str]  # may be empty strings

    @property
    def seconds(self) -> float:
        return len(self.positions) / self.rate_hz


def at_times(samples: np.ndarray, rate_hz: float, times: np.ndarray) -> np.ndarray:
    """Rows of `samples`, blended between neighbors; NaN outside them, and beside a gap."""
    places = np.round(times * rate_hz, 6)
    inside = (places >= 0) & (places <= len(samples) - 1)
    places = np.where(inside, places, 0)
    shares = np.where(inside, places % 1, np.nan).reshape(-1, *[1] * (samples.ndim - 1))
    return (
        samples[np.floor(places).astype(int)] * (1 - shares) + samples[np.ceil(places).astype(int)] * shares
    )


def read_markers(path: Path, rate_hz: float | None = None) -> Markers:
    """`rate_hz` is for a file that states none."""
    if path.suffix.lower() == ".c3d":
        return _read_c3d(path)
    lines = read_text(path).split("\n")
    titles = [place for place, line in enumerate(lines) if _words(line[:30])[:1] == ["trajectories"]]
    nexus = [
        place
        for place in titles
        if any(_words(line)[:2] == ["frame", "sub"] for line in lines[place : place + 9])
    ]
    return _read_nexus(path, lines, nexus[0]) if nexus else _read_flat(text_table(path, lines), rate_hz)


def _words(line: str) -> list[str]:
    return re.findall(r"[^\s;,|\"]+", line.lower())


def _checked(
    path: Path, samples: np.ndarray, positions: np.ndarray, rate_hz: float, names: list[str]
) -> Markers:
    if not positions.size or not 0 < rate_hz < np.inf:
        raise InputError(path, "holds no markers, or no rate")
    if (samples.max() + 1) * positions.shape[1] > MAX_POSITIONS:
        raise InputError(path, f"has over {MAX_POSITIONS:,} marker positions")
    if len(np.unique(samples)) < len(samples):
        raise InputError(path, "a frame number comes twice")
    positions[(np.abs(positions) > MAX_METERS).any(axis=(1, 2))] = np.nan
    positions[~positions.any(axis=2) | np.isnan(positions).any(axis=2)] = (
        np.nan
    )  # exports write 0, 0, 0 in gaps
    every = np.full((samples.max() + 1, *positions.shape[1:]), np.nan)
    every[samples] = positions
    return Markers(every, rate_hz, names)


def _read_c3d(path: Path) -> Markers:
    import ezc3d

    require_file(path, max_megabytes=4000)
    try:
        content = ezc3d.c3d(str(path))
        header, facts = content["header"]["points"], content["parameters"]["POINT"]
        positions = content["data"]["points"][:3].transpose(2, 1, 0)
        names, units = list(facts["LABELS"]["value"]), facts["UNITS"]["value"] or ["mm"]
    except (OSError, RuntimeError, ValueError, LookupError, MemoryError) as error:
        raise InputError(path, "not a C3D file, or a damaged one") from error
    if (scale := METERS.get(units[0].strip().lower() or "mm")) is None:
        raise InputError(path, f"its unit is {units[0]!r}, not mm, cm or m")
    if len(positions) == C3D_COUNTER_LIMIT:
        raise InputError(path, f"only its first {C3D_COUNTER_LIMIT:,} frames can be read; export it as CSV")
    samples = header["first_frame"] + np.arange(len(positions))
    return _checked(
        path,
        samples,
        scale * positions,
        header["frame_rate"],
        (names + [""] * positions.shape[1])[: positions.shape[1]],
    )


def _read_nexus(path: Path, lines: list[str], title: int) -> Markers:
    """The section has a rate, the markers' names, the axes and the units, and ends at the next title."""
    filled = [place for place in range(title + 1, len(lines)) if _words(lines[place][:400])]
    if len(filled) < 5:
        raise InputError(path, "its Trajectories section has no rows")
    end = next(
        (place for place in filled[4:] if all(map(str.isalpha, _words(lines[place][:400])))), len(lines)
    )
    table = text_table(path, lines[filled[1] : end], first_line=filled[1] + 1)
    if len(table.headings) != 3 or (scale := METERS.get((table.headings[2][2:] or [""])[0])) is None:
        raise InputError(path, "its Trajectories section needs a row each of names, axes and units")
    names = [name for name in table.headings[0] if name]
    try:
        rate_hz = number(_words(lines[filled[0]])[0], "rate")
    except ValueError as error:
        raise InputError(path, f"line {filled[0] + 1}: {error}") from error
    values = _values(table, list(range(2, 2 + 3 * len(names))))
    return _checked(path, _samples(table), scale * values, rate_hz, names)


def _read_flat(table: TextTable, rate_hz: float | None) -> Markers:
    """Three columns a marker, with or without a header and a frame number. Millimeters, unless said."""
    width = max(map(len, table.rows), default=0)
    header = next(
        (names for names in reversed(table.headings) if sum(map(bool, map(AXIS.fullmatch, names))) > 2), None
    )
    scale: float | np.ndarray = METERS["mm"]
    if header:
        axes = {
            (match[1], match[2]): place
            for place, name in enumerate(header)
            if (match := AXIS.fullmatch(name))
        }
        names = [name for name, axis in axes if axis == "x" and not re.match(r"or(_q)?$", name)]
        if missing := [f"{name} {axis}" for name in names for axis in "yz" if (name, axis) not in axes]:
            raise InputError(table.path, f"the header has no column for {missing[0]}")
        columns = [axes[name, axis] for name in names for axis in "xyz"]
        scale = np.array([meters_per_unit(header[place]) or scale for place in columns]).reshape(-1, 3)
        counter = next(
            (place for place, name in enumerate(header) if re.match(r"id$|frame|sample", name)), None
        )
    elif width % 3 == 2 or width < 3 or (width % 3 == 0 and _counts_frames(table)):
        raise InputError(table.path, f"has {width} columns, not three for each marker and perhaps a frame")
    else:
        names, columns, counter = [""] * (width // 3), list(range(width % 3, width)), 0 if width % 3 else None
    samples = np.arange(len(table.rows)) if counter is None else _samples(table, counter)
    return _checked(table.path, samples, scale * _values(table, columns), rate_hz or USUAL_RATE_HZ, names)


def _counts_frames(table: TextTable) -> bool:
    firsts = [row[0] for row in table.rows[:50]]
    return (
        len(firsts) > 2 and all(map(str.isdecimal, firsts)) and set(np.diff(np.array(firsts, float))) == {1}
    )


def _samples(table: TextTable, column: int = 0) -> np.ndarray:
    """Frame numbers count from 1, unless one is 0."""
    frames = np.array(
        list(
            table.parse(
                lambda cells: whole_number([*cells, *[""] * column][column], "frame"), "frame, x, y, z..."
            )
        ),
        int,
    )
    return frames - min(frames.min(initial=1), 1)


def _values(table: TextTable, columns: list[int]) -> np.ndarray:
    def parse(cells: list[str]) -> list[float]:
        wanted = (cells[column] if column < len(cells) else "" for column in columns)
        return [np.nan if cell.lower() in GAPS else number(cell, "coordinate") for cell in wanted]

    return np.array(list(table.parse(parse, "x, y, z...")), float).reshape(
        len(table.rows), len(columns) // 3, 3
    )
