"""Plain squares through the whole pipeline, with a stand-in for the network."""

import json

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import motiondet
from motiondet.classify.readout import Readout
from motiondet.frame import Frame
from motiondet.ignore import Ignored
from motiondet.motion.steadying import _slide
from motiondet.pipeline import Pipeline
from motiondet.presets import DEFAULT
from tests.scenes import as_bytes, proposals_of, sky, with_square


def results_of(images, ignore=None, classifier=lambda crops: np.tile([1, 0], (len(crops), 1))):
    pipeline = Pipeline(DEFAULT, Readout(("drone", "background")), classifier, 0.5, Ignored(ignore))
    return list(pipeline.run(Frame.from_image(as_bytes(image), n, n / 25) for n, image in enumerate(images)))


def corners_of(results):
    """Each frame's (x, y) corners, and all the ids."""
    rows = [list(result.detections) for result in results]
    return [[(row.x, row.y) for row in found] for found in rows], {
        row.track for found in rows for row in found
    }


def assert_one_track(images, corners, within_px=0):
    found, ids = corners_of(results_of(images))
    assert found == [[] if corner is None else [pytest.approx(corner, abs=within_px)] for corner in corners]
    assert len(ids) == 1


def dark_is_drone(crops):
    dark = crops[:, 0, 16, 16] < 40
    return np.column_stack([dark, ~dark])


def town(shape, seed=0):
    """Sharp blocks, for landmarks."""
    blocks = np.random.default_rng(seed).integers(90, 230, (shape[0] // 9 + 1, shape[1] // 9 + 1))
    return cv2.GaussianBlur(blocks.repeat(9, 0).repeat(9, 1)[: shape[0], : shape[1]].astype(float), (0, 0), 1)


def test_a_faint_object_is_held_through_a_long_hover():
    corners = [None] + [(10 + 2 * n, 50) for n in range(30)] + [(70, 50)] * 1500
    assert_one_track(with_square(sky(len(corners), (80, 120)), corners, level=115), corners)


def test_what_was_still_in_the_first_frame_is_reported_from_there_once_it_moves():
    corners = [(40, 50)] * 200 + [(40 + 2 * n, 50) for n in range(40)]
    assert_one_track(with_square(sky(len(corners)), corners), corners)


def test_so_it_is_in_front_of_something():
    corners = [(40, 50)] * 100 + [(40 + 5 * n, 50) for n in range(20)]
    images = sky(len(corners))
    images[:, 44:47] -= 40  # a wire, so that the object is not alone
    assert_one_track(
        with_square(images, corners), corners, within_px=10
    )  # until it has parted from its ghost


def test_what_never_moves_is_never_reported():
    assert corners_of(results_of(with_square(sky(120), [(40, 50)] * 120)))[1] == set()


def test_a_track_bridges_the_frames_in_which_it_is_hidden():
    corners = [None] + [(10 + 2 * n, 50) for n in range(60)]
    assert_one_track(with_square(sky(61), corners[:30] + [None] * 12 + corners[42:]), corners, within_px=1)


def test_objects_that_merge_and_part_keep_their_ids():
    rightward, leftward = (
        [None] + [(start + step * n, y) for n in range(60)] for start, step, y in ((10, 2, 50), (140, -2, 53))
    )
    results = results_of(with_square(with_square(sky(61), rightward), leftward, level=220))
    assert [(row.track, row.x) for row in results[1].detections] == [(1, 10), (2, 140)]
    assert [(row.track, row.x) for row in results[-1].detections] == [(1, 128), (2, 22)]


def test_the_parts_of_a_large_object_become_one_box():
    images = sky(50, (240, 480))
    for across, down, side in ((40, 0, 60), (0, 5, 20), (120, 5, 20)):
        with_square(images, [None] + [(20 + across + 5 * n, 90 + down) for n in range(49)], side=side)
    assert [row[4:] for row in results_of(images)[-1].detections] == [(260, 90, 140, 60)]


@pytest.mark.parametrize("kind", ["shake", "pan"])
def test_a_moving_camera_is_followed_and_recorded(kind):
    random, world, images, corners = np.random.default_rng(0), town((300, 700)), [], []
    for n in range(60):
        x, y = random.uniform(-5, 5, 2) if kind == "shake" else (min(0.15 * n * n, 6 * n - 60 * (n > 19)), 0)
        scene = with_square([world.copy()], [(200 + 3 * n, 120) if n else None], level=10)[0]
        images.append(
            cv2.warpAffine(
                scene, np.array([[1, 0, -20.0 - x], [0, 1, -20 - y]]), (400, 240), flags=cv2.INTER_CUBIC
            )
        )
        corners.append((180 + 3 * n - x, 100 - y) if n else None)
    found, ids = corners_of(results_of(images, classifier=dark_is_drone))
    exact = [
        seen == [pytest.approx(corner, abs=2)] for seen, corner in zip(found[1:], corners[1:], strict=True)
    ]
    assert len(ids) == 1 and np.mean(exact) >= 0.9
    assert proposals_of(images)[-1].motion.planes.mask.mean() < 0.01
    assert sum(result.camera_moved for result in results_of(images)) > 30
    assert not any(result.camera_moved for result in results_of([world[:240, :400]] * 20))


def test_after_a_cut_between_like_scenes_the_object_is_found_within_a_second():
    images = np.array([town((240, 320), seed) * 0.3 + 100 for seed in (0, 1)]).repeat(40, axis=0)
    corners = [None] + [(10 + 3 * n, 100) for n in range(79)]
    found, _ = corners_of(results_of(with_square(images, corners, level=10)))
    assert found[65:] == [[corner] for corner in corners[65:]]


@given(st.floats(-70, 70), st.floats(-50, 50))
def test_sliding_is_opencvs_and_shows_the_background_past_the_edge(across, down):
    gray = np.random.default_rng(0).integers(0, 256, (40, 60), np.uint8)
    slid = np.empty_like(gray)
    _slide(gray, np.full(gray.shape, 7 * 128, np.int16), across, down, slid)
    xs, ys = np.meshgrid(np.arange(60) + across, np.arange(40) + down)
    reached = (xs >= 0.01) & (xs < 58.99) & (ys >= 0.01) & (ys < 38.99)
    expected = cv2.remap(gray, xs.astype(np.float32), ys.astype(np.float32), cv2.INTER_LINEAR)
    assert abs(slid.astype(int) - expected)[reached].max(initial=0) <= 8  # OpenCV rounds to 1/32 px
    assert (slid[(xs < -0.01) | (xs > 59.01) | (ys < -0.01) | (ys > 39.01)] == 7).all()


def test_nothing_is_seen_in_an_ignored_polygon():
    upper, lower = ([None] + [(10 + 2 * n, y) for n in range(40)] for y in (20, 80))
    images = with_square(with_square(sky(41), upper), lower)
    assert corners_of(results_of(images, [[(0, 0), (160, 0), (160, 60), (0, 40)]])) == (
        [[]] + [[c] for c in lower[1:]],
        {1},
    )


def test_ignoring_from_a_file(cli, scene, tmp_path):
    polygons = tmp_path / "ignore.json"
    polygons.write_text("[[[0, 120], [960, 120], [960, 540], [0, 540]]]")
    assert "no drone tracks, 1 bird track" in cli("detect", scene, "-o", tmp_path, "--ignore", polygons).out
    assert json.loads((tmp_path / "scene.json").read_text())["ignore"] == json.loads(polygons.read_text())
    for text, message in (
        ("0,0 5,5", "not JSON"),
        ("[[0, 0], [5, 5]]", "list of polygons"),
        ("[[[0,0],[0.5,0],[1,1]]]", "fractions"),
    ):
        polygons.write_text(text)
        with pytest.raises(motiondet.InputError, match=message):
            motiondet.Detector(ignore=polygons)
