import csv
import json
import os
import re
import shutil
import subprocess

import pytest

from motiondet.results.tables import HEADER


@pytest.fixture
def evaluate(cli, tmp_path):
    """Write files, score `ours` against `truth`, and give the run and the figures."""

    def call(files, *options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        scores = tmp_path / "scores.json"
        run = cli(
            "evaluate", "--truth", tmp_path / "truth", "--pred", tmp_path / "ours", "--json", scores, *options
        )
        return run, json.loads(scores.read_text())["ours"] if run.status == 0 else None

    return call


def truth(frames, label="drone"):
    return "".join(f"{frame} 1 10 10 20 20 {label}\n" for frame in frames)


def table(frames, score=0.9):
    return HEADER + "\n" + "".join(f"{frame},0,1,drone,{score},10,10,20,20\n" for frame in frames)


def record(frames, **more):
    return json.dumps({"format": 1, "source": "gone.mp4", "status": "complete", "frames": frames, **more})


def test_a_video_with_no_file_is_missed_and_named(evaluate):
    files = {
        "truth/a.txt": truth([0]),
        "truth/b.txt": truth([0]),
        "ours/a.csv": table([0]),
        "ours/c.csv": table([]),
    }
    run, scores = evaluate(files)
    assert scores["overall"]["recall"] == 0.5 and scores["videos"]["b"]["flags"] == ["no file"]
    assert "no file for 1 labelled video (b)" in run.err and "1 video with no labels (c)" in run.err


def test_false_alarms_count_on_empty_frames_and_not_on_unlabelled_ones(evaluate):
    run, scores = evaluate({"truth/a.txt": "0 0\n1 0\n", "ours/a.csv": table(range(5))})
    assert scores["overall"]["false_alarms"] == 2 and "left out 3 detections on unlabelled frames" in run.err
    _, scores = evaluate({"truth/a.txt": "1,1,11,11,20,20,1,1,1\n"})  # in MOT, later frames are empty
    assert scores["overall"]["false_alarms"] == 4


def test_a_length_mismatch_gives_both_numbers_and_an_offset_mends_it(evaluate):
    run, scores = evaluate(
        {"truth/a.txt": truth(range(4, 10)), "ours/a.csv": table(range(6)), "ours/a.json": record(6)}
    )
    assert "saw 6 frames and the labels cover 10" in run.err and scores["overall"]["f1"] == 0.5
    run, scores = evaluate({}, "--truth-offset", -4)
    assert run.err == "" and scores["overall"]["f1"] == 1


def test_counts_use_the_rows_and_ap_the_candidates(evaluate):
    files = {"truth/a.txt": truth([0, 1]), "ours/a.csv": table([0]), "ours/candidates/a.csv": table([0, 1])}
    overall = evaluate(files)[1]["overall"]
    assert (overall["recall"], overall["ap50"]) == (0.5, 1)


def test_drones_under_another_name_are_never_no_drones(evaluate):
    run, _ = evaluate({"truth/a.txt": truth([0], "Mavic"), "ours/a.csv": table([0])})
    assert run.status == 1 and "has no drones, only mavic" in run.err
    assert evaluate({}, "--drone-class", "Mavic")[1]["overall"]["f1"] == 1


def test_an_output_never_replaces_labels(evaluate, tmp_path):
    run, _ = evaluate(
        {"truth/a.csv": "0,1,1,5,5\n", "ours/a.csv": table([0])}, "--csv", tmp_path / "truth/a.csv"
    )
    assert "will not be replaced" in run.err and (tmp_path / "truth/a.csv").read_text() == "0,1,1,5,5\n"


def test_names_stay_text_in_the_page_and_the_spreadsheet(evaluate, tmp_path):
    name = "=1+<img src=x onerror=alert(1)>"
    files = {f"truth/{name}.txt": truth([0]), f"ours/{name}.csv": table([])}
    evaluate(files, "--report", tmp_path / "r.html", "--csv", tmp_path / "r.csv")
    page = (tmp_path / "r.html").read_text()
    assert "<img src=x" not in page and "&lt;img src=x" in page
    with (tmp_path / "r.csv").open() as file:
        assert [row["video"] for row in csv.DictReader(file)] == ["", f"'{name}"]


def test_the_report_has_flags_pictures_the_style_and_nothing_to_fetch(cli, evaluate, scene, tmp_path):
    files = {"truth/scene.txt": truth(range(60)), "ours/scene.csv": table(range(40))}
    files["ours/scene.json"] = record(40, status="partial", problem="cut", camera_moved=[{"first_frame": 3}])
    evaluate(files)
    style = tmp_path / "style.json"
    assert (
        cli("fit-style", "--truth", tmp_path / "truth", "--pred", tmp_path / "ours", "-o", style).status == 0
    )
    evaluate({}, "--report", tmp_path / "r.html", "--videos", scene, "--style", style)
    page = (tmp_path / "r.html").read_text()
    for expected in ("<mark>partial", "<mark>moving camera", "data:image/jpeg", "label style", "flatters"):
        assert expected in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_table_sorts_in_a_browser(evaluate, tmp_path):
    files = {f"truth/{name}.txt": truth(range(misses)) for name, misses in (("a", 9), ("b", 1200), ("c", 80))}
    evaluate({**files, "ours/a.csv": table([])}, "--report", tmp_path / "r.html")
    with (tmp_path / "r.html").open("a") as page:
        page.write("<script>document.querySelectorAll('#each button')[2].click()</script>")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
    ]
    quiet += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'profile'}"]
    quiet += ["--no-sandbox"] * (
        hasattr(os, "geteuid") and os.geteuid() == 0
    )  # it will not start as root without
    command = [
        "chromium",
        "--headless",
        "--disable-gpu",
        *quiet,
        "--dump-dom",
        (tmp_path / "r.html").as_uri(),
    ]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert re.findall(r"<tr><th>([abc])</th>", shown) == ["a", "c", "b"]


@pytest.mark.parametrize(
    ("detector", "expected"),
    [
        ("yolov5", "6.76 0.800 0.795 12.75 0.300 0.296 14.95 0.125 0.121 0.360 0.038"),
        ("yolov8", "6.51 0.766 0.774 12.13 0.240 0.248 13.98 0.096 0.104 0.422 0.082"),
    ],
)
def test_the_hml_recording_gives_the_reference_figures(cli, real_data, tmp_path, detector, expected):
    folder, scores = real_data / "hml/scoring", tmp_path / "scores.json"
    cli(
        "evaluate",
        "--truth",
        folder / "truth",
        "--pred",
        folder / detector,
        "--truth-offset",
        -4,
        "--json",
        scores,
    )
    overall = json.loads(scores.read_text())[detector]["overall"]
    centers = " ".join(
        "{mcd:.2f} {fnr:.3f} {fpr:.3f}".format(**rates) for rates in overall["center"].values()
    )
    assert f"{centers} {overall['map_10_90']:.3f} {overall['map_50_95']:.3f}" == expected
