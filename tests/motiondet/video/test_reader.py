import socket
import wave

import av
import cv2
import numpy as np
import pytest

from motiondet.errors import InputError
from motiondet.motion.history import GrayHistory
from motiondet.video.reader import VideoReader
from motiondet.video.writer import VideoWriter
from tests.scenes import as_bytes, sky, with_square, write_video


def read(path):
    with VideoReader(path) as reader:
        return list(reader), reader.damage


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a b é 鳥.mp4", "libx264", "yuv420p"),
        ("ten_bit.mkv", "libx264", "yuv420p10le"),
        ("b_frames.avi", "libx264", "yuv420p"),
        ("full_range.avi", "mjpeg", "yuvj420p"),
        ("rgb.mov", "png", "rgb24"),
        ("stream.ts", "mpeg2video", "yuv420p"),
        ("web.webm", "libvpx-vp9", "yuv420p"),
        ("bare.h264", "libx264", "yuv420p"),
    ],
)
def test_every_kind_of_file_gives_the_same_levels_and_times(tmp_path, name, codec, pixels):
    images = sky(20, (90, 150), noise=0) * 3 - 320
    frames, damage = read(write_video(tmp_path / name, images, codec=codec, pixels=pixels))
    assert damage is None
    assert [frame.time for frame in frames] == pytest.approx(np.arange(20) / 25, abs=1e-3)
    history = GrayHistory((90, 150))
    history.push(frames[-1])
    assert abs(history.now - images[-1]).mean() < 2


@pytest.mark.parametrize("quarter_turns", [1, 2, 3])
def test_rotated_video_is_upright(tmp_path, quarter_turns):
    images = with_square(sky(3, noise=0), [(10, 20)] * 3, side=30)
    frames, _ = read(write_video(tmp_path / "phone.mp4", images, degrees=90 * quarter_turns))
    expected = np.rot90(images[0], quarter_turns)
    assert abs(frames[0].bgr()[..., 1] - expected).mean() < 3
    assert np.corrcoef(frames[0].luma.ravel(), expected.ravel())[0, 1] > 0.99


def test_times_are_the_files_own(tmp_path):
    milliseconds = [0, 40, 80, 400, 420, 1800]
    frames, damage = read(write_video(tmp_path / "uneven.mkv", sky(6), milliseconds=milliseconds))
    assert ([round(frame.time * 1000) for frame in frames], damage) == (milliseconds, None)


@pytest.mark.parametrize("name", ["cut.mp4", "cut.mkv", "cut.avi"])
def test_a_cut_file_keeps_its_frames_and_says_so(tmp_path, name):
    options = {"movflags": "faststart"} if name.endswith("mp4") else {}
    path = write_video(tmp_path / name, sky(50, noise=10), **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames, damage = read(path)
    assert 10 < len(frames) < 40 and "of a stated 2." in damage


def write_sound(path):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("missing.mp4", lambda path: None, "no such file"),
        ("empty.mp4", lambda path: path.touch(), "empty"),
        ("words.mp4", lambda path: path.write_text("words\n" * 500), "not a video"),
        ("labels.txt", lambda path: path.write_text("0 1 5 5 9 9 drone\n" * 500), "not a video"),
        ("sound.wav", write_sound, "no video stream"),
        ("still.png", lambda path: cv2.imwrite(str(path), as_bytes(sky(1)[0])), "still image"),
    ],
)
def test_what_is_no_video_is_refused_by_name_and_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(tmp_path / name)


def test_a_playlist_does_not_reach_the_network(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        playlist = tmp_path / "list.m3u8"
        playlist.write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n")
        with pytest.raises(InputError):
            read(playlist)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_written_video_plays_in_browsers_with_its_own_times(tmp_path):
    path, times = tmp_path / "out.mp4", [0, 0.04, 0.5, 0.52]
    with VideoWriter(path, 25) as writer:
        for time in times:
            writer.write(np.full((91, 121, 3), (200, 120, 40), np.uint8), time)
    frames, damage = read(path)
    assert damage is None and [frame.time for frame in frames] == pytest.approx(times)
    assert frames[0].bgr()[40, 40].tolist() == pytest.approx([200, 120, 40], abs=4)
    with av.open(str(path)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 122, 92)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
