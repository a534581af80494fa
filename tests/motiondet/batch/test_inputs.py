import json

import av
import cv2
import numpy as np
import pytest

import motiondet
from motiondet.batch.inputs import find_inputs, own_name
from motiondet.errors import InputError
from motiondet.video.opening import open_video
from tests.scenes import sky, write_video


def touch(top, *names):
    for name in names:
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text("x")


def write_frames(folder, levels):
    folder.mkdir(parents=True, exist_ok=True)
    for name, level in levels.items():
        (folder / name).write_bytes(cv2.imencode(".png", np.full((48, 64), level, np.uint8))[1])


def test_folders_and_globs_give_each_video_and_folder_of_frames_once(tmp_path):
    wanted = ["a/One.MP4", "a/b/[x].mkv", "a/seq/img1"]
    others = [
        "a/1.jpg",
        "a/2.jpg",
        "a/.hidden.mp4",
        "a/One.annotated.mp4",
        "a/One.clips/3.mp4",
        "a/notes.txt",
    ]
    touch(tmp_path, *wanted[:2], "a/seq/img1/1.png", "a/seq/img1/2.png", *others)
    (tmp_path / "a/b/circle").symlink_to(tmp_path / "a")
    for paths in (["a"], ["a/*"], ["a/One.MP4", "a/b/[x].mkv", "a/s?q", "a"]):
        found = list(find_inputs(tmp_path / path for path in paths))
        assert {path.resolve() for path in found} == {tmp_path / name for name in wanted} and len(found) == 3
    assert own_name(tmp_path / "a/seq/img1") == "seq"
    assert [error.cause for error in find_inputs([tmp_path / "*.avi"])] == ["no video fits it"]


def test_frames_go_in_numeric_order_and_hidden_ones_are_skipped(tmp_path):
    write_frames(tmp_path, {"10.png": 100, "2.PNG": 20, "1.png": 10, "._1.png": 0, "cover.png": 0})
    with open_video(tmp_path, 10) as reader:
        assert [(frame.luma[0, 0], frame.time) for frame in reader] == [(10, 0), (20, 0.1), (100, 0.2)]
    assert len(list(motiondet.detect(tmp_path))) == 3


def test_a_bad_picture_makes_the_result_partial_and_two_sequences_fail(cli, tmp_path):
    write_frames(tmp_path / "cam", {"1.png": 10, "3.png": 10})
    touch(tmp_path, "cam/2.png")
    run = cli("detect", tmp_path / "cam", "-o", tmp_path / "out")
    assert run.status == 1 and "partial" in run.err and "2.png could not be read" in run.err
    write_frames(tmp_path / "cam", {"mask_1.png": 0})
    with pytest.raises(InputError, match="not of one sequence"):
        open_video(tmp_path / "cam")


def test_sound_and_data_tracks_and_other_scripts_do_not_matter(cli, tmp_path):
    plain, video = write_video(tmp_path / "plain.mp4", sky(40)), tmp_path / "ドローン flight 1.mov"
    with av.open(str(plain)) as source, av.open(str(video), "w") as target:
        sound = target.add_stream("aac", 8000)
        pictures = target.add_stream_from_template(source.streams.video[0])
        pictures.metadata["timecode"] = "01:00:00:00"  # makes a data track, as action cameras write
        silence = av.AudioFrame.from_ndarray(np.zeros((2, 40_000), np.float32), "fltp", "stereo")
        silence.sample_rate = 8000
        target.mux(sound.encode(silence) + sound.encode(None))
        for packet in source.demux():
            if packet.size:
                packet.stream = pictures
                target.mux(packet)
    with av.open(str(video)) as written:
        assert [stream.type for stream in written.streams] == ["audio", "video", "data"]
    assert cli("detect", video, "-o", tmp_path).status == 0
    assert json.loads(video.with_suffix(".json").read_text())["frames"] == 40


def test_a_change_of_size_restarts_the_model(cli, tmp_path):
    parts = [write_video(tmp_path / f"{n}.ts", sky(20, (96 * n, 128 * n))).read_bytes() for n in (1, 2)]
    (tmp_path / "both.ts").write_bytes(b"".join(parts))
    assert cli("detect", tmp_path / "both.ts", "-o", tmp_path).status == 0
    record = json.loads((tmp_path / "both.json").read_text())
    assert (record["frames"], [stretch["first_frame"] for stretch in record["blind"]]) == (40, [0, 20])


def test_an_edit_list_hides_frames_without_making_the_file_partial(tmp_path):
    plain = write_video(tmp_path / "plain.mp4", sky(50))
    with av.open(str(plain)) as source, av.open(str(tmp_path / "edited.mp4"), "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in source.demux():
            if packet.size:
                hidden = 24 * packet.duration
                packet.pts, packet.dts, packet.stream = packet.pts - hidden, packet.dts - hidden, stream
                target.mux(packet)
    with open_video(tmp_path / "edited.mp4") as reader:
        assert (len(list(reader)), reader.stated_frames, reader.damage) == (26, 50, None)


def test_the_odd_videos_as_one_batch(cli, real_data, tmp_path):
    assert cli("detect", real_data / "odd-videos", "-o", tmp_path).status == 1
    records = {path.stem: json.loads(path.read_text()) for path in tmp_path.glob("*.json")}
    assert len(records) == 19
    unwell = {name: record["status"] for name, record in records.items() if record["status"] != "complete"}
    assert unwell == {"no_index": "failed", "truncated": "partial", "odd-videos_truncated": "partial"}
    assert all(20 <= records[name]["frames"] <= 30 for name in unwell if "truncated" in name)
    frames = {"variable_rate": 30, "edit_list": 26, "size_change": 100, "ten_bit": 50, "odd_size": 30}
    assert {name: records[name]["frames"] for name in frames} == frames
    sizes = [(records[name]["width"], records[name]["height"]) for name in ("rotated", "phone_hdr")]
    assert sizes == [(120, 160), (720, 1280)] and records["interlaced"]["frames"] == 50
    assert 29 / records["variable_rate"]["frame_rate"] == pytest.approx(1.8, abs=0.001)
    assert records["keyframe_pulse"]["tracks"] == []
    assert "drone" not in [track["label"] for track in records["clock"]["tracks"]]
