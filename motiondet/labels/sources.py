"""Finding the labels under a path, and the video that each is for."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motiondet.detections import BIRD, DRONE
from motiondet.errors import InputError
from motiondet.files import files_under
from motiondet.labels.coco import is_coco, load_json, read_coco
from motiondet.labels.cvat import read_cvat
from motiondet.labels.matlab import read_matlab
from motiondet.labels.names import BACKGROUND_WORDS, telling_name
from motiondet.labels.text_layouts import read_text_labels
from motiondet.labels.video_labels import Labels, Size
from motiondet.labels.yolo import is_yolo_folder, read_yolo, yolo_videos
from motiondet.results.tables import CANDIDATES_FOLDER
from motiondet.terminal import some

LABEL_SUFFIXES = {".csv", ".json", ".mat", ".tsv", ".txt", ".xml"}
FORMAT_NAMES = "Drone-vs-Bird, MATLAB, HML, one box a line, MOTChallenge, YOLO, COCO or CVAT"
# Text files that data sets carry beside their labels.
COMPANIONS = {"classes", "labels", "license", "readme"}
PICTURE_LISTS = {"train", "val", "valid", "test"}
MAX_BOXES_PER_FRAME = 5000


@dataclass(frozen=True)
class Reading:
    """What some formats need from outside their files."""

    size_of: Callable[[str], Size | None] = lambda name: None
    coco_data_set: Path | None = None
    drone_classes: Collection[str] = ()  # further names that mean a drone


class Source(NamedTuple):
    """One video's labels, not read until they are needed."""

    name: str
    path: Path
    read: Callable[[], Labels]


def find_sources(path: Path, reading: Reading) -> list[Source]:
    """The labels in a file, or at any depth under a folder."""
    if not path.exists():
        raise InputError(path, "no such file or folder")
    if path.is_dir():
        files = files_under(path, LABEL_SUFFIXES)
        return sources_among(
            (file for file in files if CANDIDATES_FOLDER not in file.relative_to(path).parts), reading
        )
    if path.suffix.lower() not in LABEL_SUFFIXES or not (
        sources := sources_among([path], reading, named=True)
    ):
        raise InputError(path, f"holds no labels; they are {FORMAT_NAMES}")
    return sources


def sources_among(files: Iterable[Path], reading: Reading, *, named: bool = False) -> list[Source]:
    """Unless the user `named` the files, those that only accompany labels are passed over."""
    sources: list[Source] = []
    texts: dict[Path, list[Path]] = defaultdict(list)
    for file in files:
        if file.suffix.lower() != ".txt":
            sources += _sources_in(file, reading)
        elif named or not _is_companion(file):
            texts[file.parent].append(file)
    for group in texts.values():
        if is_yolo_folder(group):
            for video in yolo_videos(group):
                sources.append(Source(video.name, video.folder, partial(read_yolo, video, reading.size_of)))
        else:
            sources += [Source(telling_name(file), file, partial(read_text_labels, file)) for file in group]
    return [source._replace(read=partial(_checked, source, reading)) for source in sources]


def _is_companion(file: Path) -> bool:
    kind = file.name.lower().split(".")[0]
    return kind in COMPANIONS or (
        kind in PICTURE_LISTS and any(file.with_name(name).exists() for name in ("obj.names", "data.yaml"))
    )


def _sources_in(file: Path, reading: Reading) -> Iterator[Source]:
    found: dict[str, Labels] = {}
    match file.suffix.lower():
        case ".mat":
            yield Source(telling_name(file), file, partial(read_matlab, file))
        case ".json":
            content = load_json(file)
            found = read_coco(file, content, reading.coco_data_set) if is_coco(content) else {}
        case ".xml":
            try:
                found = dict([read_cvat(file)])
            except (
                InputError
            ):  # cameras leave XML beside their videos, so it is an error only once it is needed
                yield Source(telling_name(file), file, lambda: read_cvat(file)[1])
        case _:
            yield Source(telling_name(file), file, partial(read_text_labels, file))
    yield from (Source(name, file, partial(found.__getitem__, name)) for name in found)


def _checked(source: Source, reading: Reading) -> Labels:
    labels = source.read()
    crowd = np.unique(labels.boxes.frames, return_counts=True)[1].max(initial=0)
    if crowd > MAX_BOXES_PER_FRAME:
        raise InputError(
            source.path, f"a frame has {crowd:,} boxes, over the limit of {MAX_BOXES_PER_FRAME:,}"
        )
    boxes, ignored = (
        replace(part, labels=np.where(np.isin(part.labels, list(reading.drone_classes)), DRONE, part.labels))
        for part in (labels.boxes, labels.ignored)
    )
    return replace(labels, boxes=boxes, ignored=ignored)


def by_name(sources: Iterable[Source]) -> dict[str, list[Source]]:
    named: dict[str, list[Source]] = defaultdict(list)
    for source in sorted(sources, key=lambda source: source.name):
        named[source.name].append(source)
    return dict(named)


def read_one(rivals: list[Source], *, scored: bool) -> tuple[Source, Labels]:
    """Of the files for one video, the detector's output if `scored`, else the truth."""
    read = [(source, source.read()) for source in rivals]
    fitting = [pair for pair in read if pair[1].scored == scored] or read
    if len(fitting) > 1:
        first, second = (source.path for source, _ in fitting[:2])
        raise InputError(second, f"is for the same video as {first} ({rivals[0].name}), so one must go")
    return fitting[0]


def unknown_classes(
    path: Path | str, labels: Iterable[Labels], drone_classes: Collection[str] = ()
) -> list[str]:
    """A note of classes that may be drones under another name; an error if there is no drone beside them."""
    classes = {name for video in labels for name in np.unique(video.boxes.labels).tolist()}
    if not (unknown := sorted(classes - {DRONE, BIRD, *BACKGROUND_WORDS, *drone_classes})):
        return []
    if classes.isdisjoint({DRONE, *drone_classes}):
        raise InputError(
            path, f"has no drones, only {some(unknown)}; say which are drones with --drone-class"
        )
    return [f"{path}: {some(unknown)} did not count as drones; --drone-class makes a class count"]
