"""Triangle meshes from a few primitives. Axes: x forward, y left, z up."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Material(IntEnum):
    BODY = 0
    LIMB = 1  # arms, wings
    ENGINE = 2  # hot in thermal video
    TRIM = 3  # legs, cameras, wing tips
    BLUR = 4  # a spinning rotor or a buzzing wing, which can be seen through
    LAMP = 5  # shines, whatever the paint


class Mesh(NamedTuple):
    corners: np.ndarray  # (triangles, 3, 3)
    materials: np.ndarray


def joined(parts: Sequence[Mesh]) -> Mesh:
    return Mesh(*map(np.concatenate, zip(*parts, strict=True)))


def both_sides(*parts: Mesh) -> Mesh:
    return joined([*parts, *(Mesh(part.corners * (1, -1, 1), part.materials) for part in parts)])


def circle(points: int) -> np.ndarray:
    """(points, 3), flat, of radius 1."""
    turn = np.linspace(0, 2 * np.pi, points, endpoint=False)
    return np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])


def sheet(grid: np.ndarray, material: Material) -> Mesh:
    """The surface through a (rows, columns, 3) grid of points."""
    a, b, c, d = (
        part.reshape(-1, 3) for part in (grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1])
    )
    corners = np.concatenate([np.stack([a, b, c], axis=1), np.stack([a, c, d], axis=1)])
    return Mesh(corners, np.full(len(corners), material))


def _skin(rings: np.ndarray, material: Material) -> Mesh:
    return sheet(np.concatenate([rings, rings[:, :1]], axis=1), material)


def blob(center: ArrayLike, radii: ArrayLike, material: Material, roundness: float = 1.0) -> Mesh:
    """An ellipsoid, or with `roundness` toward 0, a box."""
    latitude = np.linspace(-np.pi / 2, np.pi / 2, 7)[:, None, None]
    sphere = circle(12) * np.cos(latitude) + np.sin(latitude) * np.array([0, 0, 1])
    return _skin(np.sign(sphere) * abs(sphere) ** roundness * np.array(radii) + np.array(center), material)


def tube(path: ArrayLike, radii: ArrayLike, material: Material) -> Mesh:
    """A closed tube along points, with one radius or one for each."""
    points = np.array(path, float)
    along = np.gradient(points, axis=0)
    across = np.cross(along, (0.31, 0.53, 0.79))  # any direction that no part lies along
    axes = np.stack([across, np.cross(along, across)], axis=1)
    axes /= np.linalg.norm(axes, axis=2, keepdims=True)
    rings = points[:, None] + circle(6)[:, :2] @ axes * np.reshape(radii, (-1, 1, 1))
    return _skin(np.concatenate([0 * rings[:1] + points[0], rings, 0 * rings[:1] + points[-1]]), material)


def disc(center: ArrayLike, radius: float, material: Material, cone: float = 0.08) -> Mesh:
    """A rotor's sweep. It is a shallow cone, so that it does not vanish when seen from the side."""
    rim = np.array(center) + radius * (circle(16) + np.array([0, 0, cone]))
    corners = np.stack([0 * rim + np.array(center), rim, np.roll(rim, 1, axis=0)], axis=1)
    return Mesh(corners, np.full(len(corners), material))


def wing(leading_edge: ArrayLike, chords: ArrayLike, material: Material, thickness: float = 0.1) -> Mesh:
    """A wing or a fin, with a chord behind each point of its leading edge. `thickness` is of the chord."""
    edge = np.array(leading_edge, float)
    span = edge[-1] - edge[0]
    thick = np.array([0, -span[2], span[1]]) / np.hypot(span[1], span[2]) * thickness / 2
    back = np.array([-1.0, 0, 0])
    profile = np.array([0 * back, 0.3 * back + thick, back, 0.3 * back - thick])
    return _skin(edge[:, None] + profile * np.reshape(chords, (-1, 1, 1)), material)
