"""From labels in any format to labels in another, with a note of whatever the new one cannot hold."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from data_tools.export.coco import write_coco
from data_tools.export.cvat import write_cvat
from data_tools.export.drone_vs_bird import write_drone_vs_bird
from data_tools.export.job import Video
from data_tools.export.mot import write_mot
from data_tools.export.yolo import write_yolo
from motiondet.errors import InputError
from motiondet.labels.shelf import VideoShelf
from motiondet.labels.video_labels import Labels


class Format(NamedTuple):
    write: Callable[[list[Video], Path], None]
    holds_scores: bool = True
    holds_unlabelled_frames: bool = True
    holds_ignored_boxes: bool = False


FORMATS = {
    "drone-vs-bird": Format(write_drone_vs_bird, holds_scores=False),
    "mot": Format(write_mot, holds_unlabelled_frames=False, holds_ignored_boxes=True),
    "yolo": Format(write_yolo),
    "coco": Format(write_coco, holds_ignored_boxes=True),
    "cvat": Format(write_cvat, holds_unlabelled_frames=False),
}


def prepared(
    name: str, labels: Labels, shelf: VideoShelf, *, every_frames: int = 1, keep_scores: bool = False
) -> Video:
    """The labels with what their video tells, on every n-th labelled frame."""
    if name in ("", ".", "..") or set(name) & set("/\\:\0"):
        raise InputError(repr(name), "a video's name must also do as a file's name")
    path = shelf.path_of(name)
    if labels.open_ended and path:
        labels = labels.closed_at(shelf.length_of(name))
    frames = labels.labelled_frames[::every_frames]
    labels = replace(
        labels,
        boxes=labels.boxes[np.isin(labels.boxes.frames, frames)],
        labelled_frames=frames,
        scored=labels.scored and keep_scores,
        size=labels.size or shelf.size_of(name),
        frame_rate=labels.frame_rate or shelf.frame_rate_of(name),
    )
    return Video(name, labels, path)


def losses(video: Video, target: str) -> list[str]:
    labels, kind = video.labels, FORMATS[target]
    notes = list(labels.notes)
    pictureless = target == "yolo" and video.path is None
    if pictureless:
        notes.append("the video was not found, so there are no frames; give --videos")
    gaps = labels.length - len(labels.labelled_frames)
    if gaps and (pictureless or not kind.holds_unlabelled_frames):
        notes.append(f"{gaps:,} unlabelled frames may read as empty in this format")
    if len(labels.ignored) and not kind.holds_ignored_boxes:
        notes.append(f"{len(labels.ignored):,} boxes marked to be ignored are left out")
    return notes
