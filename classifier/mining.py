"""Crops from a labelled video: whatever the detector's own front end proposes, named by the labels."""

from collections import Counter
from pathlib import Path

import numpy as np

from classifier.crop_set import CropSet
from motiondet.classify.crops import CROP_PX
from motiondet.detections import BACKGROUND, Detections, center_distances, centers
from motiondet.labels.video_labels import Labels
from motiondet.presets import Preset
from motiondet.proposer import Proposer
from motiondet.terminal import log
from motiondet.video.reader import VideoReader

MATCH_PX = 10
MATCH_DIAGONAL_SHARE = 0.25  # of a true box, where that is more than MATCH_PX
MAX_OVERSIZE = 1.4
OBJECTS_PER_CLUTTER = 4
LASTING_HITS = 60
UNCLEAR = ""


def name_boxes(boxes: np.ndarray, truth: Detections) -> list[str]:
    """The true label of each box, BACKGROUND, or UNCLEAR for a part or a ghost of a labelled object."""
    names = [BACKGROUND] * len(boxes)
    if not len(boxes) or not len(truth):
        return names
    sides = truth.boxes[:, 2:] - truth.boxes[:, :2]
    gaps = np.abs(centers(boxes)[:, None] - centers(truth.boxes)[None])
    box_sides = boxes[:, 2:] - boxes[:, :2]
    reaches = (box_sides[:, None] + sides[None]) / 2
    for row in np.flatnonzero((gaps < reaches).all(axis=2).any(axis=1)):
        names[row] = UNCLEAR
    # Clutter that happens to lie near a small or faint object must not take its name.
    fitting = (gaps <= sides / 2).all(axis=2) & (
        box_sides[:, None] <= MAX_OVERSIZE * sides + MATCH_PX / 2
    ).all(axis=2)
    distances = np.where(fitting.T, center_distances(truth.boxes, boxes), np.inf)
    limits = np.maximum(MATCH_PX, MATCH_DIAGONAL_SHARE * np.linalg.norm(sides, axis=1))
    for label, to_boxes, limit in zip(truth.labels.tolist(), distances, limits, strict=True):
        if to_boxes.min() <= limit:
            names[to_boxes.argmin()] = label
    return names


def mine_video(video: Path, truth: Labels, preset: Preset, every_frames: int) -> CropSet:
    """On every n-th labelled frame, take each labelled object and a few other moving things."""
    proposer = Proposer(preset)
    rows_of, labelled = truth.boxes.rows_by_frame(), set(truth.labelled_frames[::every_frames].tolist())
    ignored_frames = set(truth.ignored.frames.tolist())
    random = np.random.default_rng(0)
    times_taken: Counter[int] = Counter()
    crops, labels, frames = [np.empty((0, 3, CROP_PX, CROP_PX), np.uint8)], [], []
    with VideoReader(video) as reader:
        for frame in reader:
            proposals = _, links = proposer.update(frame)
            empty = truth.open_ended and frame.index >= truth.length and frame.index % every_frames == 0
            if not (frame.index in labelled or empty) or frame.index in ignored_frames:
                continue
            names = name_boxes(proposals.boxes, truth.boxes[rows_of.get(frame.index, slice(0))])
            seen = np.flatnonzero(links.hits >= preset.verdicts.min_hits).tolist()
            chosen = [row for row in seen if names[row] not in (BACKGROUND, UNCLEAR)]
            if clutter := [row for row in seen if names[row] == BACKGROUND]:
                # False alarms are large and lasting, as most clutter is not. No one track may fill the set.
                sizes = (links.boxes[clutter, 2:] - links.boxes[clutter, :2]).max(axis=1)
                weights = (
                    np.sqrt(sizes)
                    * links.hits[clutter].clip(max=LASTING_HITS)
                    / [1 + times_taken[track] for track in links.ids[clutter].tolist()]
                )
                count = min(1 + len(chosen) // OBJECTS_PER_CLUTTER, len(clutter))
                taken = random.choice(clutter, count, replace=False, p=weights / weights.sum()).tolist()
                times_taken.update(links.ids[taken].tolist())
                chosen += taken
            if chosen:
                crops.append(proposer.crops(proposals, np.array(chosen)))
                labels += [names[row] for row in chosen]
                frames += [frame.index] * len(chosen)
    if reader.damage:
        log(f"warning: {video}: {reader.damage}")
    if frame.index + 1 != truth.closed_at(frame.index + 1).length:
        log(f"warning: {video}: {frame.index + 1} frames, but labels for {truth.length}; check the offset")
    names_column = np.full(len(labels), video.stem)
    return CropSet(
        preset.recipe,
        np.concatenate(crops),
        np.array(labels, np.str_),
        names_column,
        np.array(frames, np.int64),
    )
