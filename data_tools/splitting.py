"""Which frames are held out for validation. Neighboring frames, and other cameras' views, are near copies."""

import re
from pathlib import Path

import numpy as np

HELD_OUT_ONE_IN = 5
# As in "cam2", "Camera 03", "ch1", or the eight digits of a Vicon device.
CAMERA = re.compile(r"(?<![a-z])(cam|camera|ch|channel)[-_ ]?\d+|(?<=[._/])\d{8}(?![^./])")


def recording_of(video: Path) -> str:
    """A name that the cameras of one recording share, whether they differ by file or by folder."""
    return CAMERA.sub("", "/".join(video.absolute().with_suffix("").parts[-3:]).lower())


def first_held_out_frames(recordings: np.ndarray, frames: np.ndarray, drones: np.ndarray) -> dict[str, int]:
    """From a row for each example, the frame from which on a recording is held out, for those that are.

    Recordings with and without drones each give every fifth, whole; a lone one gives its last fifth.
    """
    with_drones = np.isin(recordings, recordings[drones])
    firsts = {}
    for group, telling in ((with_drones, drones), (~with_drones, ~with_drones)):
        names = np.unique(recordings[group]).tolist()
        if len(names) > 1:
            firsts.update(dict.fromkeys(names[::-HELD_OUT_ONE_IN], 0))
        elif len(times := np.unique(frames[telling])) > 1:
            firsts[names[0]] = int(times[-max(len(times) // HELD_OUT_ONE_IN, 1)])
    return firsts
