"""The same method from stock parts: OpenCV's front end on every core, then the shipped network in torch."""

from collections import deque
from collections.abc import Generator, Iterable
from typing import Any

import cv2
import numpy as np

from motiondet.classify.crops import motion_crops
from motiondet.classify.model_file import SHIPPED_MODEL, load_model
from motiondet.cores import usable_cores
from motiondet.detections import DRONE, NO_TRACK, Detections, FrameResult, centers
from motiondet.frame import Frame
from motiondet.motion.front_end import MotionSettings, largest_regions
from motiondet.motion.history import LAG_FRAMES
from motiondet.motion.levels import UNIT
from motiondet.motion.subtractors import make_subtractor

BACKGROUND_EVERY_FRAMES = 25  # MOG2 takes long to draw its background


class StockFrontEnd:
    """MOG2, a 3x3 median, a dilation like ours and connected components, on the Y plane."""

    def __init__(self) -> None:
        cv2.setNumThreads(usable_cores())
        self.subtractor: Any = make_subtractor("mog2")
        self._square = cv2.getStructuringElement(cv2.MORPH_RECT, (2 * MotionSettings.join_px + 1,) * 2)

    def update(self, frame: Frame) -> np.ndarray:
        mask = cv2.dilate(cv2.medianBlur(self.subtractor.apply(frame.luma), 3), self._square)
        stats = cv2.connectedComponentsWithStats(mask)[2][1:].astype(float)
        boxes = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])
        return largest_regions(boxes, stats[:, 4], MotionSettings.max_regions).boxes


class StockDetector:
    def __init__(self, device: str) -> None:
        import torch

        from motiondet.classify.network import WithSoftmax, network_of

        torch.set_num_threads(usable_cores())
        self._model, self._device = load_model(SHIPPED_MODEL), device
        self._network = WithSoftmax(network_of(self._model)).requires_grad_(False).to(device)
        self._reset()

    def describe(self) -> dict[str, Any]:
        return {"device": self._device, "settings": {"runtime": "OpenCV, torch"}}

    def run(self, frames: Iterable[Frame]) -> Generator[FrameResult, None, None]:
        self._reset()
        yield from map(self.step, frames)

    def step(self, frame: Frame) -> FrameResult:
        boxes, grays = self._front_end.update(frame), self._grays
        if frame.index % BACKGROUND_EVERY_FRAMES == 0 or grays[-1].shape != frame.luma.shape:
            self._background = self._front_end.subtractor.getBackgroundImage().astype(np.int16) * UNIT
        grays.append(np.ascontiguousarray(frame.luma))
        scores = np.zeros(0)
        if len(boxes):
            scores = self.classify(motion_crops(grays[-1], self._background, grays[0], boxes, centers(boxes)))
        same = [np.full(len(boxes), value) for value in (frame.index, NO_TRACK, DRONE)]
        found = Detections(same[0], same[1], same[2], scores, boxes)
        height, width = frame.luma.shape
        return FrameResult(
            frame.index, frame.time, width, height, found[scores >= self._model.threshold], found
        )

    def classify(self, crops: np.ndarray) -> np.ndarray:
        import torch

        batch = torch.from_numpy(crops).to(self._device, memory_format=torch.channels_last)
        return self._network(batch)[:, self._model.classes.index(DRONE)].cpu().numpy()

    def _reset(self) -> None:
        self._front_end = StockFrontEnd()
        self._grays: deque[np.ndarray] = deque(maxlen=LAG_FRAMES + 1)
