"""A drone's 3D box through a camera, as labels."""

from collections.abc import Sequence

import numpy as np

from data_tools.mocap.drones import Drone
from data_tools.mocap.poses import Poses
from motiondet.detections import DRONE, Detection, Detections
from motiondet.labels.video_labels import Labels
from motiondet.space.camera import CalibratedCamera

GRID = np.stack(np.meshgrid(*[np.linspace(0, 1, 3)] * 3), axis=3).reshape(-1, 3)  # corners, and between them
MIN_SHOWN_SHARE = 0.3


def labels_in(camera: CalibratedCamera, drones: Sequence[Drone], poses: Sequence[Poses]) -> Labels:
    """Only frames in which every drone has a pose. A box mostly out of view is marked to be ignored."""
    frames = np.flatnonzero(np.all([own.known for own in poses], axis=0))
    rows: dict[bool, list[Detection]] = {True: [], False: []}
    for track, (drone, own) in enumerate(zip(drones, poses, strict=True), start=1):
        body = drone.box[:, 0] + GRID * np.diff(drone.box).T
        pixels = camera.project(own.origins[frames, None] + body @ own.axes[frames].swapaxes(1, 2))
        in_front = ~np.isnan(pixels[..., 0])
        whole = np.hstack([np.fmin.reduce(pixels, axis=1), np.fmax.reduce(pixels, axis=1)])
        shown = whole.clip(0, camera.size * 2)
        areas, shown_areas = ((edges[:, 2:] - edges[:, :2]).prod(axis=1) for edges in (whole, shown))
        clear = in_front.all(axis=1) & (shown_areas >= MIN_SHOWN_SHARE * areas)
        for row in np.flatnonzero(shown_areas >= 1).tolist():
            left, top, right, bottom = shown[row].round(2).tolist()
            rows[bool(clear[row])].append(
                Detection(int(frames[row]), track, DRONE, 1.0, left, top, right - left, bottom - top)
            )
    return Labels.of_frames(
        sorted(rows[True]), frames, ignored=Detections.from_rows(sorted(rows[False])), size=camera.size
    )
