"""YOLO behind the same interface as the motion detector."""

from collections.abc import Generator, Iterable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from motiondet.classify.devices import resolve_device
from motiondet.detections import DRONE, NO_TRACK, Detections, FrameResult
from motiondet.errors import InputError, UsageError
from motiondet.frame import Frame
from motiondet.ignore import Ignored, IgnoreSource
from motiondet.interface import SCORE_DIGITS, AnyPath, model_record, threshold_of
from motiondet.onnx_runtime import onnx_cuda_obstacle
from motiondet.terminal import log, some
from motiondet.video.prefetch import prefetched
from motiondet.yolo.boxes import NMS_IOU, decode, letterbox
from motiondet.yolo.network import YoloNetwork

THRESHOLD = 0.25  # Ultralytics' own
CANDIDATE_SCORE = 0.01
NATIVE = "native"
SIZES_PX = range(32, 8193)


class YoloDetector:
    """Judges each frame by itself, so its boxes have no tracks.

    Args:
        model: An .onnx file from `motiondet yolo-train` or `yolo export`.
        size: Frames are shrunk to this longer side, or not at all if "native". The default is the export's.
        device: "auto" takes CUDA if there is a GPU and onnxruntime-gpu, else the CPU.
        min_score: Replaces the threshold of 0.25.
        ignore: As for `Detector`.
    """

    def __init__(
        self,
        model: AnyPath,
        *,
        size: int | str | None = None,
        device: str = "auto",
        min_score: float | None = None,
        ignore: IgnoreSource | None = None,
    ) -> None:
        self._ignored = Ignored(ignore)
        if size not in (None, NATIVE) and not (str(size).isdecimal() and int(size or 0) in SIZES_PX):
            raise UsageError(
                f"a YOLO size is {NATIVE}, or {SIZES_PX[0]} to {SIZES_PX[-1]} pixels, not {size!r}"
            )
        self.threshold = threshold_of(min_score, THRESHOLD)
        self.device = resolve_device(device, onnx_cuda_obstacle)
        self._path = Path(model)
        self._network = network = YoloNetwork(self._path, self.device)
        self._model_record = model_record(self._path)
        own_size = max(network.fixed_shape) if network.fixed_shape else network.trained_size
        self._longer_side = None if size == NATIVE else int(size or own_size)
        if network.fixed_shape and self._longer_side != own_size:
            raise UsageError(
                f"{model} was exported for {own_size} px only; export it with dynamic=True for other sizes"
            )
        if DRONE not in network.classes:
            log(f"warning: {model} has no class named drone, only {some(network.classes.tolist())}")
        self._frame_numbers = count()

    def update(self, image: np.ndarray) -> Detections:
        """Say what is in the next frame, a uint8 BGR or gray array."""
        return self.step(Frame.from_image(image, next(self._frame_numbers), 0.0)).detections

    def step(self, frame: Frame) -> FrameResult:
        return self._result(*self._prepared(frame))

    def run(self, frames: Iterable[Frame]) -> Generator[FrameResult, None, None]:
        for prepared in prefetched(map(self._prepared, frames), ahead=2):
            yield self._result(*prepared)

    def describe(self) -> dict[str, Any]:
        settings = {"size": self._longer_side or NATIVE, "nms_iou": NMS_IOU, "runtime": self._network.runtime}
        return {
            "model": self._model_record,
            "threshold": self.threshold,
            "device": self.device,
            "settings": settings,
            "ignore": self._ignored.polygons,
        }

    def _prepared(self, frame: Frame) -> tuple[Frame, np.ndarray, np.ndarray]:
        return frame, *letterbox(
            frame.bgr(), self._longer_side, self._network.stride, self._network.fixed_shape
        )

    def _result(self, frame: Frame, image: np.ndarray, scales: np.ndarray) -> FrameResult:
        network, lowest = self._network, min(CANDIDATE_SCORE, self.threshold)
        try:
            boxes = decode(network(image), len(network.classes), lowest, suppressed=network.suppresses)
        except Exception as error:  # each runtime has its own kinds
            raise InputError(
                self._path, f"the model {self._path} does not run: {str(error).splitlines()[0]}"
            ) from error
        height, width = frame.luma.shape
        edges = (boxes.edges * np.tile(scales, 2)).clip(0, (width, height) * 2)
        candidates = Detections(
            np.full(len(edges), frame.index),
            np.full(len(edges), NO_TRACK),
            network.classes[boxes.classes],
            boxes.scores.round(SCORE_DIGITS),
            np.rint(edges * 4) / 4,  # quarters of a pixel, which the CSV holds exactly
        )
        candidates = candidates[(candidates.boxes[:, 2:] - candidates.boxes[:, :2]).min(axis=1) > 0]
        detections = candidates[candidates.scores >= self.threshold]
        return self._ignored.filter(
            FrameResult(frame.index, frame.time, width, height, detections, candidates)
        )
