"""Flights against true positions. Whatever is fitted takes the first third, and the rest is scored."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from motiondet.errors import InputError
from motiondet.space.flights import Flights
from motiondet.space.markers import Markers, at_times, read_markers

MATCH_M = 0.5
MAX_BODY_M = 2.0  # markers further apart are not on one drone
SHIFTS_SECONDS = sorted(np.arange(-50, 51) * 0.005, key=abs)  # the least wins a tie
FITTED_FRAMES = 600
MIN_PAIRS = 10


class Truth(NamedTuple):
    bodies: list[Markers]  # each with one point: the middle of a drone's markers
    delay_seconds: float  # the markers' time at frame 0
    frame_rate: float
    offset: np.ndarray = np.zeros(3)  # from the markers to what the cameras take for the middle

    def at(self, frames: np.ndarray) -> np.ndarray:
        """(frames, drones, 3), with NaN where a drone's place is unknown."""
        times = frames / self.frame_rate + self.delay_seconds
        return (
            np.hstack([at_times(body.positions, body.rate_hz, times) for body in self.bodies]) + self.offset
        )


class Score(NamedTuple):
    true_positions: int
    found_share: float
    median_mm: float
    p95_mm: float


def load_truth(
    paths: Sequence[Path], rate_hz: float | None, delay_seconds: float, frame_rate: float
) -> Truth:
    """A file holds one drone, or one for each subject in names such as `Subject:marker`."""
    bodies = []
    for path in paths:
        markers = read_markers(path, rate_hz)
        subjects = np.array([name.rpartition(":")[0] for name in markers.names])
        for subject in dict.fromkeys(subjects.tolist()):
            own = markers.positions[:, subjects == subject]
            if (np.ptp(own, axis=1).max(axis=1) > MAX_BODY_M).mean() > 0.05:
                raise InputError(path, "its markers are not of one drone; name them as in Drone1:marker1")
            bodies.append(Markers(own.mean(axis=1, keepdims=True), markers.rate_hz, [subject]))
    return Truth(bodies, delay_seconds, frame_rate)


def _misses(flights: Flights, truth: Truth, frames: np.ndarray) -> np.ndarray:
    """For each true position in these frames, the vector to its found one, or NaN."""
    true = truth.at(frames)
    known, misses = ~np.isnan(true[..., 0]), np.full(true.shape, np.nan)
    firsts, ends = (np.searchsorted(flights.frames, frames + step).tolist() for step in (0, 1))
    for place, (first, end) in enumerate(zip(firsts, ends, strict=True)):
        gaps = flights.positions[None, first:end] - true[place, :, None]
        distances = np.fmin(np.linalg.norm(gaps, axis=2), MATCH_M)
        for drone, point in zip(*linear_sum_assignment(distances), strict=True):
            if distances[drone, point] < MATCH_M:
                misses[place, drone] = gaps[drone, point]
    return misses[known]


def score(flights: Flights, truth: Truth, frames: np.ndarray) -> Score:
    errors = 1000 * np.linalg.norm(_misses(flights, truth, frames), axis=1)
    found = errors[~np.isnan(errors)]
    median, p95 = np.percentile(found, [50, 95]).round(1).tolist() if len(found) else (np.nan, np.nan)
    return Score(len(errors), len(found) / max(len(errors), 1), median, p95)


def aligned(flights: Flights, truth: Truth, frames: np.ndarray) -> Truth | None:
    """With the offsets in time and space that fit these frames best. None if too little matches."""
    frames = frames[:: len(frames) // FITTED_FRAMES + 1]
    trials: list[tuple[float, int, Truth]] = []
    for shift in SHIFTS_SECONDS:
        shifted = truth._replace(delay_seconds=truth.delay_seconds + shift)
        misses = _misses(flights, shifted, frames)
        if (found := ~np.isnan(misses[:, 0])).sum() >= max(MIN_PAIRS, len(misses) / 4):
            offset = np.median(misses[found], axis=0)
            cost = np.fmin(np.linalg.norm(misses - offset, axis=1), MATCH_M).mean().round(5)
            trials.append((cost, len(trials), shifted._replace(offset=truth.offset + offset)))
    return min(trials)[2] if trials else None
