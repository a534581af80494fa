"""Single objects over given scenery, each at two moments: many more poses a second than clips give.

A sheet holds a grid of them, and goes through one camera and the codec as a whole.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import av
import cv2
import numpy as np
from numpy.random import Generator

from data_tools.simulate import flights
from data_tools.simulate.camera import Camera, Sensor, random_camera
from data_tools.simulate.casting import THERMAL_SHARE, random_clearness
from data_tools.simulate.cutouts import Cutout, look_of_cutout
from data_tools.simulate.flights import log_uniform
from data_tools.simulate.looks import KINDS, Look, look_of, random_paint
from data_tools.simulate.sprites import Pose, Sprite, blurred, mask_of, paste
from motiondet.motion.history import LAG_FRAMES

CELL_PX, CELLS_ACROSS = 64, 8
CELLS = CELLS_ACROSS**2
MAX_SPAN_PX = 38  # anything larger is drawn shrunk, as its crop would show it
USUAL_SPAN_PX, MIN_SPAN_PX = 15, 4
KIND_SHARES = {"multirotor": 0.4, "fixed-wing": 0.015, "bird": 0.215, "airplane": 0.17, "helicopter": 0.1}
KIND_SHARES |= {"insect": 0.02, "vehicle": 0.04, "debris": 0.04}
CUTOUT_SHARE, CUTOUT_ZOOMS = 0.15, (0.3, 1.0)
NEAR_SHARE, STEEP_SHARE, INDOOR_SHARE = 0.15, 0.12, 0.1
VIEWS_PER_SHAPE = 3
QUANTIZERS = (16, 34)  # H.264's


class Portrait(NamedTuple):
    label: str
    box: np.ndarray  # tight, in the sheet
    shrinking: float  # pixels of the sheet to one of the camera


class Sheet(NamedTuple):
    """Gray pictures. `change` is what the objects alone do to `now`, in gray levels."""

    now: np.ndarray
    background: np.ndarray
    earlier: np.ndarray
    change: np.ndarray
    portraits: list[Portrait]  # one for each cell, row after row


def cell_at(index: int) -> tuple[slice, slice]:
    top, left = (CELL_PX * place for place in divmod(index, CELLS_ACROSS))
    return slice(top, top + CELL_PX), slice(left, left + CELL_PX)


def render_sheet(scenery: np.ndarray, cutouts: Sequence[Cutout], random: Generator) -> Sheet:
    """`scenery` is (CELLS, 3, side, side) uint8: each cell now, as the background, and earlier."""
    camera = replace(random_camera(random, thermal=random.random() < THERMAL_SHARE), black_hot=False)
    side = CELL_PX * CELLS_ACROSS
    now, _, earlier = pictures = np.empty((3, side, side, 3), np.uint8)
    change, portraits = np.zeros((side, side), np.uint8), []
    for index, squares in enumerate(scenery):
        cell = cell_at(index)
        if index % VIEWS_PER_SHAPE == 0:
            name = str(random.choice(list(KIND_SHARES), p=list(KIND_SHARES.values())))
            shape = KINDS[name].build(random)
        label, span_px = KINDS[name].label, _random_span(random)
        look = look_of(shape, random_paint(random, thermal=camera.thermal), random)
        lens_px = random.uniform(1, 3) if name == "insect" else camera.lens_px
        poses = _two_poses(random, KINDS[name].faces_forward, min(span_px, MAX_SPAN_PX))
        times = random.uniform(0, 10) + np.array([0, LAG_FRAMES / random.choice([25, 30, 30, 60])])
        if cutouts and random.random() < CUTOUT_SHARE:
            cutout = cutouts[int(random.integers(len(cutouts)))]
            label, look, lens_px = cutout.label, look_of_cutout(cutout), camera.lens_px / 2
            span_px = max(cutout.span_px * log_uniform(random, *CUTOUT_ZOOMS), MIN_SPAN_PX)
            poses = [poses[0]._replace(span_px=span_px)] * 2
            times = np.array([0, 1 / cutout.frame_rate])
        shrinking = min(MAX_SPAN_PX / span_px, 1)
        for picture, square in zip(pictures, _fitted(squares, poses[0].span_px, camera), strict=True):
            picture[cell] = square
        before = now[cell][..., 1].copy()
        smear = random.normal(0, (1, 0.4)) * log_uniform(random, 0.5, 20) * camera.shutter_share * shrinking
        clearness = random_clearness(random, thermal=camera.thermal, indoors=False)
        for picture, pose, time in zip((earlier, now), poses, times, strict=True):
            sprite = _centered(look, pose, time, random)
            paste(picture[cell], blurred(sprite, lens_px * shrinking, smear.clip(-15, 15)), clearness)
        change[cell] = cv2.absdiff(now[cell][..., 1], before)
        left, top, height, width = cell[1].start, cell[0].start, 0, 0
        if mask := mask_of(sprite, before.shape):
            left, top, (height, width) = left + mask.left, top + mask.top, mask.covered.shape
        portraits.append(Portrait(label, np.array([left, top, left + width, top + height], float), shrinking))
    now, background, earlier = _filmed(pictures, camera, random)
    return Sheet(now, background, earlier, change, portraits)


def _random_span(random: Generator) -> float:
    if random.random() < NEAR_SHARE:
        return log_uniform(random, MAX_SPAN_PX, 400)
    return max(USUAL_SPAN_PX * np.exp(random.normal(0, 0.6)), random.uniform(1, 2) * MIN_SPAN_PX)


def _two_poses(random: Generator, faces_forward: bool, span_px: float) -> list[Pose]:
    centers = np.full((LAG_FRAMES + 1, 2), CELL_PX / 2)
    centers[-1, 0] += random.choice([-1e-3, 1e-3])  # the way that it faces
    indoors = random.random() < INDOOR_SHARE
    poses = flights.poses(random, centers, span_px, faces_forward=faces_forward, indoors=indoors)
    elevation = random.uniform(-1.3, 1.5) if random.random() < STEEP_SHARE else poses[0].elevation
    return [pose._replace(elevation=elevation) for pose in (poses[0], poses[-1])]


def _fitted(squares: np.ndarray, span_px: float, camera: Camera) -> list[np.ndarray]:
    """The scenery at the size of the object's crop, mirrored out to fill the cell."""
    if camera.thermal:  # warm things must stand out, and a thermal sky is dark
        squares = (squares - np.float32(max(squares[1].mean() - 90, 0))).clip(0, 255).astype(np.uint8)
    margin = int(max(CELL_PX - 1.4 * span_px - 8, 0) / 2)
    side = CELL_PX - 2 * margin
    inner = cv2.resize(np.dstack(list(squares)), (side, side), interpolation=cv2.INTER_CUBIC)
    whole = cv2.copyMakeBorder(inner, margin, margin, margin, margin, cv2.BORDER_REFLECT)
    return [cv2.cvtColor(plane, cv2.COLOR_GRAY2BGR) for plane in cv2.split(whole)]


def _centered(look: Look, pose: Pose, time: float, random: Generator) -> Sprite:
    """With its box's center in the middle of the cell, give or take a pixel, as a tracker keeps it."""
    sprite = look(pose._replace(x=pose.x + random.random(), y=pose.y + random.random()), time)
    height, width = sprite.pixels.shape[:2]
    return sprite._replace(left=(CELL_PX - width) // 2, top=(CELL_PX - height) // 2)


def _filmed(pictures: np.ndarray, camera: Camera, random: Generator) -> list[np.ndarray]:
    now, background, earlier = pictures
    camera = replace(camera, exposure_swing=0, raindrops_per_megapixel=0)
    sensor, quiet = (Sensor(each, 1, random) for each in (camera, replace(camera, noise_levels=0)))
    exposed = sensor.exposed(earlier, 0), sensor.exposed(now, 0), quiet.exposed(background, 0)
    *moments, mean = (cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in exposed)
    earlier, now = _through_codec(moments, int(random.integers(*QUANTIZERS)), random)
    return [now, mean, earlier]


def _through_codec(grays: list[np.ndarray], quantizer: int, random: Generator) -> list[np.ndarray]:
    """Each is shifted first, or the codec's blocks would always meet at the objects' centers."""
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    encoder.height, encoder.width = grays[0].shape
    encoder.pix_fmt, encoder.options = "gray", {"preset": "superfast", "qp": str(quantizer), "bf": "0"}
    encoder.thread_count = decoder.thread_count = 1
    shifts = random.integers(16, size=(len(grays), 2))
    packets = []
    for gray, shift in zip(grays, shifts, strict=True):
        packets += encoder.encode(av.VideoFrame.from_ndarray(np.roll(gray, shift, (0, 1)), format="gray"))
    frames = [frame for packet in [*packets, *encoder.encode(None), None] for frame in decoder.decode(packet)]
    return [
        np.roll(frame.to_ndarray(format="gray"), -shift, (0, 1))
        for frame, shift in zip(frames, shifts, strict=True)
    ]
