"""CVAT's XML, for video or for images. Every frame of the task is labelled."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import numpy as np

from motiondet.detections import Detection
from motiondet.errors import InputError
from motiondet.files import require_file
from motiondet.labels.names import class_name, telling_name, video_name
from motiondet.labels.video_labels import Labels
from motiondet.text_tables import MAX_TEXT_MEGABYTES, box, number, whole_number

EDGES = ("xtl", "ytl", "xbr", "ybr")
SCORE_PATH = "attribute[@name='score']"
MAX_FILLED_BOXES = 10_000_000


def read_cvat(path: Path) -> tuple[str, Labels]:
    """The video's name, and its labels."""
    require_file(path, max_megabytes=MAX_TEXT_MEGABYTES)
    try:
        root = ElementTree.parse(path).getroot()
        if root.tag != "annotations":
            raise ValueError(f"it starts with <{root.tag}>, not <annotations>")
        if len(root.findall("meta/project/tasks/task")) > 1:
            raise ValueError("it holds a project of several tasks; export each task by itself")
        source = root.findtext("meta//source", "").strip()
        unnamed = source and path.stem.lower() == "annotations"
        return video_name(PureWindowsPath(source)) if unnamed else telling_name(path), _labels(root)
    except KeyError as error:
        raise InputError(path, f"not CVAT XML: an element has no {error}") from error
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(path, f"not CVAT XML: {error}") from error


def _labels(root: ElementTree.Element) -> Labels:
    def stated(name: str) -> int | None:
        text = root.findtext(f"meta//{name}", "").strip()
        return whole_number(text, name) if text else None

    if other := next((shape.tag for shape in root.iterfind("*/*[@points]")), None):
        raise ValueError(f"it has a <{other}>, and only boxes can be read")
    first, last = stated("start_frame") or 0, stated("stop_frame")
    step = (
        whole_number(root.findtext("meta//frame_filter", "").strip().removeprefix("step=") or "1", "step")
        or 1
    )
    rows = [
        _detection(shape, whole_number(image.attrib["id"], "frame"), None, shape.attrib["label"])
        for image in root.iterfind("image")
        for shape in image.iterfind("box")
    ]
    for track in root.iterfind("track"):
        rows += _filled(track, last, step, room=MAX_FILLED_BOXES - len(rows))
    width, height = stated("original_size/width"), stated("original_size/height")
    size = (width, height) if width and height else None
    facts = {"scored": root.find(f"*/box/{SCORE_PATH}") is not None, "size": size}
    rows.sort(key=lambda row: row.frame)
    if last is None:
        return Labels.of_whole_video(rows, None, **facts)
    return Labels.of_frames(rows, [*range(first, last + 1, step), *(row.frame for row in rows)], **facts)


def _detection(shape: ElementTree.Element, frame: int, track: int | None, label: str) -> Detection:
    score = number(shape.findtext(SCORE_PATH, "1"), "score")
    sides = box([shape.attrib[edge] for edge in EDGES], corners=True)
    return Detection(frame, track, class_name(label), score, *sides)


def _filled(track: ElementTree.Element, last_frame: int | None, step: int, room: int) -> Iterator[Detection]:
    """As CVAT shows it: straight lines between keyframes, and the last box held until the task ends."""
    track_id, label = whole_number(track.attrib["id"], "track id"), track.attrib["label"]
    keys = sorted(
        (
            _detection(shape, whole_number(shape.attrib["frame"], "frame"), track_id, label),
            shape.get("outside") == "1",
        )
        for shape in track.iterfind("box")
    )
    if keys:
        keys.append((keys[-1][0]._replace(frame=max(keys[-1][0].frame, last_frame or 0) + 1), True))
    for (key, outside), (following, _) in pairwise(keys):
        frames = range(key.frame, key.frame if outside else following.frame, step)
        if (room := room - len(frames)) < 0:
            raise ValueError(f"its tracks fill over {MAX_FILLED_BOXES:,} boxes")
        yield from [key][: len(frames)]
        for frame in frames[1:]:
            share = (frame - key.frame) / (following.frame - key.frame)
            sides = np.add(key[4:], share * np.subtract(following[4:], key[4:]))
            yield Detection(frame, track_id, key.label, key.score, *sides.tolist())
