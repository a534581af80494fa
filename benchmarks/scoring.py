"""The evaluator's speed against pycocotools: `python -m benchmarks.scoring`, with the test extra."""

import io
import json
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from data_tools.export.coco import coco_of
from data_tools.export.drone_vs_bird import write_drone_vs_bird
from data_tools.export.job import Video, write_text
from motiondet.detections import DRONE, NO_TRACK, Detections
from motiondet.evaluate.output import evaluation_of
from motiondet.evaluate.scoring import ScoringSettings, score_detectors
from motiondet.labels.shelf import VideoShelf
from motiondet.labels.video_labels import Labels
from motiondet.results.tables import HEADER, table_rows
from motiondet.terminal import print_table

VIDEOS, FRAMES, BOXES = 77, 106_485, 119_259  # as in Drone-vs-Bird
FOUND_SHARE, FALSE_SHARE = 0.85, 0.3


def generate(videos: int, frames: int, boxes: int, seed: int = 0) -> tuple[list[Video], list[Video]]:
    """True boxes, and detections that are a little off, miss some, and add others."""
    random = np.random.default_rng(seed)
    length, count = -(-frames // videos), -(-boxes // videos)
    truths, founds = [], []
    for number in range(videos):
        false_count = round(count * FALSE_SHARE)
        corners, sides = (
            random.integers(0, 1000, (count + false_count, 2)),
            random.integers(8, 80, (count + false_count, 2)),
        )
        edges = np.hstack([corners, corners + sides]).astype(float)
        at = np.concatenate([np.arange(count) % length, random.integers(length, size=false_count)])
        scores = random.integers(10, 1000, len(at)) / 1000
        true = Detections(at, np.full(len(at), NO_TRACK), np.full(len(at), DRONE), scores, edges)
        found = replace(true, boxes=edges + random.integers(-3, 4, edges.shape))
        found = found[(random.random(len(at)) < FOUND_SHARE) | (np.arange(len(at)) >= count)]
        found = found[np.argsort(found.frames, kind="stable")]
        truths.append(Video(f"clip{number:04}", Labels(true[:count], np.arange(length)), None))
        founds.append(Video(f"clip{number:04}", Labels(found, np.arange(length), scored=True), None))
    return truths, founds


def write_coco_pair(truths: list[Video], founds: list[Video], folder: Path) -> None:
    write_text(folder / "truth.json", json.dumps(coco_of(truths)))
    keys = ("image_id", "category_id", "bbox", "score")
    write_text(
        folder / "found.json",
        json.dumps([{key: box[key] for key in keys} for box in coco_of(founds)["annotations"]]),
    )


def pycocotools_figures(folder: Path) -> list[float]:
    """AP, AP50 and AP75, with its default settings."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    with redirect_stdout(io.StringIO()):
        truth = COCO(str(folder / "truth.json"))
        evaluator = COCOeval(truth, truth.loadRes(str(folder / "found.json")), "bbox")
        evaluator.evaluate()
        evaluator.accumulate()
        evaluator.summarize()
    return evaluator.stats[:3].tolist()


def our_figures(truth: Path, found: Path) -> list[float]:
    """The same three, though every other figure is worked out too, for each video and overall."""
    settings = ScoringSettings()
    overall = evaluation_of(score_detectors(truth, {"": found}, settings, VideoShelf([])), settings)[""][
        "overall"
    ]
    return [overall[key] for key in ("coco_ap", "ap50", "ap75")]


def _job(folder: Path, truths: list[Video], founds: list[Video]) -> Callable[[], list[float]]:
    write_drone_vs_bird(truths, folder / "truth")
    for video in founds:
        write_text(folder / "found" / f"{video.name}.csv", f"{HEADER}\n{table_rows(video.labels.boxes, 0)}")
    return partial(our_figures, folder / "truth", folder / "found")


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _job(folder / "warm", *generate(2, 20, 20))()
        usual = generate(VIDEOS, FRAMES, BOXES)
        write_coco_pair(*usual, folder)
        jobs: dict[str, Callable[[], list[float]]] = {
            "motiondet": _job(folder / "usual", *usual),
            "motiondet, ten times the input": _job(
                folder / "large", *generate(10 * VIDEOS, 10 * FRAMES, 10 * BOXES)
            ),
            "pycocotools": partial(pycocotools_figures, folder),
        }
        timed = []
        for name, job in jobs.items():
            started = time.perf_counter()
            average_precision = job()[0]
            timed.append((name, time.perf_counter() - started, average_precision))
    rows: list[list[str | float | None]] = [
        [name, seconds, f"{seconds / timed[0][1]:.1f}x", f"{ap:.7f}"] for name, seconds, ap in timed
    ]
    print_table(
        f"From files to figures: {FRAMES:,} frames, {BOXES:,} boxes", ["Job", "Seconds", "Time", "AP"], rows
    )


if __name__ == "__main__":
    main()
