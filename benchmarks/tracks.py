"""How well tracks cover the true drones before any is classified: `python -m benchmarks.tracks DATA...`."""

from functools import partial
from pathlib import Path

import numpy as np
import typer

from benchmarks.variants import all_tracks, run
from data_tools.labelled_videos import labelled_videos
from motiondet.detections import Detections
from motiondet.evaluate.matching import match_centers
from motiondet.evaluate.tally import MAIN_LIMIT_PX
from motiondet.labels.video_labels import Labels
from motiondet.motion.subtractors import OPENCV_SUBTRACTORS
from motiondet.terminal import print_table
from motiondet.workers import map_on_cores


def _covered(subtractor: str | None, labelled: tuple[Path, Labels]) -> int:
    video, labels = labelled
    truth = labels.boxes.drones[np.argsort(labels.boxes.drones.frames, kind="stable")]
    if not len(truth):
        return 0
    matches = match_centers(truth, all_tracks(video, subtractor), Detections.none(), float(MAIN_LIMIT_PX))
    return int((matches.true_rows >= 0).sum())


def main(data: list[Path], subtractors: bool = False) -> None:
    """With --subtractors, also the cover with each of OpenCV's in place of the default background model."""
    videos = labelled_videos(data, 0, ())
    names = [None, *(OPENCV_SUBTRACTORS if subtractors else ())]
    columns = [
        [len(labels.boxes.drones) for labels in videos.values()],
        *zip(*((done.frames, done.looks) for done in map_on_cores(run, list(videos))), strict=True),
        *(list(map_on_cores(partial(_covered, name), list(videos.items()))) for name in names),
    ]
    counts = np.array(columns).T
    rows = zip([*(video.stem for video in videos), "overall"], [*counts, counts.sum(axis=0)], strict=True)
    print_table(
        f"Crops that the shipped model is sent, and true drones with a track within {MAIN_LIMIT_PX} px",
        ["Video", "True boxes", "Crops a frame", *(name or "default" for name in names)],
        [
            [name, int(true), looks / frames, *(count / true if true else None for count in covered)]
            for name, (true, frames, looks, *covered) in rows
        ],
    )


if __name__ == "__main__":
    typer.run(main)
