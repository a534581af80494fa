"""Moving a picture back onto the background, so that the kernels see a camera that stands still."""

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.background import AdaptiveBackground
from motiondet.motion.camera import CameraMotion
from motiondet.motion.history import LAG_FRAMES, GrayHistory
from motiondet.motion.levels import UNIT

SLACK_PX = 0.15  # left uncorrected: the background then drifts to a whole offset, which needs no blending
MAX_OFFSET_PX, MAX_USUAL_OFFSET_PX = 16, 2.5  # beyond either, the background moves to the picture
USUAL_OVER_FRAMES = 20
MOVED_PX = 2.0  # from the usual offset; less is not worth telling
MAX_LOST_FRAMES = 90  # then a scene that never comes to rest is learnt anew


class Steadier:
    def __init__(self, history: GrayHistory, model: AdaptiveBackground) -> None:
        self._history, self._model = history, model
        self._camera = CameraMotion(model.mean)
        self._usual = np.zeros(2)
        self.offset = np.zeros(2)  # (x, y) from the steadied picture to the frame
        self.rebased: np.ndarray | None = None  # how far the background moved in this frame, if it did
        self.moved = False
        self.lost_frames = 0  # in a row, after a cut or in a pan too fast to follow
        self.new_scene = False  # the camera has come to rest on something else

    def steady(self) -> None:
        """Rewrite the newest picture of the history."""
        camera, history = self._camera, self._history
        camera.update(history.now)
        self.lost_frames, self.rebased = (self.lost_frames + 1) * camera.lost, None
        self.new_scene = self.lost_frames > LAG_FRAMES and (
            self.lost_frames > MAX_LOST_FRAMES or camera.is_at_rest(history.now, history.earlier)
        )
        if not self._usual.any() and abs(camera.offset).max() <= SLACK_PX:  # as nearly always
            self.offset, self.moved = self._usual, camera.lost
            return
        self.moved = camera.lost or bool(abs(camera.offset - self._usual).max() > MOVED_PX)
        self._usual = self._usual + (camera.offset - self._usual) / USUAL_OVER_FRAMES
        far = abs(camera.offset).max() > MAX_OFFSET_PX
        if far or abs(self._usual).max() > MAX_USUAL_OFFSET_PX:
            self.rebased = np.rint(camera.offset if far else self._usual)
            for plane, gain in self._planes():
                _move(plane, self.rebased)
                _fill_in(plane, self.rebased, history.now, gain)
            camera.rebase(self.rebased)
            self._usual = self._usual - self.rebased
        self.offset = camera.offset - (camera.offset - np.rint(camera.offset)).clip(-SLACK_PX, SLACK_PX)
        if self.offset.any():
            _slide(history.now, self._model.mean, self.offset[0], self.offset[1], history.spare)
            history.take_spare()
            if self.rebased is not None:  # again, now that the picture lies where the planes do
                for plane, gain in self._planes():
                    _fill_in(plane, self.rebased, history.now, gain)

    def _planes(self) -> list[tuple[np.ndarray, int]]:
        """All that lies as the background does, each with what a gray level newly in view starts as there."""
        return [
            *((picture, 1) for picture in self._history.older),
            (self._model.mean, UNIT),
            (self._model.tolerance, 0),
        ]


def _kept_after(step: np.ndarray, shape: tuple[int, ...]) -> tuple[int, int, int, int]:
    """The left, top, right and bottom of what is still known after a move by (x, y)."""
    size = np.array(shape[::-1])
    left, top, right, bottom = (
        np.concatenate([step.clip(0, size), (size + step).clip(0, size)]).astype(int).tolist()
    )
    return left, top, right, bottom


def _move(plane: np.ndarray, step: np.ndarray) -> None:
    left, top, right, bottom = _kept_after(step, plane.shape)
    old_left, old_top, old_right, old_bottom = _kept_after(-step, plane.shape)
    plane[top:bottom, left:right] = plane[old_top:old_bottom, old_left:old_right]


def _fill_in(plane: np.ndarray, step: np.ndarray, gray: np.ndarray, gain: int) -> None:
    left, top, right, bottom = _kept_after(step, plane.shape)
    for strip in (np.s_[:top], np.s_[bottom:], np.s_[:, :left], np.s_[:, right:]):
        plane[strip] = gray[strip].astype(plane.dtype) * gain


@kernel
def _slide(
    gray: np.ndarray, background: np.ndarray, across: float, down: float, steadied: np.ndarray
) -> None:
    """Blend the four nearest pixels. Where the picture does not reach, show the background."""
    height, width = gray.shape
    whole_x, whole_y = int(np.floor(across)), int(np.floor(down))
    part_x, part_y, short = across - whole_x, down - whole_y, np.uint16
    b, c, d = (
        short(256 * part_x * (1 - part_y)),
        short(256 * (1 - part_x) * part_y),
        short(256 * part_x * part_y),
    )
    a = short(256 - b - c - d)
    for y in range(height):
        first, end = min(max(-whole_x, 0), width), max(min(width - 1 - whole_x, width), 0)
        if not 0 <= y + whole_y < height - 1 or end <= first:
            first = end = 0
        else:
            above, below = gray[y + whole_y, first + whole_x :], gray[y + whole_y + 1, first + whole_x :]
            row = steadied[y, first:end]
            for x in range(len(row)):
                upper = short(short(a * above[x]) + short(b * above[x + 1]))
                row[x] = short(upper + short(c * below[x]) + short(d * below[x + 1]) + 128) >> 8
        for x in range(first):
            steadied[y, x] = (background[y, x] + UNIT // 2) // UNIT
        for x in range(end, width):
            steadied[y, x] = (background[y, x] + UNIT // 2) // UNIT
