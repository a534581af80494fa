"""What lies behind the objects: an endless stream of BGR pictures, generated or from footage."""

from collections.abc import Iterator
from itertools import count

import cv2
import numpy as np
from numpy.random import Generator

from motiondet.labels.video_labels import Size

SKY, TREES, BUILDINGS, HALL = BACKDROPS = ("sky", "trees", "buildings", "hall")


def texture(random: Generator, size: Size, *cells_px: float, stretch: float = 1.0) -> np.ndarray:
    """Smooth noise of about unit size, with detail at each cell size."""
    total = np.zeros(size[::-1], np.float32)
    for cell in cells_px:
        cells = random.standard_normal(
            (int(size[1] / cell) + 2, int(size[0] / cell / stretch) + 2), np.float32
        )
        total += cv2.resize(cells, size, interpolation=cv2.INTER_CUBIC) * np.float32(
            (cell / cells_px[0]) ** 0.8
        )
    return total


def generated(
    random: Generator, kind: str, size: Size, *, thermal: bool = False, wind_px: float = 0.0
) -> Iterator[np.ndarray]:
    """Leaves sway by about `wind_px`."""
    image = _hall(random, size) if kind == HALL else _sky(random, size, thermal)
    foliage = np.zeros(size[::-1], np.float32)
    if kind == BUILDINGS:
        _add_buildings(random, image, thermal)
    if kind in (TREES, BUILDINGS):
        foliage = _add_trees(random, image, thermal, tallest=0.5 if kind == TREES else 0.2)
    still = cv2.GaussianBlur(image, (0, 0), 0.7).clip(0, 255).astype(np.uint8)
    if not (wind_px and foliage.any()):
        while True:
            yield still.copy()
    top = int(foliage.any(axis=1).argmax())
    grid = np.dstack(np.meshgrid(np.arange(size[0]), np.arange(top, size[1]))).astype(np.float32)
    gusts = [
        np.dstack([texture(random, size, 60, 12) * foliage * wind_px * share for share in (1, 0.4)])[
            top:
        ].astype(np.float32)
        for _ in range(2)
    ]
    rate = random.uniform(0.08, 0.25)
    for frame in count():
        moved = cv2.scaleAdd(
            gusts[0], np.sin(rate * frame), cv2.scaleAdd(gusts[1], np.cos(1.37 * rate * frame), grid)
        )
        yield np.vstack(
            [still[:top], cv2.remap(still, moved, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)]
        )


def _blend(image: np.ndarray, color: np.ndarray | float, cover: np.ndarray) -> None:
    image += (color - image) * cover.clip(0, 1)[..., None]


def _sky(random: Generator, size: Size, thermal: bool) -> np.ndarray:
    down = np.linspace(0, 1, size[1], dtype=np.float32)[:, None, None]
    blue = random.uniform(0, 1) ** 0.5 * (not thermal)
    level = random.uniform(25, 80) if thermal else random.uniform(110, 205)
    zenith, horizon = (
        level + blue * np.array([60, 0, -65]),
        level + random.uniform(10, 45) + blue * np.array([20, 0, -20]),
    )
    image = (zenith + down * (horizon - zenith)).astype(np.float32).repeat(size[0], axis=1)
    clouds = texture(random, size, 90, 40, 18, 8, 4, stretch=random.uniform(1.5, 4))
    _blend(
        image, level + random.uniform(15, 60), random.uniform(0.2, 0.8) * (clouds - random.uniform(-0.5, 2.5))
    )
    return image


def _add_trees(random: Generator, image: np.ndarray, thermal: bool, tallest: float) -> np.ndarray:
    """Returns how freely each pixel sways, 0 to 1."""
    height, width = image.shape[:2]
    size, down, ground = (
        (width, height),
        np.linspace(0, 1, height, dtype=np.float32)[:, None],
        random.uniform(0.86, 0.97),
    )
    leaves = texture(random, size, 7, 3) + 0.7 * texture(random, size, 2)
    crowns = texture(random, size, random.uniform(25, 70), 14)
    tops = ground - random.uniform(0.3, 1) * tallest * (0.75 + 0.15 * texture(random, size, 80, 25)[0])
    depth = (down - tops) * random.uniform(15, 50) + 0.6 * crowns
    color = (
        np.full(3, random.uniform(95, 150))
        if thermal
        else random.uniform(30, 85) * np.array([0.75, 1.1, random.uniform(0.7, 1.2)])
    )
    shade = (1 + random.uniform(0.06, 0.22) * (leaves + crowns))[..., None]
    cover = (1.5 * (np.minimum(depth, random.uniform(0.8, 4)) + 0.7 * leaves) * (depth > -2)).clip(0, 1)
    _blend(image, (color * shade).astype(np.float32), cover)
    _blend(
        image, (1.5 * color * (0.6 + 0.4 * shade)).astype(np.float32), (down - ground) * height + 0 * leaves
    )
    return ((3 * cv2.blur(cover, (7, 7))).clip(0, 1) * ((ground - down) * 8).clip(0, 1)).astype(np.float32)


def _add_buildings(random: Generator, image: np.ndarray, thermal: bool) -> None:
    height, width = image.shape[:2]
    for _ in range(random.integers(4, 14)):
        left, span = int(random.uniform(-0.1, 1) * width), int(random.uniform(0.05, 0.25) * width)
        top, pitch = int(random.uniform(0.4, 0.8) * height), int(random.integers(7, 26))
        wall = random.uniform(80, 170) * np.exp(random.normal(0, 0 if thermal else 0.08, 3))
        cv2.rectangle(image, (left, top), (left + span, height), wall.tolist(), cv2.FILLED)
        mast = left + int(random.integers(span + 1))
        cv2.line(image, (mast, top), (mast, top - int(random.integers(40))), (0.5 * wall).tolist())
        for y in range(top + pitch // 2, height, pitch):
            for x in range(left + pitch // 2, left + span - pitch // 2, pitch):
                cv2.rectangle(
                    image,
                    (x, y),
                    (x + pitch // 2, y + pitch // 2),
                    (wall * random.uniform(0.3, 0.8)).tolist(),
                    cv2.FILLED,
                )


def _hall(random: Generator, size: Size) -> np.ndarray:
    """Walls with panels, a marked floor, trusses and lamps."""
    width, height = size
    image = np.full(
        (height, width, 3), random.uniform(60, 190) * np.exp(random.normal(0, 0.06, 3)), np.float32
    )
    floor, ceiling = int(random.uniform(0.45, 0.8) * height), int(random.uniform(0.05, 0.25) * height)
    image[floor:] = random.uniform(40, 170) * np.exp(random.normal(0, 0.15, 3))
    image[:ceiling] *= random.uniform(0.4, 1)

    def color() -> list[float]:
        return (random.uniform(25, 220) * np.exp(random.normal(0, 0.12, 3))).tolist()

    for x, y, w, h in (
        (
            random.uniform((0, 0.25, 0.02, 0.04), (1, 0.7, 0.15, 0.25), (random.integers(4, 16), 4))
            * (size * 2)
        )
        .astype(int)
        .tolist()
    ):
        cv2.rectangle(image, (x, min(y, floor - h)), (x + w, min(y + h, floor)), color(), cv2.FILLED)
    paint, steel, thickness = color(), color(), max(height // 300, 1)
    for x in range(-width, 2 * width, max(int(random.uniform(0.08, 0.3) * width), 2)):
        cv2.line(image, (x, floor), (3 * x - width, height), paint, thickness)
        cv2.polylines(
            image,
            [np.array([(x, 0), (x + ceiling, ceiling), (x, ceiling), (x, floor)])],
            False,
            steel,
            thickness,
        )
        cv2.circle(image, (x + ceiling, ceiling // 2), 4 * thickness, (255, 255, 255), cv2.FILLED)
    return (
        image * (1 + 0.08 * texture(random, size, height / 2) + 0.015 * texture(random, size, 3))[..., None]
    )
