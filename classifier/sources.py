"""From the paths that users give to one crop set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from classifier.crop_folders import is_crop_folder, load_crop_folder
from classifier.crop_set import CROP_SET_SUFFIX, NOT_A_DRONE, CropSet, joined, load_crop_set
from classifier.mining import Footage, mine_video
from data_tools.labelled_videos import labelled_videos, videos_among
from motiondet.detections import BACKGROUND, DRONE
from motiondet.errors import InputError
from motiondet.labels.video_labels import Labels
from motiondet.presets import Preset
from motiondet.terminal import with_progress
from motiondet.workers import map_on_cores


@dataclass(frozen=True)
class Mining:
    preset: Preset
    every_frames: int
    truth_offset: int = 0
    drone_classes: tuple[str, ...] = ()
    tight_boxes: bool = False  # every true box fits its object, not only those with masks


class Material(NamedTuple):
    crop_set: CropSet
    truths: dict[Path, Labels]  # of the videos, which saved crops no longer have


def gather(paths: Sequence[Path], drone_free: Sequence[Path], mining: Mining) -> Material:
    """Load the crop sets among `paths`, and mine the videos."""
    recipe, parts, others = mining.preset.recipe, [], []
    for path in paths:
        if is_crop_folder(path):
            parts.append(load_crop_folder(path, recipe))
        elif path.suffix.lower() == CROP_SET_SUFFIX:
            parts.append(load_crop_set(path, recipe))
        else:
            others.append(path)
    footage = _labelled(others, mining) if others else []
    with_drones = {clip.video.resolve() for clip in footage if _has_drones(clip.truth, mining)}
    for video in videos_among(list(drone_free)) if drone_free else []:
        if video.resolve() in with_drones:
            raise InputError(video, "is given as drone-free, and its labels show drones")
        footage.append(Footage(video, Labels.of_whole_video([]), NOT_A_DRONE))
    mined = map_on_cores(partial(mine_video, mining.preset, mining.every_frames), footage)
    crop_set = joined([*parts, *with_progress(mined, "Cutting crops", len(footage))])
    drone_classes = tuple(sorted({*crop_set.drone_classes, *mining.drone_classes} - {DRONE}))
    truths = {clip.video: clip.truth for clip in footage}
    return Material(replace(crop_set, drone_classes=drone_classes), truths)


def _has_drones(truth: Labels, mining: Mining) -> bool:
    return bool(np.isin(truth.boxes.labels, [DRONE, *mining.drone_classes]).any())


def _labelled(paths: list[Path], mining: Mining) -> list[Footage]:
    """Unlabelled motion is known to be background only in a folder whose labels go beyond drones."""
    truths = labelled_videos(paths, mining.truth_offset, mining.drone_classes, keep_names=True)
    thorough = {
        video.parent
        for video, truth in truths.items()
        if not np.isin(truth.boxes.labels, [DRONE, *mining.drone_classes]).all()
    }
    return [
        Footage(
            video,
            replace(truth, outlined=truth.boxes) if mining.tight_boxes else truth,
            BACKGROUND if video.parent in thorough else NOT_A_DRONE,
        )
        for video, truth in truths.items()
    ]
