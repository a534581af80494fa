"""YOLO text: a file for each picture, with `class cx cy w h [score]` in fractions of its size."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from motiondet.detections import DRONE, Detection
from motiondet.errors import InputError
from motiondet.labels.class_lists import read_class_list
from motiondet.labels.names import telling_name, video_and_frame
from motiondet.labels.video_labels import Labels, Size
from motiondet.text_tables import box, number, read_text_table, whole_number

LAYOUT = "class cx cy w h [score]"
CLASS_FILES = ("classes.txt", "obj.names", "data.yaml", "data.yml", "dataset.yaml")
PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
MAX_FRACTION = 1.5  # a box may reach past the picture
CLASS_FILE_LEVELS = 4  # as from `labels/train/NAME` up to the data set's root
PROBED_FILES = 5


@dataclass
class YoloVideo:
    """One video's files, by frame."""

    name: str
    folder: Path
    texts: dict[int, Path] = field(default_factory=dict)
    pictures: dict[int, Path] = field(default_factory=dict)


def is_yolo_folder(texts: list[Path]) -> bool:
    """Whether the text files of one folder are YOLO's."""
    written = [path for path in texts if path.stat().st_size][:PROBED_FILES]
    return any(map(_looks_like_yolo, written)) if written else "labels" in texts[0].absolute().parts[-4:]


def _looks_like_yolo(path: Path) -> bool:
    try:
        rows = read_text_table(path).rows if path.stat().st_size < 1e6 else []
        fractions = [float(cell) for cell in rows[0][1:5]]
    except (InputError, ValueError, IndexError):
        return False
    return len(rows[0]) in (5, 6) and min(fractions) > 1 - MAX_FRACTION and 0 < max(fractions) <= MAX_FRACTION


def yolo_videos(texts: list[Path]) -> list[YoloVideo]:
    """Group one folder's files, and the pictures that go with them, by video."""
    folder = texts[0].absolute().parent
    fallback = telling_name(folder / "labels.txt")
    videos: dict[str, YoloVideo] = {}
    for path in texts + _pictures(folder):
        name, frame = video_and_frame(path.name, fallback)
        video = videos.setdefault(name, YoloVideo(name, folder))
        files = video.pictures if path.suffix.lower() in PICTURE_SUFFIXES else video.texts
        if files.setdefault(frame, path) != path:
            raise InputError(path, f"has the same frame number as {files[frame]}")
    return list(videos.values())


def _pictures(folder: Path) -> list[Path]:
    """Those beside the text files, or in the twin folder that has `images` for `labels` in its path."""
    twins = [
        above.with_name("images") / folder.relative_to(above)
        for above in (folder, *folder.parents)
        if above.name == "labels"
    ]
    files = (path for place in (folder, *twins[:1]) if place.is_dir() for path in sorted(place.iterdir()))
    return [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES and path.name[0] != "."]


def read_yolo(video: YoloVideo, size_of: Callable[[str], Size | None]) -> Labels:
    """A missing file is an empty frame. Where the pictures are there, a frame without one is unlabelled."""
    width, height = size = _size(video, size_of)
    classes = _classes(video.folder)
    rows: list[Detection] = []
    scored = False

    def parse(cells: list[str]) -> Detection:
        if len(cells) not in (5, 6):
            raise ValueError(f"it has {len(cells)} values")
        class_id = whole_number(cells[0], "class")
        if class_id not in classes:
            raise ValueError(f"class {class_id} has no name; list the classes, one a line, in classes.txt")
        cx, cy, w, h = box(cells[1:5])
        if max(cx, cy, w, h) > MAX_FRACTION:
            raise ValueError(f"{max(cx, cy, w, h):g} is not a fraction of the picture")
        sides = ((cx - w / 2) * width, (cy - h / 2) * height, w * width, h * height)
        return Detection(
            frame, None, classes[class_id], number(cells[5], "score") if cells[5:] else 1, *sides
        )

    for frame in sorted(video.texts):
        if video.texts[frame].stat().st_size:
            table = read_text_table(video.texts[frame])
            if table.headings and not table.rows:
                raise InputError(table.path, f"no line reads `{LAYOUT}`")
            scored |= any(cells[5:] for cells in table.rows)
            rows += table.parse(parse, LAYOUT)
    doubt = (
        "its files are numbered from 1, as `yolo predict` does; if 1 is the first frame, give the offset -1"
    )
    notes = (doubt,) * (min(video.texts.keys() | video.pictures.keys()) == 1)
    if video.pictures:
        return Labels.of_frames(
            rows, video.pictures.keys() | video.texts.keys(), scored=scored, size=size, notes=notes
        )
    labels = Labels.of_whole_video(rows, max(video.texts) + 1, scored=scored, size=size, notes=notes)
    return replace(labels, open_ended=True)


def _size(video: YoloVideo, size_of: Callable[[str], Size | None]) -> Size:
    if video.pictures:
        import cv2
        import numpy as np

        path = next(iter(video.pictures.values()))
        image = (
            cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_GRAYSCALE) if path.stat().st_size else None
        )
        if image is None:
            raise InputError(path, "not a picture")
        return image.shape[1], image.shape[0]
    if size := size_of(video.name):
        return size
    raise InputError(
        video.folder, f"YOLO labels need the size of {video.name}; give --videos or --frame-size"
    )


def _classes(folder: Path) -> dict[int, str]:
    for place in (folder, *folder.parents)[:CLASS_FILE_LEVELS]:
        for name in CLASS_FILES:
            if (place / name).is_file():
                return read_class_list(place / name)
    return {0: DRONE}
