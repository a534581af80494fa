"""A folder of numbered pictures as a video."""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Self

import numpy as np

from motiondet.errors import InputError, UsageError
from motiondet.frame import USUAL_FRAME_RATE, Frame
from motiondet.video.prefetch import FRAMES_AHEAD, prefetched

PICTURE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
DIGITS = re.compile(r"[0-9]+")


def is_numbered_picture(path: Path) -> bool:
    visible = not path.name.startswith(".")
    return visible and path.suffix.lower() in PICTURE_SUFFIXES and bool(DIGITS.search(path.stem))


def pictures_in(folder: Path) -> list[Path]:
    """In numeric order."""
    places: dict[tuple[int, ...], Path] = {}
    for path in sorted(filter(is_numbered_picture, folder.iterdir())):
        first = next(iter(places.values()), path)
        twin = places.setdefault(tuple(map(int, DIGITS.findall(path.stem))), path)
        if twin != path or DIGITS.sub("0", path.stem.lower()) != DIGITS.sub("0", first.stem.lower()):
            other = twin if twin != path else first
            raise InputError(folder, f"{other.name} and {path.name} are not of one sequence of frames")
    return [places[numbers] for numbers in sorted(places)]


class FrameFolderReader:
    """Used as a `VideoReader` is."""

    pixel_aspect = Fraction(1)
    concealed = False

    def __init__(self, path: Path, frame_rate: float | None) -> None:
        self.path, self.frame_rate = path, frame_rate or USUAL_FRAME_RATE
        self.damage: str | None = None
        self._pictures = pictures_in(path)
        if not self._pictures:
            raise InputError(path, "the folder holds no numbered pictures")
        self.stated_frames = len(self._pictures)
        self._frames = prefetched(self._read(), FRAMES_AHEAD)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._frames.close()

    def __iter__(self) -> Iterator[Frame]:
        return self._frames

    def _read(self) -> Iterator[Frame]:
        import cv2

        index = 0
        for place, path in enumerate(self._pictures):
            try:
                image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_ANYCOLOR)
            except (OSError, cv2.error):
                image = None
            if image is None:
                self.damage = self.damage or f"{path.name} could not be read"
                continue
            try:
                yield Frame.from_image(image, index, place / self.frame_rate)
            except UsageError as error:
                raise InputError(self.path, f"{path.name}: {error}") from error
            index += 1
        if not index:
            raise InputError(self.path, "no picture could be read")
