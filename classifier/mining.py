"""Crops from a labelled video: whatever the detector's own front end proposes, named by the labels."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classifier.crop_set import CropSet
from data_tools.splitting import recording_of
from motiondet.classify.crops import CROP_PX, fits_of
from motiondet.detections import center_distances, centers
from motiondet.labels.video_labels import Labels
from motiondet.presets import Preset
from motiondet.proposer import Proposer
from motiondet.terminal import log
from motiondet.tracks.tracker import Links
from motiondet.video.reader import VideoReader

MATCH_PX = 10
MATCH_DIAGONAL_SHARE = 0.25  # of a true box, where that is more than MATCH_PX
MAX_OVERSIZE = 1.4
MIN_CLUTTER, OBJECTS_PER_CLUTTER = 2, 6  # crops of unlabelled motion in a frame
LASTING_HITS = 60
CLUTTER, UNCLEAR = -1, -2


class Footage(NamedTuple):
    video: Path
    truth: Labels
    clutter_label: str  # for what moves and has no label


def match_limits_px(true_boxes: np.ndarray) -> np.ndarray:
    diagonals = np.linalg.norm(true_boxes[:, 2:] - true_boxes[:, :2], axis=1)
    return np.maximum(MATCH_PX, MATCH_DIAGONAL_SHARE * diagonals)


def true_rows_of(boxes: np.ndarray, true_boxes: np.ndarray) -> np.ndarray:
    """For each box the row of its true box, CLUTTER, or UNCLEAR for a part or ghost of a labelled object."""
    rows = np.full(len(boxes), CLUTTER)
    if not len(boxes) or not len(true_boxes):
        return rows
    sides, box_sides = true_boxes[:, 2:] - true_boxes[:, :2], (boxes[:, 2:] - boxes[:, :2])[:, None]
    gaps = np.abs(centers(boxes)[:, None] - centers(true_boxes)[None])
    rows[(gaps < (box_sides + sides) / 2).all(axis=2).any(axis=1)] = UNCLEAR
    # Clutter that happens to lie near a small or faint object must not take its name.
    fitting = ((gaps <= sides / 2) & (box_sides <= MAX_OVERSIZE * sides + MATCH_PX / 2)).all(axis=2)
    distances = np.where(fitting.T, center_distances(true_boxes, boxes), np.inf)
    found = np.flatnonzero(distances.min(axis=1) <= match_limits_px(true_boxes))
    rows[distances.argmin(axis=1)[found]] = found
    return rows


class _ClutterPicker:
    """False alarms are large and lasting, as most clutter is not. No one track may fill the set."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        self._times_taken: Counter[int] = Counter()

    def pick(self, links: Links, rows: np.ndarray, most: int) -> np.ndarray:
        if not len(rows):
            return rows
        sizes = (links.boxes[rows, 2:] - links.boxes[rows, :2]).max(axis=1)
        weights = np.sqrt(sizes) * links.hits[rows].clip(max=LASTING_HITS)
        weights /= [1 + self._times_taken[track] for track in links.ids[rows].tolist()]
        taken = self._random.choice(rows, min(most, len(rows)), replace=False, p=weights / weights.sum())
        self._times_taken.update(links.ids[taken].tolist())
        return taken


def mine_video(preset: Preset, every_frames: int, footage: Footage) -> CropSet:
    """On every n-th labelled frame, take each labelled object and a few other moving things."""
    video, truth, clutter_label = footage
    proposer, picker = Proposer(preset), _ClutterPicker()
    rows_of, labelled = truth.boxes.rows_by_frame(), set(truth.labelled_frames[::every_frames].tolist())
    ignored_frames = set(truth.ignored.frames.tolist())
    tight = set(zip(truth.outlined.frames.tolist(), map(bytes, truth.outlined.boxes), strict=True))
    crops, fits = [np.empty((0, 3, CROP_PX, CROP_PX), np.uint8)], [np.empty((0, 4))]
    labels: list[str] = []
    frames: list[int] = []
    with VideoReader(video) as reader:
        for frame in reader:
            proposals = _, links = proposer.update(frame)
            empty = truth.open_ended and frame.index >= truth.length and frame.index % every_frames == 0
            if not (frame.index in labelled or empty) or frame.index in ignored_frames:
                continue
            shown = truth.boxes[rows_of.get(frame.index, slice(0))]
            true_rows = true_rows_of(proposals.boxes, shown.boxes)
            true_rows[links.hits < preset.verdicts.min_hits] = UNCLEAR
            objects = np.flatnonzero(true_rows >= 0)
            most = MIN_CLUTTER + len(objects) // OBJECTS_PER_CLUTTER
            clutter = picker.pick(links, np.flatnonzero(true_rows == CLUTTER), most)
            crops.append(proposer.crops(proposals, np.concatenate([objects, clutter])))
            matched = shown[true_rows[objects]]
            fit = fits_of(matched.boxes, proposals.boxes[objects])
            fit[[(frame.index, bytes(box)) not in tight for box in matched.boxes]] = np.nan
            fits += [fit, np.full((len(clutter), 4), np.nan)]
            labels += matched.labels.tolist() + [clutter_label] * len(clutter)
            frames += [frame.index] * len(crops[-1])
    if reader.damage:
        log(f"warning: {video}: {reader.damage}")
    if frame.index + 1 != truth.closed_at(frame.index + 1).length:
        log(f"warning: {video}: {frame.index + 1} frames, but labels for {truth.length}; check the offset")
    return CropSet(
        preset.recipe,
        np.concatenate(crops),
        np.array(labels, np.str_),
        np.concatenate(fits, dtype=np.float32),
        np.full(len(labels), recording_of(video)),
        np.full(len(labels), video.stem),
        np.array(frames, np.int64),
    )
