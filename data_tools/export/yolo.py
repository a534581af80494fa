"""A YOLO data set as Ultralytics reads it: images/, labels/ and data.yaml."""

from pathlib import Path

import numpy as np
import yaml

from data_tools.export.job import Video, classes_of, write_text
from data_tools.export.pictures import labelled_pictures, write_picture
from motiondet.detections import Detections, centers
from motiondet.labels.names import picture_name


def write_yolo(videos: list[Video], folder: Path) -> None:
    """With frames, where the video is at hand."""
    classes = classes_of(videos)
    for video in videos:
        if video.path is None:
            for frame, boxes in video.by_frame():
                text = yolo_text(boxes, classes, video.size, scored=video.labels.scored)
                write_text(folder / "labels" / f"{picture_name(video.name, frame)}.txt", text)
            continue
        for frame, image, boxes in labelled_pictures(video):
            write_example(
                folder, picture_name(video.name, frame), image, boxes, classes, scored=video.labels.scored
            )
    write_data_file(folder, classes, train="images", val="images")


def write_example(
    folder: Path, name: str, image: np.ndarray, boxes: Detections, classes: list[str], *, scored: bool = False
) -> None:
    write_picture(folder / "images" / f"{name}.jpg", image)
    text = yolo_text(boxes, classes, (image.shape[1], image.shape[0]), scored=scored)
    write_text(folder / "labels" / f"{name}.txt", text)


def write_data_file(folder: Path, classes: list[str], **splits: str) -> None:
    write_text(
        folder / "data.yaml",
        yaml.safe_dump({**splits, "names": dict(enumerate(classes))}, allow_unicode=True),
    )


def yolo_text(boxes: Detections, classes: list[str], size: tuple[int, int], *, scored: bool) -> str:
    """Boxes are cut at the picture's edge, since Ultralytics drops a whole picture for one outside it."""
    edges = (boxes.boxes / (size * 2)).clip(0, 1)
    table = np.column_stack([centers(edges), edges[:, 2:] - edges[:, :2], boxes.scores])
    return "".join(
        f"{classes.index(label)} {' '.join(f'{value:.7f}' for value in row[: 5 if scored else 4])}\n"
        for label, row in zip(boxes.labels.tolist(), table.tolist(), strict=True)
        if row[2] > 0 and row[3] > 0
    )
