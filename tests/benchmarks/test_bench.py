import json

import pytest


def test_every_job_sees_every_frame_and_the_ratios_follow(cli, scene, tmp_path):
    outputs = ["--json", tmp_path / "speed.json", "--plot", tmp_path / "speed.svg"]
    assert cli("bench", scene, "--rounds", 1, "--loop", 2, "--seconds", 600, *outputs).status == 0
    result = json.loads((tmp_path / "speed.json").read_text())
    jobs = result["jobs"]
    assert [job["frames"] for job in jobs.values()] == [120] * 6
    for name, ratio in result["ratios"].items():
        ours, other = (jobs[job]["fps"] for job in name.split(" / "))
        assert ratio == pytest.approx(ours / other)
    assert jobs["motiondet"]["f1"] > 0.8
    assert jobs["paper"]["f1"] is None
    assert "timing only" in jobs["paper"]["title"]
    assert set(jobs["motiondet"]["stage_ms"]) == {"motion", "tracks", "input", "network", "rest"}
    assert "<svg" in (tmp_path / "speed.svg").read_text()


def test_a_missing_video_is_one_line(cli, tmp_path):
    assert cli("bench", tmp_path / "no.mp4") == (1, "", f"error: {tmp_path / 'no.mp4'}: no such file\n")
