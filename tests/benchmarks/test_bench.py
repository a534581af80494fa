import json

import pytest

from tests.scenes import sky, write_video


def test_every_job_sees_every_frame_and_the_ratios_follow(cli, tmp_path):
    video = write_video(tmp_path / "clip.mp4", sky(40))
    assert cli("bench", video, "--rounds", 1, "--json", tmp_path / "speed.json").status == 0
    result = json.loads((tmp_path / "speed.json").read_text())["videos"][str(video)]
    assert [job["frames"] for job in result["jobs"].values()] == [40] * 4
    for name, ratio in result["ratios"].items():
        ours, other = (result["jobs"][job]["fps"] for job in name.split(" / "))
        assert ratio == pytest.approx(ours / other)


def test_a_missing_video_is_one_line(cli, tmp_path):
    assert cli("bench", tmp_path / "no.mp4") == (1, "", f"error: {tmp_path / 'no.mp4'}: no such file\n")
