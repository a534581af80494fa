from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from motiondet.detections import Detection, Detections, FrameResult
from motiondet.errors import UsageError
from motiondet.watch.addresses import login_of, parse_sources
from motiondet.watch.alerts import Alerts
from motiondet.watch.media import MediaStore


def alerts_of(*flights):
    """Each flight is a track, its frames, its x at frame 0 and its scores. All move 2 px a frame."""
    alerts, told = Alerts(), []
    for index in range(400):
        found = Detections.from_rows(
            Detection(index, track, "drone", scores[index % len(scores)], x + 2 * index, 50, 20, 10)
            for track, frames, x, scores in flights
            if index in frames
        )
        result = FrameResult(index, index / 25, 1920, 1080, found[found.scores >= 0.5], found)
        started, ended = alerts.update(result)
        told += [f"+{alert.number}" for alert in started] + [f"-{alert.number}" for alert in ended]
    return " ".join(told)


@pytest.mark.parametrize(
    ("flights", "told"),
    [
        ([(1, range(300), 0, [0.6] + [0.3] * 99)], "+1 -1"),
        ([(1, range(50), 0, [0.9]), (2, range(70, 200), 0, [0.9])], "+1 -1"),
        ([(1, range(50), 0, [0.9]), (2, range(20, 50), 4, [0.9])], "+1 -1"),
        ([(1, range(50), 0, [0.9]), (2, range(20, 60), 40, [0.9])], "+1 +2 -1 -2"),
        ([(1, range(50), 0, [0.9]), (2, range(60, 90), 900, [0.9])], "+1 +2 -1 -2"),
        ([(1, range(50), 0, [0.9]), (2, range(200, 250), 0, [0.9])], "+1 -1 +2 -2"),
        ([(1, range(300), 0, [0.4])], ""),
    ],
    ids=["wavering", "broken track", "a piece", "side by side", "elsewhere", "later", "doubtful"],
)
def test_each_drone_gets_one_start_and_one_end(flights, told):
    assert alerts_of(*flights) == told


def test_the_quota_removes_the_oldest_of_its_own_files_alone(tmp_path):
    def save(*names):
        store = MediaStore(tmp_path, 300)
        for name in names:
            store.save(f"gate/{name}", lambda: b"x" * 100)
        store.close()

    save("1.jpg", "2.jpg", "3.jpg")
    (tmp_path / "gate/1.jpg").write_text("edited")
    (tmp_path / "gate/0.jpg").write_text("the user's")
    save("0.jpg", "4.jpg", "5.jpg")
    assert sorted(path.stem for path in (tmp_path / "gate").iterdir()) == list("01345")
    assert (tmp_path / "gate/0.jpg").read_text() == "the user's"


def test_cameras_are_named_by_the_user_the_host_or_the_file():
    given = ["gate=rtsp://a/1?x=2", "RTSP://u:p@nvr/1", "rtsp://nvr/user=a_password=b", "in/yard.mp4"]
    sources = parse_sources(given)
    assert [source.name for source in sources] == ["gate", "nvr", "nvr-2", "yard"]
    assert (sources[0].address, sources[3].address) == ("rtsp://a/1?x=2", Path("in/yard.mp4"))


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1))
def test_any_password_comes_whole_from_the_environment(password):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORD", password)
        url = urlsplit(parse_sources(["rtsp://guard:${WORD}@cam/1"])[0].address)
    assert (url.hostname, login_of(url)) == ("cam", ("guard", password))


@given(st.text("/#?@:[]1x ", max_size=5))
@example("1/")
def test_a_typed_password_never_changes_the_host_or_shows(signs):
    try:
        (source,) = parse_sources([f"rtsp://guard:{signs}secret@cam/1"])
        assert source.name == urlsplit(source.address).hostname == "cam"
    except UsageError as error:
        assert "secret" not in str(error)


@pytest.mark.parametrize(
    ("camera", "status", "cause"),
    [
        ("no.mp4", 1, "no such file"),
        ("guard:secret@cam/1", 2, "camera 1 is not a URL"),
        ("rtsp://guard:${UNSET_WORD}@cam/1", 2, "UNSET_WORD is not set"),
    ],
)
def test_a_wrong_camera_fails_at_once(cli, tmp_path, camera, status, cause):
    run = cli("watch", camera, "-o", tmp_path)
    assert (run.status, cause in run.err, "secret" in run.err) == (status, True, False)
