"""A YOLO data set from the labelled videos that `motiondet train` takes."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from data_tools.conversion import prepared
from data_tools.export.job import Video, classes_of
from data_tools.export.pictures import labelled_pictures
from data_tools.export.yolo import write_data_file, write_example
from data_tools.splitting import first_held_out_frames, recording_of
from motiondet.detections import Detections, centers
from motiondet.errors import InputError
from motiondet.labels.names import picture_name
from motiondet.labels.shelf import VideoShelf
from motiondet.labels.video_labels import Labels

ANYWHERE_TILE_SHARE = 0.25  # of frames with objects also give a tile of whatever else is in view
MIN_VISIBLE_SHARE = 0.3  # of a box that a tile cuts


def splits_of(
    train: dict[Path, Labels], val: dict[Path, Labels], every_frames: int
) -> dict[str, list[Video]]:
    """Without `val`, hold out a fifth, as `motiondet train` does."""
    if shared := {path.resolve() for path in train} & {path.resolve() for path in val}:
        raise InputError(min(shared), "is both training and validation data")
    fitted, checked = (
        [
            prepared(path.stem, labels, VideoShelf([path]), every_frames=every_frames)
            for path, labels in part.items()
        ]
        for part in (train, val)
    )
    return {"train": fitted, "val": checked} if checked else _hold_out(fitted)


def _hold_out(videos: list[Video]) -> dict[str, list[Video]]:
    recordings = [recording_of(video.path or Path(video.name)) for video in videos]
    frames = [video.labels.labelled_frames for video in videos]
    drones = [np.isin(video.labels.labelled_frames, video.labels.boxes.drones.frames) for video in videos]
    firsts = first_held_out_frames(
        np.repeat(recordings, list(map(len, frames))), np.concatenate(frames), np.concatenate(drones)
    )
    splits: dict[str, list[Video]] = {"train": [], "val": []}
    for video, recording, labelled in zip(videos, recordings, frames, strict=True):
        held = labelled >= firsts.get(recording, np.inf)
        for split, part in (("train", labelled[~held]), ("val", labelled[held])):
            if len(part):
                splits[split].append(replace(video, labels=replace(video.labels, labelled_frames=part)))
    return splits


def write_data_set(
    splits: dict[str, list[Video]], folder: Path, tile_px: int | None, seed: int
) -> dict[str, int]:
    """Returns the number of pictures in each split."""
    classes = classes_of([video for videos in splits.values() for video in videos])
    random = np.random.default_rng(seed)
    counts = dict.fromkeys(splits, 0)
    for split, videos in splits.items():
        for number, video in enumerate(videos):  # numbered, since two folders may hold one name
            for frame, image, boxes in labelled_pictures(video):
                examples = _tiles(image, boxes, tile_px, random) if tile_px else [(image, boxes)]
                for part, (picture, shown) in enumerate(examples):
                    write_example(
                        folder / split,
                        picture_name(f"{number}_{part}_{video.name}", frame),
                        picture,
                        shown,
                        classes,
                    )
                    counts[split] += 1
    write_data_file(folder, classes, **{split: f"{split}/images" for split in splits})
    return counts


def _tiles(
    image: np.ndarray, boxes: Detections, side: int, random: np.random.Generator
) -> Iterator[tuple[np.ndarray, Detections]]:
    """Unscaled squares, which keep small drones whole at a fraction of the cost of the frame."""
    size = np.array(image.shape[1::-1])
    points = [random.choice(centers(boxes.boxes))] if len(boxes) else []
    if not points or random.random() < ANYWHERE_TILE_SHARE:
        points.append(random.random(2) * size)
    for point in points:
        left, top = np.clip(
            point - side * random.uniform(0.15, 0.85, 2), 0, np.maximum(size - side, 0)
        ).astype(int)
        edges = (boxes.boxes - (left, top, left, top)).clip(0, side)
        areas = [(sides[:, 2:] - sides[:, :2]).prod(axis=1) for sides in (edges, boxes.boxes)]
        yield (
            image[top : top + side, left : left + side],
            replace(boxes, boxes=edges)[areas[0] >= MIN_VISIBLE_SHARE * areas[1]],
        )
