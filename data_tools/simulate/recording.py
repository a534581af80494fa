"""A scene as files: NAME.mp4, and NAME.coco.json with boxes, tracks and masks."""

import json
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

from data_tools.export.coco import coco_of
from data_tools.export.job import Video, write_text
from data_tools.simulate.casting import Wishes, random_scene
from data_tools.simulate.scene import Scene
from data_tools.simulate.sprites import Mask
from motiondet.detections import Detection
from motiondet.labels.video_labels import Labels
from motiondet.terminal import with_progress
from motiondet.video.writer import VideoWriter
from motiondet.workers import map_on_cores


def record_clips(wishes: Wishes, seed: int, clips: int, folder: Path) -> Counter[str]:
    """Random scenes, and how many boxes of each class they hold."""
    counts = map_on_cores(partial(_record_clip, wishes, seed, folder), range(clips))
    return sum(with_progress(counts, "Rendering", clips), Counter())


def _record_clip(wishes: Wishes, seed: int, folder: Path, clip: int) -> Counter[str]:
    scene, backdrop_labels = random_scene(wishes, np.random.default_rng([seed, clip]))
    return Counter(record(scene, folder / f"sim{seed}-{clip:04}.mp4", backdrop_labels).boxes.labels.tolist())


def record(scene: Scene, video: Path, real: Labels | None = None) -> Labels:
    """`real` labels the backdrop. Its boxes get no masks, and a frame that it leaves unlabelled stays so."""
    rows: list[Detection] = []
    outlines = []
    frames: list[int] = []
    known = set(real.labelled_frames.tolist()) if real else range(scene.frames)
    with VideoWriter(video, scene.camera.frame_rate, crf=scene.camera.crf) as writer:
        for frame, shot in enumerate(scene.shots()):
            writer.write(shot.image, frame / scene.camera.frame_rate)
            height, width = (side + side % 2 for side in shot.image.shape[:2])  # as the writer pads it
            if frame not in known:
                continue
            frames.append(frame)
            rows += shot.rows
            outlines += [
                {
                    "segmentation": {"size": [height, width], "counts": run_lengths(mask, height, width)},
                    "area": int(mask.covered.sum()),
                }
                for mask in shot.masks
            ]
    if real:
        rows += [row._replace(track=None) for row in real.boxes[np.isin(real.boxes.frames, frames)]]
    labels = Labels.of_frames(rows, frames, size=(width, height))
    content = coco_of([Video(video.stem, labels, video)])
    for annotation, outline in zip(content["annotations"], outlines, strict=False):
        annotation.update(outline)
    write_text(video.with_suffix(".coco.json"), json.dumps(content, separators=(",", ":")) + "\n")
    return labels


def run_lengths(mask: Mask, height: int, width: int) -> list[int]:
    """COCO's uncompressed encoding: runs of 0 and of 1 in turn, down each column."""
    columns, rows = np.nonzero(mask.covered.T)
    places = (columns + mask.left) * height + rows + mask.top
    starts, ends = (
        places[np.diff(places, prepend=-2) > 1],
        places[np.diff(places, append=height * width + 1) > 1] + 1,
    )
    return np.diff(np.column_stack([starts, ends]).ravel(), prepend=0, append=height * width).tolist()
