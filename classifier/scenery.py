"""Crops without an object: scenery to put one in, and scenery that only seems to move."""

import cv2
import numpy as np
from numpy.random import Generator

from data_tools.simulate.backdrops import texture
from data_tools.simulate.flights import log_uniform
from motiondet.classify.crops import CROP_PX

SIZE = (CROP_PX, CROP_PX)
DRAWN_SHARE = 0.25  # real footage shows few sites, so some scenery is made up
GLYPHS = "0123456789" * 4 + "::--//.  #%&@ABCDEFGHIJKLMNOPQRSTUVWXYZ"
GRID = np.dstack(np.meshgrid(np.arange(CROP_PX), np.arange(CROP_PX))).astype(np.float32)


def random_scenery(crops: np.ndarray, is_clutter: np.ndarray, random: Generator) -> np.ndarray:
    """A crop's three planes, with nothing in them but what the background does."""
    row = random.integers(len(crops))
    if is_clutter[row] and random.random() < 0.15:
        return crops[row]
    still = _drawn(random) if random.random() < DRAWN_SHARE / 2 else crops[row, 1].astype(np.float32)
    level = still.mean()
    still = (still - level) * min(log_uniform(random, 0.15, 1.5), 1) + level + random.normal(0, 15)
    behind_earlier = np.roll(np.hstack([still, still[:, ::-1]]), int(random.laplace(0, 8)), 1)[:, :CROP_PX]
    return _as_crop([still, still, behind_earlier])


def disturbed(crops: np.ndarray, random: Generator) -> np.ndarray:
    """Scenery that sways, shifts, glints or is shaded, or has a plain shape or a caption in front of it."""
    drawn = random.random() < 2 * DRAWN_SHARE
    still = _drawn(random) if drawn else crops[random.integers(len(crops)), 1].astype(np.float32)
    match random.choice(["sway", "shift", "light", "shape", "caption"]):
        case "sway":
            cell, reach = log_uniform(random, 4, 20), log_uniform(random, 0.4, 2.5)
            flows = [np.dstack([texture(random, SIZE, cell) * reach for _ in "xy"]) for _ in range(2)]
            now, earlier = (_moved(still, flow) for flow in flows)
            still = cv2.GaussianBlur(still, (0, 0), 0.3 + reach / 2)
        case "shift":
            shift = random.normal(0, log_uniform(random, 0.5, 6), 2)
            now, earlier = _moved(still, shift), _moved(still, shift + random.normal(0, 0.7, 2))
        case "light":
            middle = np.exp(-(((GRID - CROP_PX / 2) / random.uniform(5, 16, 2)) ** 2).sum(axis=2))
            glow = middle * texture(random, SIZE, log_uniform(random, 6, 30)) * log_uniform(random, 8, 40)
            now, earlier = still + glow, still + glow * random.uniform(0, 1.2)
        case "caption":
            now, still, earlier = _captioned(still, random)
        case _:
            now = _drawn(random, still.copy())
            earlier = _moved(now, random.normal(0, 0.7, 2))
    return _as_crop(np.stack([now, still, earlier]) + random.normal(0, random.uniform(0, 2), (3, *SIZE)))


def _drawn(random: Generator, under: np.ndarray | None = None) -> np.ndarray:
    """Overlapping slabs, poles and ovals; with `under`, a few of them on that."""
    level, contrast = random.uniform(40, 210), log_uniform(random, 10, 70)
    if under is None:
        grain = texture(random, SIZE, log_uniform(random, 3, 20), 2.5, stretch=log_uniform(random, 0.3, 3))
        under, count = level + grain * contrast * random.uniform(0, 0.6), random.integers(8)
    else:
        level, count = float(under.mean()), random.integers(1, 4)
    large = cv2.resize(under.astype(np.float32), None, fx=2, fy=2)
    for _ in range(count):
        gray = level + contrast * random.normal()
        x, y = random.normal(CROP_PX, CROP_PX / 2, 2).astype(int).tolist()
        turn = random.choice([0, 90, random.uniform(0, 180)]) + random.normal(0, 3)
        sides = log_uniform(random, 2, 60), log_uniform(random, 30, 120)
        if random.random() < 0.65:
            cv2.fillConvexPoly(large, cv2.boxPoints(((x, y), sides, turn)).astype(np.int32), gray)
        else:
            cv2.ellipse(large, ((x, y), (sides[0] + 12, sides[1]), turn), gray, cv2.FILLED)
    return cv2.GaussianBlur(
        cv2.resize(large, SIZE, interpolation=cv2.INTER_AREA), (0, 0), random.uniform(0.3, 1.3)
    )


def _captioned(still: np.ndarray, random: Generator) -> list[np.ndarray]:
    """A camera's burned-in text, of which the background has learnt none, some, or an older state."""
    length, lines = int(log_uniform(random, 1, 16)), int(random.choice([1, 1, 1, 2]))
    texts = random.choice(list(GLYPHS), (lines, length))
    older = np.where(random.random(texts.shape) < 0.3, random.choice(list(GLYPHS), texts.shape), texts)
    pitch, thickness = int(random.integers(18, 25)), int(random.integers(1, 4))
    side = int(max(pitch * length, 34 * lines) * random.uniform(1.3, 2))
    covers = []
    for rows in (texts, older):
        cover = np.zeros((side, side), np.uint8)
        for (row, column), glyph in np.ndenumerate(rows):
            at = (side - pitch * length) // 2 + pitch * column, (side - 34 * lines) // 2 + 34 * row + 28
            cv2.putText(cover, str(glyph), at, cv2.FONT_HERSHEY_SIMPLEX, 1, 255, thickness)
        covers.append(cv2.resize(cover, SIZE, interpolation=cv2.INTER_AREA).astype(np.float32) / 255)
    ink = 255 if still.mean() < random.uniform(120, 260) else 0
    learnt = _moved(covers[1], random.normal(0, random.choice([0, 2]), 2)) * random.choice([0, 0, 0.5, 1])
    earlier = covers[int(random.random() < 0.15)]
    return [still + (ink - still) * cover for cover in (covers[0], learnt, earlier)]


def _moved(picture: np.ndarray, flow: np.ndarray) -> np.ndarray:
    places = (GRID + flow).astype(np.float32)
    return cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _as_crop(planes: list[np.ndarray] | np.ndarray) -> np.ndarray:
    return np.rint(planes).clip(0, 255).astype(np.uint8)
