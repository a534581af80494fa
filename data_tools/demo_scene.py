"""A short scene in which a quadcopter and a bird cross the sky above a line of trees."""

from collections.abc import Iterator

import cv2
import numpy as np

from motiondet.detections import BIRD, DRONE, Detection

WIDTH, HEIGHT = 960, 540
FRAME_RATE = 30
FRAMES = 180
NOISE_LEVELS = 1.2
SPRITE_PX = 64  # the square in which one object is drawn
SUPERSAMPLING = 6
SPRITE_SIDE = SPRITE_PX * SUPERSAMPLING


def render_scene(frames: int = FRAMES, seed: int = 0) -> Iterator[tuple[np.ndarray, list[Detection]]]:
    """Yield each BGR image with its true boxes."""
    random = np.random.default_rng(seed)
    backdrop = _backdrop(random)
    # Each frame takes its grain from another place in one larger field, which is far quicker than drawing it.
    grain = random.normal(0, NOISE_LEVELS, (HEIGHT + 64, WIDTH + 64, 1)).round().astype(np.int16).repeat(3, 2)
    for frame in range(frames):
        time = frame / FRAME_RATE
        image = backdrop.copy()
        drone_at = (140 + 105 * time, 230 - 60 * np.sin(0.9 * time))
        bird_at = (880 - 125 * time, 85 + 14 * np.sin(1.7 * time))
        truth = [
            Detection(frame, 1, DRONE, 1.0, *_paste(image, _quadcopter(time), drone_at, (52, 48, 46))),
            Detection(frame, 2, BIRD, 1.0, *_paste(image, _bird(time), bird_at, (50, 52, 58))),
        ]
        top, left = random.integers(64, size=2)
        yield cv2.add(image, grain[top : top + HEIGHT, left : left + WIDTH], dtype=cv2.CV_8U), truth


def _texture(random: np.random.Generator, cell_px: int, stretch: int = 1) -> np.ndarray:
    """Smooth noise of about unit size."""
    cells = random.normal(size=(HEIGHT // cell_px + 2, WIDTH // (cell_px * stretch) + 2))
    return cv2.resize(cells, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


def _backdrop(random: np.random.Generator) -> np.ndarray:
    down = np.linspace(0, 1, HEIGHT)[:, None]
    image = np.array([205, 145, 85]) + down[..., None] * np.array([40, 85, 130]) + np.zeros((1, WIDTH, 1))
    clouds = sum(_texture(random, cell, stretch=3) * cell / 64 for cell in (64, 32, 16, 8))
    image += (245 - image) * np.clip(0.35 * (clouds - 0.6), 0, 0.7)[..., None]
    leaves = _texture(random, 3) + _texture(random, 9)
    treetops = 0.8 + 0.015 * _texture(random, 40)[0] + 0.005 * leaves
    shade = 1 + 0.12 * leaves[..., None]
    image = np.where((down > treetops)[..., None], np.array([48, 74, 52]) * shade, image)
    image = np.where((down > 0.9)[..., None], np.array([62, 128, 104]) * shade**0.4, image)
    return cv2.GaussianBlur(image, (0, 0), 0.7).clip(0, 255).astype(np.uint8)


def _project(points: np.ndarray, yaw: float, roll: float, from_below: float) -> np.ndarray:
    """From (forward, sideways, up) in pixels to a supersampled sprite's (x, y). Angles are radians."""
    forward, sideways, up = np.asarray(points, np.float64).T
    across, away = (
        forward * np.cos(yaw) - sideways * np.sin(yaw),
        forward * np.sin(yaw) + sideways * np.cos(yaw),
    )
    down = away * np.sin(from_below) - up * np.cos(from_below)
    rolled = (across + 1j * down) * np.exp(1j * roll) * SUPERSAMPLING
    return np.rint(np.column_stack([rolled.real, rolled.imag]) + SPRITE_SIDE / 2).astype(np.int32)


def _quadcopter(time: float) -> np.ndarray:
    """Its opacity, 0 to 255: blurred rotors, four arms with motors and legs, and a body."""
    sprite = np.zeros((SPRITE_SIDE, SPRITE_SIDE), np.uint8)
    pose = (0.35 + 0.2 * time, 0.15 * np.sin(1.3 * time), 0.3)
    turn = np.linspace(0, 2 * np.pi, 24)
    circle = np.column_stack([np.cos(turn), np.sin(turn), 0 * turn])
    tips = 13.0 * np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)])
    for tip in tips:
        cv2.fillPoly(sprite, [_project(tip + (0, 0, 3) + 7 * circle, *pose)], 45)
    for tip in tips:
        arm, motor, leg = [0 * tip, tip], [tip, np.add(tip, (0, 0, 2.5))], [0.8 * tip, 0.85 * tip - (0, 0, 5)]
        for part, thickness_px in ((arm, 1.7), (motor, 2.4), (leg, 1.0)):
            cv2.polylines(
                sprite, [_project(np.array(part), *pose)], False, 255, round(thickness_px * SUPERSAMPLING)
            )
    body = np.vstack([np.add(4.5 * circle, (0, 0, height)) for height in (-2.5, 2)])
    cv2.fillPoly(sprite, [cv2.convexHull(_project(body, *pose))], 255)
    return sprite


def _bird(time: float) -> np.ndarray:
    """Its opacity, 0 to 255: a body and two wings that beat four times a second."""
    sprite = np.zeros((SPRITE_SIDE, SPRITE_SIDE), np.uint8)
    pose = (np.pi - 0.5, 0.0, 0.45)
    beat = 2 * np.pi * 4 * time
    inner, outer = 0.8 * np.sin(beat), 1.1 * np.sin(beat - 0.6)  # the wing tips lag
    for side in (-1, 1):
        wrist = 5.5 * np.array([0, side * np.cos(inner), np.sin(inner)])
        tip = wrist + 6.5 * np.array([0, side * np.cos(outer), np.sin(outer)])
        spine = np.array([0 * wrist, wrist, tip, wrist, 0 * wrist])
        spine[:, 0] = (2.5, 3, -1.5, -1.8, -2)
        cv2.fillPoly(sprite, [_project(spine, *pose)], 255)
    for ends, thickness_px in (([(3, 0, 0), (-2, 0, 0)], 3.0), ([(6, 0, 0.3), (-7, 0, 0)], 1.5)):
        cv2.polylines(
            sprite, [_project(np.array(ends), *pose)], False, 255, round(thickness_px * SUPERSAMPLING)
        )
    return sprite


def _paste(
    image: np.ndarray, sprite: np.ndarray, center: tuple[float, float], color: tuple[int, int, int]
) -> tuple[int, int, int, int]:
    """Blend a sprite in at a fraction of a pixel, and return the `x, y, w, h` of its solid parts."""
    whole, fraction = np.divmod(center, 1)
    shifted = np.roll(sprite, tuple((fraction * SUPERSAMPLING).astype(int)), axis=(1, 0))
    small = cv2.resize(shifted, (SPRITE_PX, SPRITE_PX), interpolation=cv2.INTER_AREA)
    opacity = cv2.GaussianBlur(small / 255, (0, 0), 0.6)  # the lens
    left, top = (int(side) - SPRITE_PX // 2 for side in whole)
    patch = image[top : top + SPRITE_PX, left : left + SPRITE_PX]
    patch[:] = np.rint(patch + (np.array(color) - patch) * opacity[..., None])
    x, y, w, h = cv2.boundingRect((opacity > 0.25).astype(np.uint8))
    return left + x, top + y, w, h
