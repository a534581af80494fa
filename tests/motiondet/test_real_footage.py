import json

import pytest

from motiondet.video.reader import VideoReader


def test_drone_f1_on_visible_val(cli, real_data, tmp_path):
    val = real_data / "halmstad/val"
    assert cli("detect", *sorted(val.glob("V_*.mp4")), "-o", tmp_path / "ours").status == 0
    cli(
        "evaluate",
        "--truth",
        val,
        "--pred",
        tmp_path / "ours",
        "--only",
        "V_*",
        "--json",
        tmp_path / "f.json",
    )
    scores = json.loads((tmp_path / "f.json").read_text())["ours"]
    assert len(scores["videos"]) == 17
    assert scores["overall"]["center"]["10"]["f1"] >= 0.80


@pytest.mark.parametrize(
    ("name", "count", "shape"),
    [
        ("rotated.mp4", 50, (160, 120)),
        ("phone_hdr.MOV", 4, (1280, 720)),
        ("edit_list.mp4", 26, (120, 160)),
        ("size_change.ts", 100, (120, 160)),
        ("interlaced.mp4", 50, (120, 160)),
    ],
)
def test_files_from_real_cameras_and_editors_are_complete(real_data, name, count, shape):
    with VideoReader(real_data / "odd-videos" / name) as reader:
        frames = list(reader)
    assert (len(frames), frames[0].luma.shape, reader.damage) == (count, shape, None)
