from pathlib import Path

import numpy as np
import pytest

from data_tools.splitting import first_held_out_frames, recording_of


@pytest.mark.parametrize(
    ("one", "same", "other"),
    [
        (
            "Dron T02.55260362.20220117151609.avi",
            "Dron T02.60881257.20220117151609.avi",
            "Dron T03.55260362.avi",
        ),
        ("R02/55260362.avi", "R02/60881257.avi", "R04/55260362.avi"),
        ("flight1_cam1.mp4", "Flight1_CAM2.mov", "flight2_cam1.mp4"),
        ("Camera 1/a.mp4", "Camera 2/a.mp4", "Camera 1/b.mp4"),
    ],
)
def test_cameras_share_a_recording(one, same, other):
    assert recording_of(Path(one)) == recording_of(Path(same)) != recording_of(Path(other))


def test_recordings_with_and_without_drones_are_held_out_whole():
    recordings = np.array(list("aabbccdd"))
    firsts = first_held_out_frames(recordings, np.tile([0, 1], 4), np.isin(recordings, ["a", "b"]))
    assert firsts == {"b": 0, "d": 0}


def test_a_lone_recording_is_split_by_time_with_drones_on_both_sides():
    frames = np.arange(1000)
    assert first_held_out_frames(np.full(1000, "a"), frames, frames < 100) == {"a": 80}
