"""The detector with one part changed, run on labelled videos."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motiondet.classify.model_file import SHIPPED_MODEL, load_model
from motiondet.classify.readout import Readout
from motiondet.classify.runtimes import Classifier, load_classifier
from motiondet.detections import BACKGROUND, DRONE, Detections
from motiondet.ignore import Ignored
from motiondet.pipeline import Pipeline
from motiondet.presets import DEFAULT, Preset
from motiondet.video.reader import VideoReader

UNDECIDED = 0.35  # a score that makes the tracker neither hold a track nor let it go


class Run(NamedTuple):
    found: Detections
    frames: int
    looks: int  # crops sent to the classifier


def run(video: Path, preset: Preset = DEFAULT, *, box_head: bool = True) -> Run:
    """With the shipped model."""
    model = load_model(SHIPPED_MODEL)
    network, columns = load_classifier(model, "cpu"), None if box_head else len(model.classes)
    readout = Readout(model.classes, model.drone_classes)
    return _run(video, preset, readout, lambda crops: network(crops)[:, :columns], model.threshold)


def all_tracks(video: Path, subtractor: str | None = None) -> Detections:
    """Every track that lasts long enough to be looked at, with no help from the network."""
    preset = replace(DEFAULT, motion=replace(DEFAULT.motion, subtractor=subtractor))
    readout, answer = Readout((DRONE, BACKGROUND)), [UNDECIDED, 1 - UNDECIDED]
    return _run(video, preset, readout, lambda crops: np.tile(answer, (len(crops), 1)), 0.01).found


def _run(
    video: Path,
    preset: Preset,
    readout: Readout,
    classifier: Classifier,
    threshold: float,
) -> Run:
    batches = []

    def counting(crops: np.ndarray) -> np.ndarray:
        batches.append(len(crops))
        return classifier(crops)

    with VideoReader(video) as reader:
        results = list(Pipeline(preset, readout, counting, threshold, Ignored(None)).run(reader))
    found = Detections.from_rows(row for result in results for row in result.detections)
    return Run(found, len(results), sum(batches))
