"""How well tracks cover the true drones before any is classified: `python -m benchmarks.tracks DATA...`."""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from data_tools.labelled_videos import labelled_videos
from motiondet.classify.model_file import SHIPPED_MODEL, load_model
from motiondet.classify.runtimes import Classifier, load_classifier
from motiondet.detections import BACKGROUND, DRONE, Detections
from motiondet.evaluate.matching import match_centers
from motiondet.evaluate.tally import MAIN_LIMIT_PX
from motiondet.ignore import Ignored
from motiondet.pipeline import Pipeline
from motiondet.presets import DEFAULT
from motiondet.terminal import print_table
from motiondet.video.reader import VideoReader

UNDECIDED = 0.35  # a score that makes the tracker neither hold a track nor let it go


class Run(NamedTuple):
    found: Detections
    frames: int
    looks: int  # crops sent to the classifier


def run(video: Path, classes: tuple[str, ...], classifier: Classifier) -> Run:
    batches = []

    def counting(crops: np.ndarray) -> np.ndarray:
        batches.append(len(crops))
        return classifier(crops)

    with VideoReader(video) as reader:
        results = list(Pipeline(DEFAULT, classes, counting, 0.01, Ignored(None)).run(reader))
    return Run(
        Detections.from_rows(row for result in results for row in result.detections),
        len(results),
        sum(batches),
    )


def all_tracks(video: Path) -> Detections:
    """Every track that lasts long enough to be looked at, with no help from the network."""
    return run(
        video, (DRONE, BACKGROUND), lambda crops: np.tile([UNDECIDED, 1 - UNDECIDED], (len(crops), 1))
    ).found


def main(paths: list[Path]) -> None:
    model = load_model(SHIPPED_MODEL)
    network = load_classifier(model, "cpu")
    counts = {}
    for video, labels in labelled_videos(paths, 0, ()).items():
        truth = labels.boxes.drones
        truth = truth[np.argsort(truth.frames, kind="stable")]
        matches = match_centers(truth, all_tracks(video), Detections.none(), float(MAIN_LIMIT_PX))
        _, frames, looks = run(video, model.classes, network)
        counts[video.stem] = np.array([len(truth), (matches.true_rows >= 0).sum(), frames, looks])
    counts["overall"] = np.sum(list(counts.values()), axis=0)
    print_table(
        f"True drones with a track within {MAIN_LIMIT_PX} px, and the crops that the shipped model is sent",
        ["Video", "True boxes", "Covered", "Crops a frame"],
        [
            [name, int(true), covered / true if true else None, looks / frames]
            for name, (true, covered, frames, looks) in counts.items()
        ],
    )


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
