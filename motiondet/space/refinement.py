"""A camera corrected so that known positions fall on its detections."""

from dataclasses import replace

import numpy as np
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from motiondet.detections import centers
from motiondet.space.accuracy import MIN_PAIRS, Truth
from motiondet.space.camera import CalibratedCamera
from motiondet.space.locating import View

# How far a calibration is expected to be out: radians, meters, and a share of the focal length.
DOUBTS = np.array([0.02] * 3 + [0.1] * 3 + [0.05])
NOISE_PX = 3.0
INDEPENDENT_POINTS = 50  # frames that follow each other share their errors
MOST_POINTS = 2000


def refined(view: View, truth: Truth, end_frame: int, gate_px: float) -> View:
    """From the frames before `end_frame`."""
    drones = view.drones[view.drones.frames < end_frame]
    drones = drones[:: len(drones) // MOST_POINTS + 1]
    seen, true = centers(drones.boxes), truth.at(drones.frames)
    distances = np.nan_to_num(np.linalg.norm(view.camera.project(true) - seen[:, None], axis=2), nan=np.inf)
    near = distances.min(axis=1) < 2 * gate_px
    if near.sum() < MIN_PAIRS:
        return view
    seen, true = seen[near], true[near, distances[near].argmin(axis=1)]
    weight = np.sqrt(min(INDEPENDENT_POINTS / len(seen), 1)) / NOISE_PX

    def residuals(changes: np.ndarray) -> np.ndarray:
        errors = np.nan_to_num(_changed(view.camera, changes * DOUBTS).project(true) - seen, nan=gate_px)
        damped = errors / (1 + (errors / NOISE_PX) ** 2) ** 0.25  # a bad box must not pull much
        return np.concatenate([weight * damped.ravel(), changes])

    return view._replace(camera=_changed(view.camera, least_squares(residuals, 0 * DOUBTS).x * DOUBTS))


def _changed(camera: CalibratedCamera, changes: np.ndarray) -> CalibratedCamera:
    rotation = Rotation.from_rotvec(changes[:3]).as_matrix() @ camera.rotation
    matrix = camera.matrix * (1 + changes[6] * np.array([1, 1, 0]))
    translation = -rotation @ (camera.position + changes[3:6])
    return replace(camera, rotation=rotation, translation=translation, matrix=matrix)
