"""What a new model does on held-out data, and the threshold that suits it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from classifier.classes import Classes
from classifier.crop_set import NOT_A_DRONE, CropSet
from classifier.mining import match_limits_px
from classifier.sources import Material
from data_tools.splitting import first_held_out_frames, recording_of
from motiondet.classify.model_file import Model
from motiondet.classify.readout import Readout
from motiondet.classify.runtimes import load_classifier
from motiondet.detections import DRONE, Detections
from motiondet.evaluate.matching import match_centers
from motiondet.ignore import Ignored
from motiondet.labels.video_labels import Labels
from motiondet.pipeline import Pipeline
from motiondet.presets import Preset
from motiondet.terminal import with_progress
from motiondet.video.reader import VideoReader

THRESHOLDS = np.arange(20, 95, 5) / 100
CHANCE_F1 = 0.01  # a gain this small is no reason to move the threshold


def hold_out(material: Material) -> tuple[CropSet, Material]:
    """The crops to train on, and the material to validate on."""
    crop_set = material.crop_set
    firsts = first_held_out_frames(crop_set.recordings, crop_set.frames, crop_set.is_drone)
    held = crop_set.frames >= [firsts.get(name, np.inf) for name in crop_set.recordings.tolist()]
    truths = {
        video: truth.between(firsts[recording_of(video)])
        for video, truth in material.truths.items()
        if recording_of(video) in firsts
    }
    return crop_set[~held], Material(crop_set[held], truths)


def confusion(model: Model, crop_set: CropSet) -> dict[str, dict[str, int]]:
    """For each true class, how many crops are given each class."""
    if not len(crop_set):
        return {}
    answers = load_classifier(model, "cpu")(crop_set.crops)
    given = np.array(model.classes)[answers[:, : len(model.classes)].argmax(axis=1)]
    true = Classes(model.classes, model.drone_classes).named(crop_set.labels)
    return {
        name: {answer: int((given[true == name] == answer).sum()) for answer in model.classes}
        for name in (*model.classes, NOT_A_DRONE)
        if name in true
    }


def f1_by_threshold(model: Model, preset: Preset, material: Material) -> dict[float, float]:
    """Of the whole detector on the videos, or without any, of single crops. Empty if there is no drone."""
    counts = sum(_count_videos(model, preset, material.truths), np.zeros((3, len(THRESHOLDS))))
    if not counts[2].any() and len(material.crop_set):
        counts = _count_crops(model, material.crop_set)
    hits, found, true = counts
    if not true.any():
        return {}
    return dict(zip(THRESHOLDS.tolist(), (2 * hits / (found + true)).round(4).tolist(), strict=True))


def best_threshold(f1s: dict[float, float], usual: float) -> float:
    good = [threshold for threshold, f1 in f1s.items() if f1 >= max(f1s.values()) - CHANCE_F1]
    return min(good, key=lambda threshold: abs(threshold - usual), default=usual)


def _count_crops(model: Model, crop_set: CropSet) -> np.ndarray:
    answers = load_classifier(model, "cpu")(crop_set.crops)
    passed = Readout(model.classes, model.drone_classes).split(answers)[0][:, :1] >= THRESHOLDS
    true = np.isin(crop_set.labels, [DRONE, *model.drone_classes])
    return np.stack([passed[true].sum(axis=0), passed.sum(axis=0), np.full(len(THRESHOLDS), true.sum())])


def _count_videos(model: Model, preset: Preset, truths: dict[Path, Labels]) -> Iterator[np.ndarray]:
    """For each video: the hits, the detections and the true drones at each threshold."""
    readout, classifier = Readout(model.classes, model.drone_classes), load_classifier(model, "cpu")
    for video in with_progress(truths, "Validating", len(truths)):
        with VideoReader(video) as reader:
            results = Pipeline(preset, readout, classifier, THRESHOLDS[0], Ignored(None)).run(reader)
            found = Detections.from_rows(row for result in results for row in result.detections.drones)
        truth = truths[video].closed_at(found.frames.max(initial=0) + 1)
        found = found[np.isin(found.frames, truth.labelled_frames)]
        drones = truth.boxes[np.isin(truth.boxes.labels, [DRONE, *model.drone_classes])]
        drones, ignored = (part[np.argsort(part.frames, kind="stable")] for part in (drones, truth.ignored))
        yield np.array([_count(drones, found[found.scores >= least], ignored) for least in THRESHOLDS]).T


def _count(drones: Detections, found: Detections, ignored: Detections) -> tuple[int, int, int]:
    limits = np.append(match_limits_px(drones.boxes), 0.0)  # the last is for the unmatched
    matches = match_centers(drones, found, ignored, limits.max())
    hit = matches.distances_px <= limits[matches.true_rows]
    return hit.sum(), (hit | ~matches.excused).sum(), len(drones)
