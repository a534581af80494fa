"""The small file that describes a drone: the distances between its four markers, and its box."""

from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from motiondet.errors import InputError
from motiondet.toml_files import read_toml

PAIRS = ["".join(pair) for pair in combinations("abcd", 2)]
KINDS = {"tolerance_mm": (int, float), **dict.fromkeys(PAIRS, (int, float)), **dict.fromkeys("xyz", (list,))}
USUAL_TOLERANCE_MM = 5.0


@dataclass(frozen=True, eq=False)
class Drone:
    """In meters."""

    name: str
    distances: np.ndarray  # (4, 4), between the markers A, B, C and D
    box: np.ndarray  # (3, 2): the least and greatest x, y and z in its own frame
    tolerance: float

    @property
    def cross(self) -> np.ndarray:
        """(4, 3): the markers in the drone's own frame, taken as flat, with B and D on opposite sides."""
        to_a, to_c, length = self.distances[0], self.distances[2], self.distances[0, 2]
        along = (to_c**2 - to_a**2 + length**2) / (2 * length)
        across = np.sqrt(np.maximum(to_c**2 - along**2, 0)) * [0, -1, 0, 1]
        return np.column_stack([along - along[1], across, np.zeros(4)])


def read_drone(path: Path) -> Drone:
    table: dict[str, Any] = {"tolerance_mm": USUAL_TOLERANCE_MM} | read_toml(path, KINDS)
    if missing := [key for key in KINDS if key not in table]:
        raise InputError(path, f"has no {', '.join(missing)}")
    distances = np.zeros((4, 4))
    distances[np.triu_indices(4, 1)] = [table[pair] / 1000 for pair in PAIRS]
    try:
        box = np.array([table[axis] for axis in "xyz"], float).reshape(3, 2) / 1000
    except (TypeError, ValueError) as error:
        raise InputError(path, "x, y and z are each [least, greatest], in millimeters") from error
    lengths = np.append(distances[np.triu_indices(4, 1)], np.diff(box))
    if not ((lengths > 0.005) & (lengths < 20)).all() or not 0 < table["tolerance_mm"] < 100:
        raise InputError(path, "distances and sides are 5 to 20,000 mm, and the tolerance is under 100")
    drone = Drone(path.stem, distances + distances.T, box, table["tolerance_mm"] / 1000)
    if drone.cross[1, 1] > -drone.tolerance or drone.cross[3, 1] < drone.tolerance:
        raise InputError(path, "the distances make no cross: B and D must lie off the line from A to C")
    return drone
