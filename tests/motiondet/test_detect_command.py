import json
import shutil

import pytest
import torch

from motiondet.results.tables import read_table
from motiondet.video.reader import VideoReader
from tests.scenes import sky, write_video


def test_the_files_and_the_summary_line(cli, scene, tmp_path):
    run = cli("detect", scene, "-o", tmp_path, "--annotate")
    assert run.status == 0 and "1 drone track (0:00." in run.out and "60 frames at" in run.out
    assert (tmp_path / "scene.csv").read_text().startswith("frame,time,track,label,score,x,y,w,h\n")
    record = json.loads((tmp_path / "scene.json").read_text())
    assert [record[key] for key in ("format", "status", "frames", "width", "height")] == [
        1,
        "complete",
        60,
        960,
        540,
    ]
    assert [(stretch["first_frame"], stretch["last_frame"]) for stretch in record["blind"]] == [(0, 0)]
    rows, candidates = read_table(tmp_path / "scene.csv"), read_table(tmp_path / "candidates/scene.csv")
    assert list(candidates[candidates.scores >= record["threshold"]]) == list(rows)
    assert {track["track"] for track in record["tracks"]} == set(rows.tracks)

    with VideoReader(tmp_path / "scene.annotated.mp4") as reader:
        images = [frame.bgr().astype(int) for frame in reader]
    assert len(images) == 60
    assert (images[40][..., 2] - images[40][..., 0] > 100).sum() > 100  # the red of a drone's box


def test_results_repeat_byte_for_byte_whatever_came_before(cli, scene, tmp_path):
    other = write_video(tmp_path / "other.mp4", sky(10))
    cli("detect", scene, "-o", tmp_path / "a")
    cli("detect", other, scene, "-o", tmp_path / "b")
    for name in ("scene.csv", "candidates/scene.csv", "scene.json"):
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()


def test_each_bad_file_gets_one_line_and_the_rest_go_on(cli, tmp_path):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "words.mp4").write_text("words")
    good = write_video(tmp_path / "good.mp4", sky(5))
    bad = [tmp_path / name for name in ("missing.mp4", "empty.mp4", "words.mp4")]
    run = cli("detect", *bad, good, "-o", tmp_path / "out")
    assert run.status == 1 and "good.mp4: no drone tracks" in run.out
    assert sorted(run.err.splitlines()) == sorted(run.out.replace("  ", "").splitlines()[-3:])
    assert set(run.err.splitlines()) == {
        f"failed: {bad[0]}: no such file",
        f"failed: {bad[1]}: the file is empty",
        f"failed: {bad[2]}: not a video, or its index is missing",
    }
    assert json.loads((tmp_path / "out/words.json").read_text())["status"] == "failed"


def test_same_names_and_foreign_files_are_not_overwritten(cli, tmp_path):
    for camera, frames in (("east", 4), ("west", 6)):
        (tmp_path / camera).mkdir()
        write_video(tmp_path / camera / "clip.mp4", sky(frames))
    (tmp_path / "clip.csv").write_text("mine")
    for _ in range(2):
        assert cli("detect", tmp_path, "-o", tmp_path, "--annotate").status == 0
    assert (tmp_path / "clip.csv").read_text() == "mine"
    frames = {path.name: json.loads(path.read_text())["frames"] for path in tmp_path.glob("*.json")}
    assert frames == {"east_clip.json": 4, "west_clip.json": 6}


def test_a_video_that_stops_being_readable_keeps_its_earlier_results(cli, scene, tmp_path):
    video = shutil.copy(scene, tmp_path / "clip.mp4")
    cli("detect", video, "-o", tmp_path)
    before = (tmp_path / "clip.csv").read_text()
    video.write_bytes(b"")
    assert cli("detect", video, "-o", tmp_path).status == 1
    assert (tmp_path / "clip.csv").read_text() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--preset", "paper"], "motiondet train --preset paper"),
        (["--min-score", "50"], "from 0 to 1"),
        (["--subtractor", "vibe"], "one of mog2"),
        pytest.param(
            ["--device", "cuda"],
            "cannot use CUDA",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU"),
        ),
    ],
)
def test_a_wrong_call_says_why_and_writes_nothing(cli, scene, tmp_path, options, message):
    run = cli("detect", scene, "-o", tmp_path / "out", *options)
    assert run.status == 2 and message in run.err and len(run.err.splitlines()) == 1
    assert not (tmp_path / "out").exists()
