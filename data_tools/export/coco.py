"""COCO: one annotations.json for all the videos, with an image for each labelled frame."""

import json
from pathlib import Path
from typing import Any

from data_tools.export.job import Video, classes_of, write_text
from motiondet.labels.names import picture_name


def write_coco(videos: list[Video], folder: Path) -> None:
    write_text(folder / "annotations.json", json.dumps(coco_of(videos)) + "\n")


def write_coco_file(video: Video, path: Path) -> None:
    write_text(path, json.dumps(coco_of([video])) + "\n")


def coco_of(videos: list[Video]) -> dict[str, Any]:
    """Ids count from 1, since pycocotools takes an annotation with id 0 for unmatched."""
    classes = classes_of(videos)
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for video in videos:
        labels, image_ids = video.labels, {}
        size = dict(zip(("width", "height"), labels.size or (), strict=False))
        for frame in labels.labelled_frames.tolist():
            image_ids[frame] = len(images) + 1
            images.append(
                {"id": len(images) + 1, "file_name": f"{picture_name(video.name, frame)}.jpg", **size}
            )
        for crowd, boxes in enumerate((labels.boxes, labels.ignored)):
            for row in boxes:
                if row.frame in image_ids:
                    annotations.append(
                        {
                            "id": len(annotations) + 1,
                            "image_id": image_ids[row.frame],
                            "category_id": classes.index(row.label) + 1,
                            "bbox": [round(side, 4) for side in row[4:]],
                            "area": round(row.w * row.h, 4),
                            "iscrowd": crowd,
                            **({} if row.track is None else {"track_id": row.track}),
                            **({"score": row.score} if labels.scored else {}),
                        }
                    )
    categories = [{"id": number, "name": name} for number, name in enumerate(classes, start=1)]
    return {
        "info": {},
        "licenses": [],
        "images": images,
        "annotations": annotations,
        "categories": categories,
    }
