"""A scene as files: NAME.mp4, and NAME.coco.json with boxes, tracks and masks."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from data_tools.export.coco import coco_of
from data_tools.export.job import Video, write_text
from data_tools.simulate.scene import Scene
from data_tools.simulate.sprites import Mask
from motiondet.detections import Detection
from motiondet.labels.video_labels import Labels
from motiondet.video.writer import VideoWriter


def record(scene: Scene, video: Path, real_rows: Sequence[Detection] = ()) -> Labels:
    """`real_rows` label what the backdrop already holds, and have no masks."""
    rows: list[Detection] = []
    outlines = []
    frames = 0
    with VideoWriter(video, scene.camera.frame_rate, crf=scene.camera.crf) as writer:
        for shot in scene.shots():
            writer.write(shot.image, frames / scene.camera.frame_rate)
            height, width = (side + side % 2 for side in shot.image.shape[:2])  # as the writer pads it
            rows += shot.rows
            outlines += [
                {
                    "segmentation": {"size": [height, width], "counts": run_lengths(mask, height, width)},
                    "area": int(mask.covered.sum()),
                }
                for mask in shot.masks
            ]
            frames += 1
    labels = Labels.of_frames(
        [*rows, *(row for row in real_rows if row.frame < frames)], range(frames), size=(width, height)
    )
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
