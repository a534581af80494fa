"""Random scenes: what is in one, and what it is filmed against."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.random import Generator

from data_tools.simulate import flights
from data_tools.simulate.backdrops import BACKDROPS, HALL, generated
from data_tools.simulate.camera import Camera, random_camera
from data_tools.simulate.cutouts import Cutout, look_of_cutout
from data_tools.simulate.flights import CROSSING, HOVERING, WANDERING, log_uniform
from data_tools.simulate.looks import KINDS, look_of, random_paint
from data_tools.simulate.scene import Actor, Scene
from motiondet.detections import DRONE
from motiondet.labels.video_labels import Labels, Size
from motiondet.video.reader import VideoReader

DRONE_KINDS = {"multirotor": 0.93, "fixed-wing": 0.07}
OTHER_KINDS = {
    "bird": 0.4,
    "airplane": 0.31,
    "helicopter": 0.15,
    "insect": 0.04,
    "vehicle": 0.05,
    "debris": 0.05,
}
BACKDROP_SHARES = (0.35, 0.3, 0.17, 0.18)
THERMAL_SHARE, SWARM_SHARE, CUTOUT_SHARE = 0.25, 0.15, 0.25
USUAL_SPAN_PX = 24  # Drone-vs-Bird's median is 20
MAX_CUTOUT_ZOOM = 1.3


@dataclass(frozen=True)
class Wishes:
    """None leaves a choice to chance, anew for each clip."""

    frames: int = 300
    size: Size = (1280, 720)
    drones: int = 2
    others: int = 3
    span_range_px: tuple[int, int] = (4, 400)
    backdrop: str | None = None
    thermal: bool | None = None
    shake_px: float | None = None
    rain: bool | None = None
    elevation_range_degrees: tuple[float, float] | None = None
    footage: dict[Path, Labels | None] = field(default_factory=dict)  # to film against, with what is in it
    cutouts: Sequence[Cutout] = ()


def random_scene(wishes: Wishes, random: Generator) -> tuple[Scene, Labels | None]:
    """A scene, and the labels of its footage, if that has any."""
    thermal = random.random() < THERMAL_SHARE if wishes.thermal is None else wishes.thermal
    kind = wishes.backdrop or str(random.choice(BACKDROPS, p=BACKDROP_SHARES))
    real: Labels | None = None
    if wishes.footage:
        video = list(wishes.footage)[random.integers(len(wishes.footage))]
        backdrop, first, frame_rate, real = _footage(video, wishes.footage[video], wishes.frames, random)
        size, indoors = (first.shape[1], first.shape[0]), wishes.backdrop == HALL
        thermal = bool(np.ptp(first[::8, ::8], axis=2).mean() < 3) if wishes.thermal is None else thermal
        camera = _camera(wishes, random, thermal)
        # The footage has been through a camera already, and its own labels must stay in place.
        shake_px = 0 if real and (real.boxes.frames < wishes.frames).any() else camera.shake_px
        camera = replace(
            camera, frame_rate=frame_rate, noise_levels=camera.noise_levels / 2, shake_px=shake_px
        )
    else:
        size, indoors, camera = wishes.size, kind == HALL, _camera(wishes, random, thermal)
        camera = replace(camera, raindrops_per_megapixel=0) if indoors and not wishes.rain else camera
        backdrop = generated(
            random, kind, size, thermal=thermal, wind_px=random.choice([0, random.uniform(0.5, 3)])
        )
    swarm = flights.path(random, WANDERING, wishes.frames, size, 0) if random.random() < SWARM_SHARE else None
    actors = [
        _actor(wishes, random, shares, size, thermal, indoors, swarm if shares is DRONE_KINDS else None)
        for shares in [DRONE_KINDS] * wishes.drones + [OTHER_KINDS] * wishes.others
    ]
    actors.sort(key=lambda actor: actor.poses[0].span_px)
    return Scene(wishes.frames, backdrop, actors, camera, int(random.integers(2**32))), real


def _camera(wishes: Wishes, random: Generator, thermal: bool) -> Camera:
    camera = random_camera(random, thermal=thermal)
    if wishes.shake_px is not None:
        camera = replace(camera, shake_px=wishes.shake_px)
    if wishes.rain is not None:
        camera = replace(camera, raindrops_per_megapixel=int(random.integers(100, 400)) * wishes.rain)
    return camera


def _footage(
    video: Path, labels: Labels | None, frames: int, random: Generator
) -> tuple[Iterator[np.ndarray], np.ndarray, float, Labels | None]:
    """Pictures from a random start, a sample of them, their rate, and their labels."""
    with VideoReader(video) as reader:
        first, rate, stated = next(iter(reader)).bgr(), reader.frame_rate, reader.stated_frames or 0
    start = int(random.integers(min(max(stated - frames, 1), 3000)))  # reaching it means decoding up to it

    def pictures() -> Iterator[np.ndarray]:
        with VideoReader(video) as reader:
            for frame in islice(reader, start, None):
                if frame.luma.shape != first.shape[:2]:
                    return
                yield frame.bgr()

    return pictures(), first, rate, labels.shifted(-start).closed_at(frames) if labels else None


def _actor(
    wishes: Wishes,
    random: Generator,
    shares: dict[str, float],
    size: Size,
    thermal: bool,
    indoors: bool,
    swarm: np.ndarray | None,
) -> Actor:
    """Every kind has the same sizes, paints and haze, so that only shape and wing beat tell them apart."""
    name = str(random.choice(list(shares), p=list(shares.values())))
    kind = KINDS[name]
    low, high = wishes.span_range_px
    high = max(min(high, int(0.6 * min(size))), low)
    span_px = USUAL_SPAN_PX * np.exp(random.normal(0.8 * indoors, 0.65))
    span_px = span_px if low <= span_px <= high and random.random() < 0.88 else log_uniform(random, low, high)
    look = look_of(kind.build(random), random_paint(random, thermal=thermal), random)
    lens_px = random.uniform(1, 3) if name == "insect" else None  # it is far nearer than the focus
    real = [cutout for cutout in wishes.cutouts if cutout.label == kind.label]
    if real and random.random() < CUTOUT_SHARE:
        cutout = real[random.integers(len(real))]
        look, lens_px = look_of_cutout(cutout), 0.3
        span_px = max(min(span_px, MAX_CUTOUT_ZOOM * cutout.span_px), low)
    style = str(
        random.choice(
            [CROSSING, WANDERING, HOVERING], p=[0.4, 0.35, 0.25] if kind.hovers else [0.75, 0.2, 0.05]
        )
    )
    centers = flights.path(random, WANDERING if name == "insect" else style, wishes.frames, size, span_px)
    if kind.manned:
        centers = flights.gentled(centers, span_px)
    if swarm is not None and kind.label == DRONE:
        centers = (
            swarm
            + random.normal(0, 3 * span_px + 30, 2)
            + flights.wobble(random, wishes.frames, 90, 2) * span_px / 3
        )
    poses = flights.poses(random, centers, span_px, faces_forward=kind.faces_forward, indoors=indoors)
    if wishes.elevation_range_degrees:
        elevation = np.radians(random.uniform(*wishes.elevation_range_degrees))
        poses = [pose._replace(elevation=elevation) for pose in poses]
    return Actor(kind.label, look, poses, random_clearness(random, thermal=thermal, indoors=indoors), lens_px)


def random_clearness(random: Generator, *, thermal: bool, indoors: bool) -> float:
    return log_uniform(random, 0.6, 3) if thermal else min(random.uniform(0.5, 1.4) + indoors, 1)
