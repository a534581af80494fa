"""Points linked into flights with steady ids."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from motiondet.space.association import NONE, Points

MAX_GAP_SECONDS, MIN_SECONDS = 1.0, 0.2
MAX_SURPRISE_M_PER_S = 6.0  # between a flight's expected and true speeds
VELOCITY_GAIN = 0.4
FEW_VIEWS_SECONDS = 1.0  # two rays cross by chance, so of many cameras, two alone must agree this long


class Flights(NamedTuple):
    """A row for each point, by frame and then track."""

    frames: np.ndarray
    tracks: np.ndarray
    positions: np.ndarray
    cameras: np.ndarray  # how many saw it
    errors_px: np.ndarray  # the mean over those


@dataclass
class _Flight:
    rows: list[int]
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(3))  # a frame


def link_points(points: Points, frame_rate: float) -> Flights:
    views = (points.members != NONE).sum(axis=1)
    many_cameras = points.members.shape[1] > 2
    tracks, number = np.zeros(len(views), np.int64), 0
    lengths = np.ptp(points.frames) + 1 if len(views) else 0
    for flight in _link(points, frame_rate):
        seconds = FEW_VIEWS_SECONDS if many_cameras and np.median(views[flight.rows]) < 3 else MIN_SECONDS
        if len(flight.rows) >= min(seconds * frame_rate, lengths):
            tracks[flight.rows] = number = number + 1
    rows = np.flatnonzero(tracks)
    rows = rows[np.lexsort((tracks[rows], points.frames[rows]))]
    errors = np.nanmean(points.errors_px[rows], axis=1)
    return Flights(points.frames[rows], tracks[rows], points.positions[rows], views[rows], errors)


def _link(points: Points, frame_rate: float) -> list[_Flight]:
    every: list[_Flight] = []
    live: list[_Flight] = []
    frames, starts = np.unique(points.frames, return_index=True)
    for frame, rows in zip(
        frames.tolist(), np.split(np.arange(len(points.frames)), starts[1:]), strict=False
    ):
        live = [
            flight
            for flight in live
            if frame - points.frames[flight.rows[-1]] <= MAX_GAP_SECONDS * frame_rate
        ]
        left = set(rows.tolist())
        if live:
            lasts = [flight.rows[-1] for flight in live]
            gaps = frame - points.frames[lasts]
            expected = points.positions[lasts] + gaps[:, None] * np.array(
                [flight.velocity for flight in live]
            )
            surprises = points.positions[rows] - expected[:, None]
            distances = np.linalg.norm(surprises, axis=2)
            gates = (points.sizes[lasts] + MAX_SURPRISE_M_PER_S * gaps / frame_rate)[:, None]
            # A newborn flight may be a stray point, and must not take over an old one's drone.
            doubts = np.array([points.sizes[flight.rows[-1]] / len(flight.rows) for flight in live])[:, None]
            costs = np.where(distances <= gates, distances + doubts, 1e6)
            for which, point in zip(*linear_sum_assignment(costs), strict=True):
                if distances[which, point] <= gates[which, 0]:
                    live[which].velocity = (
                        live[which].velocity + VELOCITY_GAIN * surprises[which, point] / gaps[which]
                    )
                    live[which].rows.append(int(rows[point]))
                    left.remove(int(rows[point]))
        born = [_Flight([row]) for row in sorted(left)]
        live += born
        every += born
    return every
