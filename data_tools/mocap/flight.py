"""A recorded flight: from the files to each drone's pose in each video frame."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from data_tools.mocap.drones import Drone, read_drone
from data_tools.mocap.poses import Poses, poses_of
from motiondet.errors import InputError
from motiondet.space.markers import read_markers
from motiondet.text_tables import MAX_FRAME


def read_flight(
    path: Path, drone_files: Sequence[Path], rate_hz: float | None, delay_seconds: float, frame_rate: float
) -> tuple[list[Drone], list[Poses]]:
    """`delay_seconds` is the markers' time at frame 0."""
    drones, markers = list(map(read_drone, drone_files)), read_markers(path, rate_hz)
    frames = int((markers.seconds - 1 / markers.rate_hz - delay_seconds) * frame_rate + 1e-6) + 1
    if not 0 < frames <= MAX_FRAME:
        raise InputError(
            path, f"its {markers.seconds:.1f} s cover {max(frames, 0):,} frames; check --time-offset"
        )
    poses = poses_of(markers, drones, np.arange(frames) / frame_rate + delay_seconds)
    for file, own in zip(drone_files, poses, strict=True):
        if not own.known.any():
            raise InputError(file, f"no markers in {path} lie at these distances; check them, and the units")
    return drones, poses
