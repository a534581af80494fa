"""From a model file to the detector that runs it, and the one call that runs that on a video."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from motiondet.detections import FrameResult
from motiondet.errors import InputError, UsageError
from motiondet.interface import AnyPath, FrameDetector, is_yolo
from motiondet.video.opening import open_video

YOLO_OPTIONS = {"device", "min_score", "ignore"}


def load_detector(
    model: AnyPath | None = None, *, yolo_size: int | str | None = None, **options: Any
) -> FrameDetector:
    """A YoloDetector for an .onnx file, else a Detector."""
    if model is not None and is_yolo(model):
        from motiondet.yolo.detector import YoloDetector

        options.pop("keep_motion", None)
        if options.get("preset") == "default":
            del options["preset"]
        if odd := [key for key in options.keys() - YOLO_OPTIONS if options.pop(key) is not None]:
            raise UsageError(f"YOLO looks for no motion, so it takes no {' or '.join(sorted(odd))}")
        return YoloDetector(model, size=yolo_size, **options)
    if model is not None and Path(model).suffix.lower() == ".pt":
        raise InputError(
            Path(model), "is a pickle, which is never opened; convert it with `yolo export format=onnx`"
        )
    if yolo_size is not None:
        raise UsageError("a YOLO size needs a YOLO .onnx file as the model")
    from motiondet.detector import Detector

    return Detector(model, **options)


def detect(
    video: AnyPath, model: AnyPath | None = None, *, settings: AnyPath | None = None, **options: Any
) -> Iterator[FrameResult]:
    """Yield a result for each frame of a video file, or of a folder of frames.

    `options` are those of `Detector`, `yolo_size` and `fps`. They replace those in the TOML file `settings`.
    Raises InputError if the file cannot be read. A damaged file gives what it can, then a warning.
    """
    from motiondet.settings import camera_settings

    camera = camera_settings(None if settings is None else Path(settings), model=model, **options)
    detector = load_detector(**camera.options)
    with open_video(Path(video), camera.frame_rate) as reader:
        yield from detector.run(reader)
    if reader.damage:
        warnings.warn(f"{video}: {reader.damage}", stacklevel=2)
