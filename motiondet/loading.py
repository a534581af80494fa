"""From a model file to the detector that runs it, and the one call that runs that on a video."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from motiondet.detections import FrameResult
from motiondet.errors import InputError, UsageError
from motiondet.interface import AnyPath, FrameDetector, is_yolo
from motiondet.video.reader import VideoReader


def load_detector(
    model: AnyPath | None = None, *, yolo_size: int | str | None = None, **options: Any
) -> FrameDetector:
    """A YoloDetector for an .onnx file, else a Detector."""
    if model is not None and is_yolo(model):
        from motiondet.yolo.detector import YoloDetector

        if options.pop("preset", "default") != "default" or options.pop("subtractor", None):
            raise UsageError("YOLO looks for no motion, so it takes neither a preset nor a subtractor")
        return YoloDetector(model, size=yolo_size, **options)
    if model is not None and Path(model).suffix.lower() == ".pt":
        raise InputError(
            Path(model), "is a pickle, which is never opened; convert it with `yolo export format=onnx`"
        )
    if yolo_size is not None:
        raise UsageError("a YOLO size needs a YOLO .onnx file as the model")
    from motiondet.detector import Detector

    return Detector(model, **options)


def detect(video: AnyPath, model: AnyPath | None = None, **options: Any) -> Iterator[FrameResult]:
    """Yield a result for each frame of a video file. `options` are those of `Detector`, and `yolo_size`.

    Raises InputError if the file cannot be read. A damaged file gives what it can, then a warning.
    """
    detector = load_detector(model, **options)
    with VideoReader(video) as reader:
        yield from detector.run(reader)
    if reader.damage:
        warnings.warn(f"{video}: {reader.damage}", stacklevel=2)
