"""COCO JSON: a data set, or a list of results that refers to one. A frame with no image is unlabelled."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from motiondet.detections import Detection, Detections
from motiondet.errors import InputError
from motiondet.labels.names import class_name, telling_name, video_and_frame
from motiondet.labels.video_labels import Labels
from motiondet.text_tables import box, number, read_text, whole_number


def load_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"not JSON: {error}") from error


def is_coco(content: Any) -> bool:
    if isinstance(content, list):
        return all(isinstance(entry, dict) and "image_id" in entry for entry in content[:1])
    return isinstance(content, dict) and bool({"images", "annotations"} & content.keys())


def read_coco(path: Path, content: Any, data_set: Path | None) -> dict[str, Labels]:
    """Each video's labels. A list of results takes its images and classes from `data_set`."""
    results = isinstance(content, list)
    if results:
        if data_set is None:
            raise InputError(
                path, "is a list of COCO results, which can be read only beside a COCO --truth file"
            )
        content = {**load_json(data_set), "annotations": content}
    try:
        return _videos(content, telling_name(data_set if results and data_set else path), scored=results)
    except KeyError as error:
        raise InputError(path, f"not COCO: an entry has no {error}") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(path, f"not COCO: {error}") from error


def _videos(content: dict[str, Any], fallback: str, *, scored: bool) -> dict[str, Labels]:
    classes = {category["id"]: str(category["name"]) for category in content["categories"]}
    places, sizes = {}, {}
    frames: dict[str, set[int]] = defaultdict(set)
    for image in content["images"]:
        name, frame = video_and_frame(image["file_name"], fallback)
        if frame in frames[name] or image["id"] in places:
            raise ValueError(f"{image['file_name']} has the id, or the video and frame, of another image")
        places[image["id"]] = name, frame
        frames[name].add(frame)
        if image.get("width") and image.get("height"):
            sizes[name] = whole_number(image["width"], "width"), whole_number(image["height"], "height")
    rows: dict[tuple[str, bool], list[Detection]] = defaultdict(list)
    outlined: dict[str, list[Detection]] = defaultdict(list)
    for entry in content["annotations"]:
        for key, known in (("image_id", places), ("category_id", classes)):
            if entry[key] not in known:
                raise ValueError(f"a box has the {key} {entry[key]!r}, which is not listed")
        name, frame = places[entry["image_id"]]
        track = entry.get("track_id", entry.get("attributes", {}).get("track_id"))
        scored |= "score" in entry
        row = Detection(
            frame,
            None if track in (None, -1) else whole_number(track, "track_id"),
            class_name(classes[entry["category_id"]]),
            number(entry.get("score", 1), "score"),
            *box(entry["bbox"]),
        )
        rows[name, number(entry.get("iscrowd") or "0", "iscrowd") != 0].append(row)
        if entry.get("segmentation"):
            outlined[name].append(row)
    return {
        name: Labels.of_frames(
            rows[name, False],
            frames[name],
            scored=scored,
            ignored=Detections.from_rows(rows[name, True]),
            outlined=Detections.from_rows(outlined[name]),
            size=sizes.get(name),
        )
        for name in frames
    }
