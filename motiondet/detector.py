"""The detector that users hold, and the one call that runs it on a file."""

from collections.abc import Generator, Iterable
from dataclasses import asdict, replace
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from motiondet.classify.devices import resolve_device
from motiondet.classify.model_file import SHIPPED_MODEL, load_model
from motiondet.classify.readout import Readout
from motiondet.classify.runtimes import load_classifier
from motiondet.detections import Detections, FrameResult
from motiondet.errors import InputError, UsageError
from motiondet.frame import Frame
from motiondet.ignore import Ignored, IgnoreSource
from motiondet.interface import is_yolo, model_record, threshold_of
from motiondet.motion.subtractors import SubtractorFactory, make_subtractor
from motiondet.pipeline import Pipeline
from motiondet.presets import DEFAULT, Preset, preset_named, require_fit, tuned


class Detector:
    """Finds drones and birds in the frames of a fixed camera.

    Args:
        model: A file from `motiondet train`. The default is the shipped model.
        preset: "default", "paper" (which needs a model trained with that preset), or a `Preset`.
        device: "auto" takes CUDA if there is a GPU and torch, else the CPU.
        min_score: Replaces the model's threshold. Raising it gives fewer false alarms and more misses.
        subtractor: The name of an OpenCV subtractor, or a function that makes one, to find motion with.
        ignore: Polygons in which nothing is looked for, each a list of (x, y); or a JSON file of them.
        keep_motion: Gives each result of `run` the motion mask and every region.
        tuning: New values for any of `presets.TUNABLE`.
    """

    def __init__(
        self,
        model: str | PathLike[str] | None = None,
        *,
        preset: str | Preset = "default",
        device: str = "auto",
        min_score: float | None = None,
        subtractor: str | SubtractorFactory | None = None,
        ignore: IgnoreSource | None = None,
        keep_motion: bool = False,
        **tuning: float,
    ) -> None:
        self._ignored, self._keep_motion = Ignored(ignore), keep_motion
        preset = tuned(preset if isinstance(preset, Preset) else preset_named(preset), tuning)
        if subtractor is not None:
            make_subtractor(subtractor)  # a wrong name fails here, not in the first video
            preset = replace(preset, motion=replace(preset.motion, subtractor=subtractor))
        if is_yolo(model):
            raise UsageError(f"{model} is a YOLO model, which motiondet.YoloDetector runs")
        if model is None and preset.recipe != DEFAULT.recipe:
            raise UsageError(
                f"the preset {preset.name} needs its own model: make one with "
                f"`motiondet train --preset {preset.name}`, and pass it as --model"
            )
        self.preset = preset
        self.device = resolve_device(device)
        path = SHIPPED_MODEL if model is None else Path(model)
        self._model = load_model(path)
        self._model_record = model_record(path)
        require_fit(path, self._model.recipe, preset)
        try:
            self._classifier = load_classifier(self._model, self.device)
        except Exception as error:  # each runtime has its own kinds
            raise InputError(path, f"the model does not load: {str(error).splitlines()[0]}") from error
        self.threshold = threshold_of(min_score, self._model.threshold)
        self.reset()

    def reset(self) -> None:
        """Forget the scene that `update` has learnt, before frames from another camera."""
        self._live = self._new_pipeline()
        self._frame_numbers = count()

    def update(self, image: np.ndarray) -> Detections:
        """Take the next frame, as a uint8 BGR or gray array, and say what is in it from the past alone."""
        return self.step(Frame.from_image(image, index=0, time=0.0)).detections

    def step(self, frame: Frame) -> FrameResult:
        """Like `update`, for a decoded frame. Frames are numbered as they come."""
        self._live.push(replace(frame, index=next(self._frame_numbers)))
        return self._live.settle()[0]

    def run(self, frames: Iterable[Frame]) -> Generator[FrameResult, None, None]:
        """One result for each frame of one video, a little late, so that verdicts reach back."""
        return self._new_pipeline().run(frames)

    def describe(self) -> dict[str, Any]:
        return {
            "model": self._model_record,
            "threshold": self.threshold,
            "device": self.device,
            "settings": asdict(self.preset),
            "ignore": self._ignored.polygons,
        }

    def _new_pipeline(self) -> Pipeline:
        readout = Readout(self._model.classes, self._model.drone_classes)
        return Pipeline(
            self.preset,
            readout,
            self._classifier,
            self.threshold,
            self._ignored,
            keep_motion=self._keep_motion,
        )
