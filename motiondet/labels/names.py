"""What files, pictures and classes are called."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path, PurePath, PureWindowsPath

from motiondet.detections import AIRCRAFT, BACKGROUND, DRONE
from motiondet.text_tables import MAX_FRAME
from motiondet.video.finding import VIDEO_SUFFIXES

DRONE_WORDS = {"dron", "drones", "multirotor", "quadcopter", "uas", "uav", "uavs"}
AIRCRAFT_WORDS = {AIRCRAFT, "aeroplane", "airplane", "helicopter", "plane"}
BACKGROUND_WORDS = AIRCRAFT_WORDS | {BACKGROUND, "debris", "insect", "vehicle"}
# Parts of a data set's paths that name no video.
GENERIC_NAMES = {"", "frame", "frames", "image", "images", "img", "img1", "labels", "annotations", "default"}
GENERIC_NAMES |= {"train", "val", "valid", "test", "obj_train_data", "instances_default", "gt", "det"}


@lru_cache(maxsize=1024)
def class_name(text: str) -> str:
    """A plain lower-case word, which cannot split a row or start a formula in the files that we write."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", text).lower()).strip("_")
    if not name[:1].isalpha():
        raise ValueError(f"the class is {text[:40]!r}, not a name such as drone")
    return DRONE if name in DRONE_WORDS else name


def video_name(path: PurePath) -> str:
    """X, for any of `X.mp4`, `X.txt`, `X_LABELS.mat` and `X.avi.csv`. X may contain dots."""
    name = PurePath(path.stem)
    if name.suffix.lower() in VIDEO_SUFFIXES:
        return name.stem
    return name.name[: -len("_labels")] if name.name.lower().endswith("_labels") else name.name


def telling_name(path: Path) -> str:
    """The video that a label file is for, also where it is `X/gt/gt.txt` or `X/annotations.xml`."""
    names = (video_name(path), *reversed(path.absolute().parent.parts))
    return next(name for name in names if name.lower() not in GENERIC_NAMES)


def picture_name(video: str, frame: int) -> str:
    return f"{video}_{frame:06}"


def video_and_frame(picture: str, fallback: str) -> tuple[str, int]:
    """From `X_000012.jpg` or `X/frame_12.jpg`. A picture with no number is a video of one frame."""
    path = PureWindowsPath(picture)  # takes both kinds of slash
    prefix = path.stem.rstrip("0123456789")
    digits = path.stem[len(prefix) :]
    if not digits or len(digits) > 20 or int(digits) > MAX_FRAME:
        return path.stem, 0
    names = (re.sub(r"([-_. ]frame)?[-_. ]?$", "", prefix), *reversed(path.parent.parts[bool(path.anchor) :]))
    name = next((name for name in names if name.lower().strip(".") not in GENERIC_NAMES), fallback)
    return video_name(PurePath(f"{name}.txt")), int(digits)
