import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.scoring import our_figures, pycocotools_figures, write_coco_pair
from data_tools.export.job import Video
from motiondet.detections import Detection, Detections
from motiondet.evaluate.figures import f1_interval
from motiondet.evaluate.label_style import fit_style
from motiondet.labels.video_labels import Labels
from tests.scenes import score


def boxes(*rows, side=20):
    """From (frame, x) or (frame, x, score, track)."""
    padded = ((*row, 1, None)[:4] if len(row) == 2 else row for row in rows)
    return Detections.from_rows(
        Detection(frame, track, "drone", s, x, 0, side, side) for frame, x, s, track in padded
    )


def test_center_figures_worked_by_hand():
    figures = score(boxes((0, 0), (1, 0), (2, 0), (3, 0)), boxes((0, 3), (0, 6), (1, 10), (2, 15), (4, 0)))
    picked = {
        px: [rates[key] for key in ("mcd", "fnr", "fpr", "f1")] for px, rates in figures["center"].items()
    }
    assert picked["10"] == [6.5, 2 / 4, 3 / 4, 4 / 9]
    assert picked["20"] == [28 / 3, 1 / 4, 2 / 4, 6 / 9]
    assert [figures[key] for key in ("precision", "recall")] == [1 / 5, 1 / 4]
    assert figures["by_iou"]["0.30"]["matches"] == 2
    assert figures["by_size"]["16-32"]["misses"] == 3


def test_eleven_point_ap_worked_by_hand():
    found = boxes((0, 0, 0.9, None), (0, 500, 0.8, None), (1, 0, 0.7, None))
    assert score(boxes((0, 0), (1, 0)), found)["map_10_90"] == pytest.approx((6 + 5 * 2 / 3) / 11)


@pytest.mark.parametrize("tracks", [(1, 2), (None, None)])
def test_false_tracks_and_first_detection(tracks):
    found = boxes(
        *((n, 0, 1, tracks[0]) for n in range(30, 100)), *((n, 500, 1, tracks[1]) for n in range(20))
    )
    figures = score(boxes(*((n, 0) for n in range(5, 100))), found, frames=900, frame_rate=25)
    assert (figures["false_tracks"], figures["false_tracks_per_hour"]) == (1, 100)
    assert figures["seconds_to_first_detection"] == 1


points = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 80)), max_size=12)


@given(points, points)
def test_center_matches_are_the_nearest_pairs_first(true_points, found_points):
    true_points, found_points = sorted(true_points), sorted(found_points)
    pairs = sorted(
        (abs(x - other), true, found)
        for true, (frame, x) in enumerate(true_points)
        for found, (other_frame, other) in enumerate(found_points)
        if frame == other_frame and abs(x - other) <= 20
    )
    matched = []
    for pair in pairs:
        if all(pair[1] != true and pair[2] != found for _, true, found in matched):
            matched.append(pair)
    rates = score(boxes(*true_points), boxes(*found_points))["center"]["20"]
    assert (rates["matches"], rates["false_alarms"]) == (len(matched), len(found_points) - len(matched))
    assert rates["mcd"] == (pytest.approx(np.mean([pair[0] for pair in matched])) if matched else None)


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.sampled_from([3, 40, 500]))
def test_coco_ap_is_pycocotools(tmp_path_factory, seed, detections):
    """Crowded whole-pixel boxes: tied scores, IoUs exactly on a threshold, crowds, and over 100 a frame."""
    random = np.random.default_rng(seed)

    def some(count):
        table = random.integers((0, 1, 0, 0, 8, 8), (4, 10, 6, 6, 13, 13), (count, 6)).tolist()
        return Detections.from_rows(Detection(frame, None, "drone", s / 10, *box) for frame, s, *box in table)

    truths = [Video(name, Labels(some(9), np.arange(4), ignored=some(seed % 2)), None) for name in "ab"]
    founds = [Video(name, Labels(some(detections), np.arange(4), scored=True), None) for name in "ab"]
    folder = tmp_path_factory.mktemp("coco")
    write_coco_pair(truths, founds, folder)
    ours = our_figures(folder / "truth.json", folder / "found.json")
    assert ours == pytest.approx(pycocotools_figures(folder), abs=1e-6)


def test_the_interval_resamples_whole_videos():
    perfect, missed = (1000, 1000, 0), (1000, 0, 0)
    assert f1_interval(np.array([perfect])) is None
    assert f1_interval(np.array([perfect, missed])) == [0, 1]
    low, high = f1_interval(np.array([perfect, missed] * 200))
    assert 0.61 < low < 2 / 3 < high < 0.72


def test_a_label_style_is_recovered_and_makes_boxes_overlap():
    tight = Detections.from_rows(
        Detection(n, None, "drone", 1, 100 - n, 100 - n, 2 * n, 2 * n) for n in range(1, 41)
    )
    halves = np.arange(1, 41)[:, None] * (0.8, 0.5) + (13, 10)
    loose = Detections(
        tight.frames, tight.tracks, tight.labels, tight.scores, np.hstack([100 - halves, 100 + halves])
    )
    style = fit_style({"clip": (loose, tight)})
    assert str(style) == "w = 0.80 w' +26.0, h = 0.50 h' +20.0"
    assert score(loose, tight)["f1"] < 0.8 and score(loose, style.apply(tight))["f1"] == 1
