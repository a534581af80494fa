"""What each kind of object looks like: its mesh, its paint, and its rotors' blur."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from data_tools.simulate import airframes, animals, clutter
from data_tools.simulate.mesh import Material, Mesh
from data_tools.simulate.sprites import Paint, Pose, Sprite, draw
from motiondet.detections import BIRD, DRONE

Look = Callable[[Pose, float], Sprite]  # at a time in seconds


class Kind(NamedTuple):
    label: str
    build: Callable[[Generator], Mesh | Callable[[float], Mesh]]
    faces_forward: bool = True
    hovers: bool = False
    manned: bool = False


KINDS = {
    "multirotor": Kind(DRONE, airframes.multirotor, faces_forward=False, hovers=True),
    "fixed-wing": Kind(DRONE, airframes.fixed_wing_drone),
    "bird": Kind(BIRD, animals.bird),
    "airplane": Kind("airplane", airframes.airplane, manned=True),
    "helicopter": Kind("helicopter", airframes.helicopter, hovers=True, manned=True),
    "insect": Kind("insect", animals.insect),
    "vehicle": Kind("vehicle", clutter.vehicle),
    "debris": Kind("debris", clutter.debris, faces_forward=False, hovers=True),
}


def random_paint(random: Generator, *, thermal: bool) -> Paint:
    """The same for every kind, so that paint never tells a class."""
    if thermal:
        levels = random.uniform(120, 215) + random.normal(0, random.choice([12, 18, 35]), len(Material))
        levels[Material.ENGINE] = levels.max() + random.uniform(0, 70)
        return Paint(levels[:, None].repeat(3, axis=1), np.zeros(3), random.uniform(-0.2, 0.2))

    def color() -> np.ndarray:
        low, high = [(12, 55), (55, 150), (190, 270)][random.choice(3, p=[0.45, 0.2, 0.35])]
        return random.uniform(low, high) * np.exp(random.normal(0, random.choice([0.03, 0.03, 0.3]), 3))

    main = color()
    colors = np.array(
        [main, *(main if random.random() < same else color() for same in (0.7, 0.6, 0.4, 0.5, 1))]
    )
    sun = random.normal(size=3)
    sun[2] = abs(sun[2])
    return Paint(colors, sun / np.linalg.norm(sun) * random.uniform(0, 0.7), random.uniform(0.25, 0.75))


def look_of(shape: Mesh | Callable[[float], Mesh], paint: Paint, random: Generator) -> Look:
    """A slow shutter shows rotors as faint discs, and a fast one shows their blades."""
    disc = random.uniform(0.01, 0.2)
    blades, spin = random.choice([0, random.uniform(0.15, 0.7)]), random.uniform(100, 200)

    def look(pose: Pose, time: float) -> Sprite:
        mesh = shape if isinstance(shape, Mesh) else shape(time)
        sectors = np.arange(len(mesh.materials)) + int(spin * time)
        return draw(mesh, pose, paint, disc + blades * (sectors % 8 == 0))

    return look
