"""One camera model, which serves labelling, locating and the simulator."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from motiondet.errors import InputError, MotiondetError
from motiondet.frame import USUAL_FRAME_RATE
from motiondet.labels.video_labels import Size
from motiondet.terminal import log

NEAREST_M = 0.05
UNDISTORTING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-3)


@dataclass(frozen=True, eq=False)
class CalibratedCamera:
    """OpenCV's conventions: a world point X lies at `rotation @ X + translation`; x is right, and y down."""

    name: str
    rotation: np.ndarray
    translation: np.ndarray
    matrix: np.ndarray
    size: Size
    distortion: np.ndarray = field(default_factory=lambda: np.zeros(5))
    distortion_is_doubtful: bool = False  # the file does not say what its coefficients mean
    frame_rate: float | None = None

    @property
    def position(self) -> np.ndarray:
        return -self.translation @ self.rotation

    @property
    def focal_px(self) -> float:
        return float(self.matrix[0, 0])

    def undistorted(self) -> "CalibratedCamera":
        return replace(self, distortion=np.zeros(5))

    def in_own_frame(self, points: np.ndarray) -> np.ndarray:
        return points @ self.rotation.T + self.translation

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) world points to (..., 2) pixels; NaN behind the camera."""
        own = self.in_own_frame(points)
        ideal = own[..., :2] / np.where(own[..., 2:] > NEAREST_M, own[..., 2:], np.nan)
        if not self.distortion.any() or not ideal.size:
            return ideal @ self.matrix[:2, :2].T + self.matrix[:2, 2]
        # Past the corners, where nothing was calibrated, the polynomial may fold back into the picture.
        limit = np.linalg.norm(self.rays(np.array([(0, 0), self.size], float)), axis=1).max()
        beyond = np.maximum(np.linalg.norm(ideal, axis=-1, keepdims=True) / limit, 1)
        rays = np.concatenate([ideal / beyond, np.ones_like(beyond)], axis=-1).reshape(-1, 3)
        pixels = cv2.projectPoints(rays, np.zeros(3), np.zeros(3), self.matrix, self.distortion)[0]
        return (pixels.reshape(ideal.shape) - self.matrix[:2, 2]) * beyond + self.matrix[:2, 2]

    def rays(self, pixels: np.ndarray) -> np.ndarray:
        """(n, 2) pixels to (x / z, y / z) in the camera's frame."""
        if not self.distortion.any() or not len(pixels):
            return (pixels - self.matrix[:2, 2]) @ np.linalg.inv(self.matrix[:2, :2]).T
        points = np.ascontiguousarray(pixels[:, None], np.float64)
        return cv2.undistortPoints(points, self.matrix, self.distortion, criteria=UNDISTORTING)[:, 0]


def with_distortion(cameras: Sequence[CalibratedCamera], wanted: bool | None) -> list[CalibratedCamera]:
    """Where there are no detections to decide by, None leaves out doubtful coefficients."""
    kept = [not camera.distortion_is_doubtful if wanted is None else wanted for camera in cameras]
    if any(camera.distortion.any() for camera in cameras):
        log(f"using distortion {'on' if any(kept) else 'off'}")
    return [camera if keep else camera.undistorted() for camera, keep in zip(cameras, kept, strict=True)]


def frame_rate_of(stated: Iterable[float | None]) -> float:
    """The one rate of synchronized cameras."""
    rates = [rate for rate in stated if rate]
    if not rates:
        log(f"no file states a frame rate, so it is taken as {USUAL_FRAME_RATE:g}; --fps gives another")
    elif max(rates) > 1.01 * min(rates):
        raise MotiondetError(
            f"the cameras are not synchronized: they run at {min(rates):g} to {max(rates):g} FPS"
        )
    return rates[0] if rates else USUAL_FRAME_RATE


def match_names(cameras: Sequence[CalibratedCamera], names: Iterable[str]) -> dict[str, CalibratedCamera]:
    """The camera whose name is part of each name, as cam1 is of `cam1i_s` but not of `cam12`."""
    matched: dict[str, CalibratedCamera] = {}
    for name in names:
        fitting = [camera for camera in cameras if _is_part(camera.name, name)]
        longest = max(fitting, key=lambda camera: len(camera.name), default=None)
        if longest is None or any(camera.name.lower() not in longest.name.lower() for camera in fitting):
            known = ", ".join(camera.name for camera in cameras)
            raise InputError(name, f"its name must hold that of exactly one camera; they are {known}")
        if twins := [other for other, camera in matched.items() if camera is longest]:
            raise InputError(name, f"is of the camera {longest.name}, as {twins[0]} is; give one recording")
        matched[name] = longest
    return matched


def _is_part(part: str, name: str) -> bool:
    before, after = r"(?<!\d)" * part[0].isdigit(), r"(?!\d)" * part[-1].isdigit()
    return bool(re.search(before + re.escape(part) + after, name, re.IGNORECASE))
