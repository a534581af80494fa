"""Where an object is in each frame, and how it is turned."""

import numpy as np
from numpy.random import Generator

from data_tools.simulate.sprites import Pose

CROSSING, HOVERING, WANDERING = "crossing", "hovering", "wandering"
SPEED_RANGE_PX = (0.5, 14.0)  # a frame; Drone-vs-Bird's median is 2.5
HEAD_ON_SHARE = 0.3  # from the front, wings and engines look most like a multirotor
FAST_SHARE, FASTEST_PX = 0.06, 65.0
MANNED_ACCELERATION = 0.7 / 30**2  # spans a frame squared: 0.7 g for an aircraft of 10 m, at 30 FPS


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def wobble(random: Generator, frames: int, period_frames: float, columns: int = 1) -> np.ndarray:
    """(frames, columns) of smooth random motion, about 1 in size."""
    rates = 2 * np.pi / period_frames * random.uniform(0.4, 1.6, (3, columns))
    return (
        np.sin(np.arange(frames)[:, None, None] * rates + random.uniform(0, 7, (3, columns))).sum(axis=1)
        / 1.2
    )


def path(random: Generator, style: str, frames: int, size: tuple[int, int], span_px: float) -> np.ndarray:
    """(frames, 2) centers, which pass through the picture."""
    anchor = random.uniform(0.05, (0.95, 0.85)) * size
    if style == HOVERING:
        return anchor + wobble(random, frames, 70, 2) * span_px * random.uniform(0.05, 0.4)
    speed = (
        log_uniform(random, *SPEED_RANGE_PX)
        if random.random() > FAST_SHARE
        else random.uniform(SPEED_RANGE_PX[1], FASTEST_PX)
    )
    if style == WANDERING:
        radius = min(speed * 25, min(size) / 4)
        return anchor + wobble(random, frames, 2 * np.pi * radius / speed, 2) * radius * (1, 0.5)
    heading = random.normal(0, 0.45) + np.pi * random.integers(2)
    steps = np.arange(frames) - random.uniform(0.2, 0.8) * frames
    return anchor + steps[:, None] * speed * np.array([np.cos(heading), np.sin(heading)])


def gentled(centers: np.ndarray, span_px: float) -> np.ndarray:
    """The same path, flown as slowly as a manned aircraft's turns need."""
    hardest = np.linalg.norm(np.diff(centers, 2, axis=0), axis=1).max(initial=1e-9)
    frames = np.arange(len(centers))
    slowed = frames * min(np.sqrt(MANNED_ACCELERATION * span_px / hardest), 1)
    return np.column_stack([np.interp(slowed, frames, column) for column in centers.T])


def poses(
    random: Generator, centers: np.ndarray, span_px: float, *, faces_forward: bool, indoors: bool
) -> list[Pose]:
    """What has wings faces the way that it goes, and banks. A multirotor faces any way, and leans."""
    frames = len(centers)
    sway = wobble(random, frames, 45, 3)
    if faces_forward:
        head_on = random.random() < HEAD_ON_SHARE
        off_course = random.choice([-1, 1]) * (
            random.normal(np.pi / 2, 0.15) if head_on else random.uniform(0, 1.4)
        )
        leftward = centers[-1, 0] < centers[0, 0]
        angles = (
            np.array([np.pi * leftward + off_course, random.normal(0, 0.15), random.normal(0, 0.3)])
            + sway * 0.1
        )
    else:
        angles = np.array([random.uniform(0, 2 * np.pi), *random.normal(0, 0.13, 2)]) + sway * (
            0.15,
            0.05,
            0.05,
        )
    spans = span_px * np.exp(0.08 * wobble(random, frames, 300)[:, 0])
    elevation = random.uniform(-0.6, 0.3) if indoors else min(abs(random.normal(0, 0.3)) - 0.03, 1.3)
    return [
        Pose(*row) for row in np.column_stack([centers, spans, angles, np.full(frames, elevation)]).tolist()
    ]
