import json
import shutil

import cv2
import pytest

import motiondet
from motiondet.cores import usable_cores
from motiondet.video.reader import VideoReader


def images_of(video):
    with VideoReader(video) as reader:
        return [frame.bgr().astype(int) for frame in reader]


def test_each_drone_track_gets_a_clip_and_a_row_in_the_index(cli, scene, tmp_path):
    video = shutil.copy(scene, tmp_path / "<b>&#1.mp4")
    assert cli("detect", video, "-o", tmp_path, "--clips").status == 0
    tracks = json.loads(video.with_suffix(".json").read_text())["tracks"]
    (number,) = (track["track"] for track in tracks if track["label"] == "drone")
    images = images_of(tmp_path / f"{video.stem}.clips/{number}.mp4")
    assert len(images) == 60 and images[0].shape == (320, 320, 3)
    assert all((image[..., 2] - image[..., 0] > 10).sum() > 50 for image in images[10:])
    assert cv2.imread(str(tmp_path / f"{video.stem}.clips/{number}.jpg")).shape == (128, 128, 3)
    page = (tmp_path / "index.html").read_text()
    assert f'href="./%3Cb%3E%26%231.clips/{number}.mp4"' in page and "<b>" not in page
    assert "done earlier" in (run := cli("detect", tmp_path, "-o", tmp_path, "--clips")).out
    assert len(run.out.splitlines()) == 1


def test_show_motion_draws_the_mask_and_what_was_rejected(cli, scene, tmp_path):
    assert cli("detect", scene, "-o", tmp_path, "--show-motion", "--min-score", 1).status == 0
    blue, green, red = images_of(tmp_path / "scene.annotated.mp4")[40][:300].transpose(2, 0, 1)
    assert ((green - red > 50) & (green - blue > 50)).sum() > 50 and (blue - red > 140).sum() > 100


def test_each_camera_has_its_own_settings(cli, scene, tmp_path):
    for camera in ("Gate", "roof", "yard"):
        (tmp_path / camera).mkdir()
        shutil.copy(scene, tmp_path / camera / f"{camera}.mp4")
    everywhere = [[[0, 0], [960, 0], [960, 540], [0, 540]]]
    gate = f'videos = "gate"\r\nMin-Score = 0.4\r\njoin_px = 4\r\nignore = {everywhere}'
    (tmp_path / "gate.toml").write_text(gate, encoding="utf-8-sig")
    (tmp_path / "roof.toml").write_text('videos = ["roof*.mp4"]')
    files = ["--settings", tmp_path / "gate.toml", "--settings", tmp_path / "roof.toml"]
    run = cli("detect", tmp_path, "-o", tmp_path / "out", *files)
    assert run.status == 1 and "yard.mp4: the `videos` of no settings file fit it" in run.err
    gate, roof = (json.loads((tmp_path / f"out/{name}.json").read_text()) for name in ("Gate", "roof"))
    assert (gate["threshold"], gate["settings"]["motion"]["join_px"], gate["tracks"]) == (0.4, 4, [])
    assert roof["tracks"] and not roof["ignore"]
    assert not any(
        len(frame.detections) for frame in motiondet.detect(scene, settings=tmp_path / "gate.toml")
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("min_scor = 0.4", "unknown key 'min_scor'; did you mean min_score?"),
        ("[camera]\nfps = 4", "unknown key 'camera'"),
        ('min_score = "high"', "min_score is a number"),
        ("min_score = 0,4", "not TOML"),
        ("join_px = -1", "join_px is a whole number from 0 to 30"),
        ("fps = 0", "fps is from"),
        ("ignore = [1, 2]", "a list of polygons"),
    ],
)
def test_wrong_settings_are_named(cli, scene, tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    run = cli("detect", scene, "-o", tmp_path / "out", "--settings", tmp_path / "a.toml")
    assert run.status and message in run.err and not (tmp_path / "out").exists()


def test_one_variable_limits_the_cores(monkeypatch):
    monkeypatch.setenv("MOTIONDET_CORES", "1")
    assert usable_cores() == 1
