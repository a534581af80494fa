"""What `watch` would have told of labelled videos: `python -m benchmarks.alerts DATA...`."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from benchmarks.accuracy import f1_of, scored
from classifier.mining import match_limits_px
from data_tools.labelled_videos import labelled_videos
from motiondet.detections import Detections, center_distances
from motiondet.detector import Detector
from motiondet.evaluate.scoring import ScoredVideo
from motiondet.labels.video_labels import Labels
from motiondet.terminal import print_table
from motiondet.video.reader import VideoReader
from motiondet.watch.alerts import Alerts
from motiondet.workers import map_on_cores


class Replay(NamedTuple):
    scored: ScoredVideo
    drones: int  # the most that are in view at once
    starts: int
    delay_seconds: float  # from the first true box to the first alert on one; infinite if none comes


def _replay(labelled: tuple[Path, Labels]) -> Replay:
    video, labels = labelled
    truth, detector, alerts = labels.boxes.drones, Detector(), Alerts()
    rows_of, found, starts, delay = truth.rows_by_frame(), [], 0, np.inf
    with VideoReader(video) as reader:
        for result in map(detector.step, reader):
            found += list(result.detections)
            starts += len(alerts.update(result)[0])
            true_boxes = truth.boxes[rows_of.get(result.index, slice(0))]
            if (
                center_distances(result.detections.drones.boxes, true_boxes) <= match_limits_px(true_boxes)
            ).any():
                delay = min(delay, (result.index - min(rows_of)) / reader.frame_rate)
    drones = max(map(len, rows_of.values()), default=0)
    return Replay(scored(Detections.from_rows(found), result.index + 1, labels), drones, starts, delay)


def main(data: list[Path]) -> None:
    replays = list(map_on_cores(_replay, list(labelled_videos(data, 0, ()).items())))
    delays = [replay.delay_seconds for replay in replays if replay.drones]
    print_table(
        "From the past alone",
        ["", "F1 at 10 px", "Drones", "Alerts", "Videos whose drone is missed", "Median delay, s"],
        [
            [
                "overall",
                f1_of([replay.scored for replay in replays]).by_distance,
                sum(replay.drones for replay in replays),
                sum(replay.starts for replay in replays),
                int(np.isinf(delays).sum()),
                float(np.median(delays)) if delays else None,
            ]
        ],
    )


if __name__ == "__main__":
    typer.run(main)
