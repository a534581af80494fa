import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from motiondet.batch import job
from motiondet.workers import WorkerDiedError, as_finished
from tests.scenes import sky, write_video


@pytest.fixture
def video(tmp_path):
    return write_video(tmp_path / "clip.mp4", sky(5))


def test_finished_work_is_skipped_until_something_changes(cli, video, tmp_path):
    def is_skipped(*options):
        run = cli("detect", video, "-o", tmp_path / "out", *options)
        assert run.status == 0 and "saved as" not in run.out
        return "done earlier" in run.out

    assert [is_skipped(), is_skipped(), is_skipped("--min-score", 0.9), is_skipped()] == [0, 1, 0, 0]
    write_video(video, sky(6))
    assert [is_skipped(), is_skipped()] == [False, True]
    (tmp_path / "out/candidates/clip.csv").unlink()
    assert [is_skipped(), is_skipped("--annotate"), is_skipped("--annotate")] == [False, False, True]


def test_a_table_that_the_user_corrected_is_kept(cli, video, tmp_path):
    cli("detect", video, "-o", tmp_path / "out")
    (tmp_path / "out/clip.csv").write_text("corrected")
    (tmp_path / "out/index.html").write_text("mine")
    assert "saved as" in cli("detect", video, "-o", tmp_path / "out", "--min-score", 0.9).out
    assert [(tmp_path / "out" / name).read_text() for name in ("clip.csv", "index.html")] == [
        "corrected",
        "mine",
    ]


def test_a_record_cannot_have_other_files_removed(cli, video, tmp_path):
    cli("detect", video, "-o", tmp_path / "out")
    record = json.loads((tmp_path / "out/clip.json").read_text())
    record["files"] |= {"../clip.mp4": "", "clip.clips/../../clip.mp4": ""}
    (tmp_path / "out/clip.json").write_text(json.dumps(record))
    assert cli("detect", video, "-o", tmp_path / "out", "--min-score", 0.9).status == 0 and video.exists()


@pytest.mark.parametrize("moves", range(4))
def test_a_stop_while_files_are_moved_is_made_good(cli, video, tmp_path, monkeypatch, moves):
    move, left = Path.replace, iter(range(moves))

    def stopping(file, target):
        if "commits" in file.parts and next(left, None) is None:
            raise KeyboardInterrupt
        return move(file, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stopping)
        cli("detect", video, "-o", tmp_path / "out")
    assert (tmp_path / "out/clip.json").exists() == (moves == 3)
    assert "done earlier" in cli("detect", video, "-o", tmp_path / "out").out
    assert {path.name for path in (tmp_path / "out").glob("[!.]*.*")} == {
        "clip.csv",
        "clip.json",
        "index.html",
    }


def test_a_full_disk_stops_the_batch_and_leaves_no_result(cli, video, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(job, "table_rows", full)
        run = cli("detect", video, "-o", tmp_path / "out")
    assert run.status == 1 and "No space left" in run.err and not list((tmp_path / "out").glob("clip*"))
    assert cli("detect", video, "-o", tmp_path / "out").status == 0


def test_names_that_differ_only_in_case_or_suffix_do_not_collide(cli, video, tmp_path):
    for name in ("Clip.mp4", "clip.mov", "x" * 250 + ".mp4"):
        shutil.copy(video, tmp_path / name)
    assert cli("detect", tmp_path, "-o", tmp_path / "out").status == 0
    assert len({path.name.lower() for path in (tmp_path / "out").glob("*.csv")}) == 4


def test_a_worker_that_dies_costs_only_its_item():
    items = ["1 + 1", "__import__('os')._exit(1)", "1 / 0", "3 + 3"]
    results = dict(as_finished(eval, items, 2))
    assert [results[0], type(results[1]), type(results[2]), results[3]] == [
        2,
        WorkerDiedError,
        ZeroDivisionError,
        6,
    ]
