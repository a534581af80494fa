"""What every writer is given."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from motiondet.detections import DRONE, Detections
from motiondet.errors import InputError
from motiondet.labels.video_labels import Labels, Size


@dataclass(frozen=True, eq=False)
class Video:
    name: str
    labels: Labels  # with scores only if they are to be written
    path: Path | None

    @property
    def size(self) -> Size:
        if self.labels.size is None:
            raise InputError(self.name, "this format needs the video's size; give --videos or --frame-size")
        return self.labels.size

    def by_frame(self) -> Iterator[tuple[int, Detections]]:
        """Each labelled frame with its boxes."""
        rows_of = self.labels.boxes.rows_by_frame()
        for frame in self.labels.labelled_frames.tolist():
            yield frame, self.labels.boxes[rows_of.get(frame, slice(0))]


def classes_of(videos: list[Video]) -> list[str]:
    """Drones first, so that they have the same number in every data set."""
    names = {
        name
        for video in videos
        for part in (video.labels.boxes, video.labels.ignored)
        for name in np.unique(part.labels).tolist()
    }
    return [DRONE, *sorted(names - {DRONE})]


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
