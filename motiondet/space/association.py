"""From each frame's detections in several cameras to points, for an unknown number of drones."""

from typing import NamedTuple

import numpy as np

from motiondet.jit import kernel
from motiondet.space.camera import NEAREST_M

NONE = -1
REFITS = 4
SAME_DRONE_SHARE = 0.6  # of a drone's size; a second point this near comes from doubled detections


class Rig(NamedTuple):
    poses: np.ndarray  # (cameras, 3, 4): rotation and translation
    focals_px: np.ndarray
    essentials: np.ndarray  # [one, other] takes a ray of one to its epipolar line in the other


class Sightings(NamedTuple):
    """A row for each detection, in frame order."""

    frames: np.ndarray
    cameras: np.ndarray
    rays: np.ndarray  # (x / z, y / z)
    sizes_px: np.ndarray
    gates_px: np.ndarray  # how far from its center a point may project


class Points(NamedTuple):
    frames: np.ndarray
    positions: np.ndarray
    members: np.ndarray  # (points, cameras): the row of each camera's sighting, or NONE
    errors_px: np.ndarray  # (points, cameras), or NaN
    sizes: np.ndarray  # meters across the drone, from its boxes


def rig_of(rotations: np.ndarray, translations: np.ndarray, focals_px: np.ndarray) -> Rig:
    turns = rotations[None] @ rotations[:, None].swapaxes(2, 3)
    shifts = translations[None] - (turns @ translations[:, None, :, None])[..., 0]
    essentials = np.cross(shifts[..., None], turns, axis=2)
    return Rig(np.dstack([rotations, translations]), focals_px, np.ascontiguousarray(essentials))


def associate(rig: Rig, seen: Sightings) -> Points:
    return Points(*_associate(rig, seen))


@kernel
def _associate(rig: Rig, seen: Sightings) -> tuple[np.ndarray, ...]:
    """In each frame, the point that most cameras agree on takes its sightings, until no two agree."""
    most, cameras = len(seen.frames) // 2, len(rig.poses)
    frames, positions, sizes = np.empty(most, np.int64), np.empty((most, 3)), np.empty(most)
    members, errors = np.empty((most, cameras), np.int64), np.empty((most, cameras))
    free, count, first = np.ones(len(seen.frames), np.bool_), 0, 0
    while first < len(seen.frames):
        end, earlier = np.searchsorted(seen.frames, seen.frames[first] + 1), count
        while count < most and _best_point(rig, seen, first, end, free, positions[count], members[count]):
            frames[count], sizes[count], views = seen.frames[first], 0, 0
            for camera, row in enumerate(members[count]):
                errors[count, camera] = np.nan
                if row != NONE:
                    free[row], views = False, views + 1
                    errors[count, camera], depth = _error(rig, seen, row, positions[count])
                    sizes[count] += seen.sizes_px[row] * depth / rig.focals_px[camera]
            sizes[count] /= views
            gaps = np.sqrt(((positions[earlier:count] - positions[count]) ** 2).sum(axis=1))
            count += views > 2 or not (gaps < SAME_DRONE_SHARE * sizes[count]).any()
        first = end
    return frames[:count], positions[:count], members[:count], errors[:count], sizes[:count]


@kernel
def _best_point(
    rig: Rig,
    seen: Sightings,
    first: int,
    end: int,
    free: np.ndarray,
    best: np.ndarray,
    best_members: np.ndarray,
) -> bool:
    point, members, best_score = np.empty(3), np.empty(len(rig.poses), np.int64), 0.0
    for one in range(first, end):
        for other in range(one + 1, end):
            if not (free[one] and free[other] and _on_epipolar_line(rig, seen, one, other)):
                continue
            if (
                best_score
                and best_members[seen.cameras[one]] == one
                and best_members[seen.cameras[other]] == other
            ):
                continue
            members[:] = NONE
            members[seen.cameras[one]], members[seen.cameras[other]] = one, other
            score = 0.0
            for _ in range(2):
                _triangulate(rig, seen, members, point, 1)
                score = _gather(rig, seen, first, end, free, point, members)
                if not score:
                    break
            if score > best_score:
                best_score, best_members[:] = score, members
    if best_score:
        _triangulate(rig, seen, best_members, best, REFITS)
    return best_score > 0


@kernel
def _on_epipolar_line(rig: Rig, seen: Sightings, one: int, other: int) -> bool:
    if seen.cameras[one] == seen.cameras[other]:
        return False
    matrix, (x, y) = rig.essentials[seen.cameras[one], seen.cameras[other]], seen.rays[one]
    a = matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2]
    b = matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2]
    c = matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2]
    distance = abs(a * seen.rays[other, 0] + b * seen.rays[other, 1] + c) / np.hypot(a, b)
    return distance * rig.focals_px[seen.cameras[other]] <= seen.gates_px[one] + seen.gates_px[other]


@kernel
def _error(rig: Rig, seen: Sightings, row: int, point: np.ndarray) -> tuple[float, float]:
    """Pixels between a sighting and the point, and the point's depth in that camera."""
    pose = rig.poses[seen.cameras[row]]
    x = pose[0, 0] * point[0] + pose[0, 1] * point[1] + pose[0, 2] * point[2] + pose[0, 3]
    y = pose[1, 0] * point[0] + pose[1, 1] * point[1] + pose[1, 2] * point[2] + pose[1, 3]
    z = pose[2, 0] * point[0] + pose[2, 1] * point[1] + pose[2, 2] * point[2] + pose[2, 3]
    if not z > NEAREST_M:
        return np.inf, NEAREST_M
    gap = np.sqrt((x / z - seen.rays[row, 0]) ** 2 + (y / z - seen.rays[row, 1]) ** 2)
    return gap * rig.focals_px[seen.cameras[row]], z


@kernel
def _gather(
    rig: Rig, seen: Sightings, first: int, end: int, free: np.ndarray, point: np.ndarray, members: np.ndarray
) -> float:
    """Take each camera's nearest sighting. Each scores up to 1; under two cameras score nothing."""
    members[:] = NONE
    shares = np.ones(len(members))
    for row in range(first, end):
        share = _error(rig, seen, row, point)[0] / seen.gates_px[row] if free[row] else 1.0
        if share < shares[seen.cameras[row]]:
            members[seen.cameras[row]], shares[seen.cameras[row]] = row, share
    score, views = 0.0, 0
    for share in shares:
        if share < 1:
            score, views = score + 1 - share**2 / 2, views + 1
    return score if views > 1 else 0.0


@kernel
def _triangulate(rig: Rig, seen: Sightings, members: np.ndarray, point: np.ndarray, rounds: int) -> None:
    """Linear least squares, reweighted to count errors as shares of their gates, and outliers less."""
    sums = np.empty((3, 4))
    for done in range(rounds):
        sums[:] = 0
        for camera, row in enumerate(members):
            if row == NONE:
                continue
            pose, weight = rig.poses[camera], 1.0
            if done:
                error, depth = _error(rig, seen, row, point)
                gate = seen.gates_px[row]
                weight = (rig.focals_px[camera] / depth / gate) ** 2 / (1 + min(2 * error / gate, 9) ** 2)
            for axis in range(2):
                ray = seen.rays[row, axis]
                for i in range(3):
                    for j in range(4):
                        sums[i, j] += (
                            weight * (pose[axis, i] - ray * pose[2, i]) * (pose[axis, j] - ray * pose[2, j])
                        )
        for pivot in range(3):  # Gauss-Jordan; parallel rays give NaN, which fits no sighting
            for i in range(3):
                factor = sums[i, pivot] / sums[pivot, pivot] * (i != pivot)
                for j in range(4):
                    sums[i, j] -= factor * sums[pivot, j]
        for axis in range(3):
            point[axis] = -sums[axis, 3] / sums[axis, axis]
