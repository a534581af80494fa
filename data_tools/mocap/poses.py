"""Each drone's cross found among unnamed markers, and its position and axes at any time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from data_tools.mocap.drones import Drone
from motiondet.jit import kernel
from motiondet.space.markers import Markers, at_times

MISSING = -1
MAX_STEP_M = 0.3  # between neighboring samples; more is a jump, which is not blended


class Poses(NamedTuple):
    """NaN where there is none."""

    origins: np.ndarray  # (n, 3)
    axes: np.ndarray  # (n, 3, 3), with x, y and z as columns

    @property
    def known(self) -> np.ndarray:
        return ~np.isnan(self.origins[:, 0])


def poses_of(markers: Markers, drones: Sequence[Drone], times: np.ndarray) -> list[Poses]:
    distances, tolerances = (
        np.array([getattr(drone, key) for drone in drones]) for key in ("distances", "tolerance")
    )
    columns = _identify(markers.positions, distances, tolerances)
    every = []
    for place, drone in enumerate(drones):
        own = columns[:, place]
        crosses = np.take_along_axis(markers.positions, own[..., None], axis=1)
        crosses[own == MISSING] = np.nan
        crosses = _completed(crosses, drone)
        jumps = np.linalg.norm(np.diff(crosses[:, 0], axis=0), axis=1) > MAX_STEP_M
        crosses[1:][jumps] = np.nan
        every.append(frames_of(at_times(crosses, markers.rate_hz, times)))
    return every


def frames_of(crosses: np.ndarray) -> Poses:
    """The origin is B's foot on AC; x points to A, and y toward D."""
    a, b, c, d = crosses.swapaxes(0, 1)
    x = _unit(a - c)
    origins = c + x * ((b - c) * x).sum(axis=1, keepdims=True)
    z = _unit(np.cross(x, d - origins))  # real arms are not quite square, and the box must be
    return Poses(origins + 0 * z, np.stack([x, np.cross(z, x), z], axis=2))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _completed(crosses: np.ndarray, drone: Drone) -> np.ndarray:
    """Put back a lone missing marker, by the shape that the cross has where it is whole."""
    seen = ~np.isnan(crosses[..., 0])
    shape, whole = drone.cross, crosses[seen.all(axis=1)]
    if len(whole):
        poses = frames_of(whole)
        shape = np.median((whole - poses.origins[:, None]) @ poses.axes, axis=0)
    for sample in np.flatnonzero(seen.sum(axis=1) == 3):
        there, own = crosses[sample, seen[sample]], shape[seen[sample]]
        turn = Rotation.align_vectors(there - there.mean(axis=0), own - own.mean(axis=0))[0]
        crosses[sample, ~seen[sample]] = there.mean(axis=0) + turn.apply(
            shape[~seen[sample]] - own.mean(axis=0)
        )
    return crosses


@kernel
def _identify(positions: np.ndarray, distances: np.ndarray, tolerances: np.ndarray) -> np.ndarray:
    """(samples, drones, 4): the columns of A, B, C and D. Whole crosses choose first, best fit first."""
    columns = np.full((len(positions), len(distances), 4), MISSING)
    earlier, latest = np.full((len(distances), 4, 3), np.nan), np.full((len(distances), 4, 3), np.nan)
    gaps, trial = np.empty((positions.shape[1], positions.shape[1])), np.empty(4, np.int64)
    for sample, points in enumerate(positions):
        earlier[:], latest[:] = latest, np.nan
        for one in range(len(points)):
            for other in range(len(points)):
                squared = 0.0
                for axis in range(3):
                    squared += (points[one, axis] - points[other, axis]) ** 2
                gaps[one, other] = np.sqrt(squared) if one != other else np.nan
        waiting = list(range(len(distances)))
        while waiting:
            best, chosen, found = np.inf, MISSING, trial.copy()
            for drone in waiting:
                cost = _best_cross(points, gaps, distances[drone], tolerances[drone], earlier[drone], trial)
                if cost < best:
                    best, chosen, found[:] = cost, drone, trial
            if chosen == MISSING:
                break
            waiting.remove(chosen)
            columns[sample, chosen] = found
            for marker, column in enumerate(found):
                if column != MISSING:
                    gaps[column], gaps[:, column], latest[chosen, marker] = np.nan, np.nan, points[column]
    return columns


@kernel
def _best_cross(
    points: np.ndarray,
    gaps: np.ndarray,
    distances: np.ndarray,
    tolerance: float,
    earlier: np.ndarray,
    found: np.ndarray,
) -> float:
    """The misfit of the best four markers.

    Three count 1 m more, and only if no other three fit, or if they are where they were a sample earlier.
    """
    best, triples, least_move, triple = np.inf, 0, np.inf, np.full(4, MISSING)
    for lacking, i, j, k in ((3, 0, 1, 2), (2, 0, 1, 3), (1, 0, 2, 3), (0, 1, 2, 3)):
        for one in range(len(gaps)):
            for two in range(len(gaps)):
                if not abs(gaps[one, two] - distances[i, j]) <= tolerance:
                    continue
                for three in range(len(gaps)):
                    first, second = (
                        abs(gaps[one, three] - distances[i, k]),
                        abs(gaps[two, three] - distances[j, k]),
                    )
                    if not (first <= tolerance and second <= tolerance):
                        continue
                    triples += 1
                    move = 0.0
                    for marker, column in ((i, one), (j, two), (k, three)):
                        move += np.abs(points[column] - earlier[marker]).sum() / 3
                    if triples == 1 or move < least_move:
                        least_move = move if move < np.inf else np.inf
                        triple[lacking], triple[i], triple[j], triple[k] = MISSING, one, two, three
                    for four in range(len(gaps) if lacking == 3 else 0):
                        misfits = (
                            abs(gaps[one, four] - distances[0, 3]),
                            abs(gaps[two, four] - distances[1, 3]),
                            abs(gaps[three, four] - distances[2, 3]),
                        )
                        cost = sum(misfits) + first + second + abs(gaps[one, two] - distances[0, 1])
                        if max(misfits) <= tolerance and cost < best:
                            best, found[:] = cost, (one, two, three, four)
        if best < np.inf:
            return best
    found[:] = triple
    return 1.0 if triples == 1 or least_move < MAX_STEP_M / 3 else np.inf
