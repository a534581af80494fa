"""Drones in one hall, filmed by several calibrated cameras at once."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from data_tools.mocap.drones import Drone
from data_tools.mocap.poses import Poses
from data_tools.simulate.airframes import multirotor
from data_tools.simulate.camera import Camera
from data_tools.simulate.flights import wobble
from data_tools.simulate.looks import look_of, random_paint
from data_tools.simulate.recording import record
from data_tools.simulate.room import room_picture, surfaces
from data_tools.simulate.scene import Actor, Scene
from data_tools.simulate.sprites import Pose
from motiondet.space.camera import CalibratedCamera
from motiondet.terminal import with_progress
from motiondet.workers import map_on_cores

SPAN_RANGE_M = (0.3, 0.55)
WALL_GAP_M, HEAD_ROOM_M = 1.0, 2.0
PATHS_FILE = "paths.c3d"


class Path3D(NamedTuple):
    poses: Poses  # of the drone's middle
    span_m: float


def recorded_path(drone: Drone, poses: Poses) -> Path3D:
    """The simulated drone fills the width of the real one's box."""
    middles = poses.origins + poses.axes @ drone.box.mean(axis=1)
    return Path3D(poses._replace(origins=middles), float(np.diff(drone.box[:2]).max()))


def generated_paths(
    cameras: Sequence[CalibratedCamera], drones: int, frames: int, frame_rate: float, random: Generator
) -> list[Path3D]:
    """Wandering around the point that the cameras look at."""
    across = np.array([np.eye(3) - np.outer(camera.rotation[2], camera.rotation[2]) for camera in cameras])
    places = np.array([camera.position for camera in cameras])
    ahead = places + 5 * np.array([camera.rotation[2] for camera in cameras])
    weights = across + 0.01 * np.eye(3)  # so that parallel cameras have such a point too
    middle = np.linalg.solve(weights.sum(axis=0), (weights @ ahead[..., None]).sum(axis=0))[:, 0]
    reach = np.median(np.linalg.norm(places - middle, axis=1)) * np.array([0.16, 0.16, 0.07])
    paths = []
    for _ in range(drones):
        origins = middle + reach * wobble(random, frames, 10 * frame_rate, 3)
        angles = wobble(random, frames, 4 * frame_rate, 3) * (0.3, 0.1, 0.1) + (random.uniform(0, 7), 0, 0)
        paths.append(
            Path3D(
                Poses(origins, Rotation.from_euler("ZYX", angles).as_matrix()), random.uniform(*SPAN_RANGE_M)
            )
        )
    return paths


def record_hall(
    cameras: Sequence[CalibratedCamera], paths: Sequence[Path3D], frame_rate: float, seed: int, folder: Path
) -> Counter[str]:
    """An AVI file and labels for each camera, and the true paths."""
    import ezc3d

    middles = np.array([path.poses.origins for path in paths])
    places = np.concatenate([middles.reshape(-1, 3), [camera.position for camera in cameras]])
    margins = np.array([(-WALL_GAP_M, -WALL_GAP_M, -0.2), (WALL_GAP_M, WALL_GAP_M, HEAD_ROOM_M)])
    corners = np.array([np.nanmin(places, axis=0), np.nanmax(places, axis=0)]) + margins
    truth = ezc3d.c3d()
    names = [f"drone{number}:middle" for number in range(1, len(paths) + 1)]
    for key, value in (("RATE", [frame_rate]), ("UNITS", ["m"]), ("LABELS", names)):
        truth["parameters"]["POINT"][key]["value"] = value
    truth["data"]["points"] = np.concatenate([middles.transpose(2, 0, 1), np.ones((1, *middles.shape[:2]))])
    truth.write(str(folder / PATHS_FILE))
    film = partial(_film, paths, corners, frame_rate, seed, folder)
    return sum(with_progress(map_on_cores(film, cameras, least_each=1), "Rendering", len(cameras)), Counter())


def _film(
    paths: Sequence[Path3D],
    corners: np.ndarray,
    frame_rate: float,
    seed: int,
    folder: Path,
    camera: CalibratedCamera,
) -> Counter[str]:
    random = np.random.default_rng(seed)  # every camera draws the same hall and the same drones
    picture = room_picture(camera, corners, surfaces(random))
    actors = [
        Actor(
            "drone",
            look_of(multirotor(random), random_paint(random, thermal=False), random),
            _seen(camera, path),
        )
        for path in paths
    ]
    backdrop = (picture.copy() for _ in count())
    scene = Scene(len(actors[0].poses), backdrop, actors, Camera(frame_rate), seed, nearest_in_front=True)
    return Counter(record(scene, folder / f"{camera.name}.avi").boxes.labels.tolist())


def _seen(camera: CalibratedCamera, path: Path3D) -> list[Pose]:
    """Each pose as a sprite's, drawn along the ray to it. What has no pose, or is behind, is far outside."""
    own, pixels = camera.in_own_frame(path.poses.origins), camera.project(path.poses.origins)
    shown = np.flatnonzero(own[:, 2] > path.span_m)
    rows = np.tile([-1e6, -1e6, 1, 0, 0, 0, 0], (len(own), 1))
    if len(shown):
        away = own[shown] / np.linalg.norm(own[shown], axis=1, keepdims=True)
        right = np.cross((0, 1, 0), away)
        right /= np.linalg.norm(right, axis=1, keepdims=True)
        to_ray = np.stack([right, np.cross(away, right), away], axis=1) @ camera.rotation
        elevations = np.arcsin(to_ray[:, 2, 2].clip(-1, 1))
        from_view = Rotation.from_rotvec(np.outer(elevations - np.pi / 2, (1, 0, 0))).as_matrix()
        angles = Rotation.from_matrix(from_view @ to_ray @ path.poses.axes[shown]).as_euler("ZYX")
        spans = camera.focal_px * path.span_m / own[shown, 2]
        rows[shown] = np.column_stack([pixels[shown], spans, angles, elevations])
    return [Pose(*row) for row in rows.tolist()]
