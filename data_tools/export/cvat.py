"""CVAT for video 1.1: NAME.xml, to upload to a task that holds the video."""

from collections import defaultdict
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from data_tools.export.job import Video, classes_of, write_text
from motiondet.detections import Detection
from motiondet.labels.cvat import EDGES
from motiondet.labels.video_labels import Labels
from motiondet.text_tables import decimals


def write_cvat(videos: list[Video], folder: Path) -> None:
    classes = classes_of(videos)
    for video in videos:
        root = Element("annotations")
        _add_texts(root, version="1.1")
        _add_task(SubElement(SubElement(root, "meta"), "task"), video, classes)
        for track_id, rows in _tracks(video.labels).items():
            track = SubElement(root, "track", id=str(track_id), label=rows[0].label)
            for row, following in zip(
                rows, [*(row.frame for row in rows[1:]), video.labels.length], strict=True
            ):
                _add_box(track, row, outside=False, scored=video.labels.scored)
                if following > row.frame + 1:  # or CVAT would fill the gap
                    _add_box(
                        track, row._replace(frame=row.frame + 1), outside=True, scored=video.labels.scored
                    )
        indent(root)
        write_text(folder / f"{video.name}.xml", tostring(root, "unicode", xml_declaration=True) + "\n")


def _add_texts(parent: Element, **texts: object) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = str(text)


def _add_task(task: Element, video: Video, classes: list[str]) -> None:
    labels = video.labels
    _add_texts(task, name=video.name, size=labels.length, mode="interpolation")
    if labels.length and not labels.open_ended:
        _add_texts(task, start_frame=labels.labelled_frames[0], stop_frame=labels.length - 1)
    listed = SubElement(task, "labels")
    for name in classes:
        _add_texts(SubElement(listed, "label"), name=name)
    if labels.size:
        _add_texts(SubElement(task, "original_size"), width=labels.size[0], height=labels.size[1])


def _tracks(labels: Labels) -> dict[int, list[Detection]]:
    """A CVAT track has one label and one box a frame, so a box that fits none gets an id of its own."""
    spare_ids = count(int(labels.boxes.tracks.max(initial=-1)) + 1)
    ids: dict[tuple[int | None, str], int] = {}
    tracks: dict[int, list[Detection]] = defaultdict(list)
    for row in sorted(labels.boxes, key=lambda row: row.frame):
        key = row.track, row.label
        if row.track is None or key not in ids or tracks[ids[key]][-1].frame == row.frame:
            ids[key] = next(spare_ids) if row.track is None or row.track in tracks else row.track
        tracks[ids[key]].append(row)
    return tracks


def _add_box(track: Element, row: Detection, *, outside: bool, scored: bool) -> None:
    edges = dict(zip(EDGES, map(decimals, (row.x, row.y, row.x + row.w, row.y + row.h)), strict=True))
    flags = {"frame": str(row.frame), "keyframe": "1", "outside": str(int(outside)), "occluded": "0"}
    shape = SubElement(track, "box", {**flags, **edges, "z_order": "0"})
    if scored:
        SubElement(shape, "attribute", name="score").text = decimals(row.score)
