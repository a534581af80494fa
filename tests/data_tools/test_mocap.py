from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from data_tools.mocap.boxes import labels_in
from data_tools.mocap.drones import read_drone
from data_tools.mocap.poses import Poses, poses_of
from motiondet.detections import centers
from motiondet.evaluate.pairing import load_truths
from motiondet.labels.sources import Reading
from motiondet.space.camera_files import write_cameras
from motiondet.space.markers import Markers
from tests.rigs import CROSS_MM, ring, write_drone

OTHER_CROSS_MM = np.array([(110, 0, 0), (0, -100, 0), (-135, 0, 0), (0, 55, 0)], float)


@pytest.fixture(scope="module")
def drones(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drones")
    return [read_drone(write_drone(folder / "a.toml", cross)) for cross in (CROSS_MM, OTHER_CROSS_MM)]


@given(st.integers(0, 10_000), st.sets(st.integers(0, 3), max_size=2))
def test_crosses_are_found_in_any_order_and_with_one_marker_missing(drones, seed, missing):
    random = np.random.default_rng(seed)
    turns, origins = Rotation.random(2, rng=random).as_matrix(), np.array([(1, 2, 1.5), (-1, 0, 1)])
    points = np.array([CROSS_MM, OTHER_CROSS_MM]) / 1000 @ turns.swapaxes(1, 2) + origins[:, None]
    samples = [random.permutation(np.vstack([*points, random.uniform(3, 9, (5, 3))]))]
    points[0, list(missing)] = np.nan
    samples += [random.permutation(np.vstack([*points, random.uniform(3, 9, (5, 3))])) for _ in range(2)]
    first, second = poses_of(Markers(np.array(samples), 100, []), drones, np.array([0.02]))
    assert second.origins[0] == pytest.approx(origins[1]) and second.axes[0] == pytest.approx(turns[1])
    assert first.known[0] == (len(missing) < 2)
    if len(missing) < 2:
        assert first.origins[0] == pytest.approx(origins[0], abs=1e-5)
        assert first.axes[0] == pytest.approx(turns[0], abs=1e-4)


def test_boxes_in_view_cut_behind_and_without_a_pose(drones):
    camera = ring()[0]
    own = np.array([(0, 0, 5), (3.57, 0, 5), (3.77, 0, 5), (0, 0, -3), (np.nan,) * 3])
    poses = Poses((own - camera.translation) @ camera.rotation, np.tile(camera.rotation.T, (5, 1, 1)))
    labels = labels_in(camera, drones[:1], [poses])
    half = 448 * 0.2 / 4.85
    assert labels.boxes.boxes[0] == pytest.approx([320 - half, 180 - half, 320 + half, 180 + half], abs=0.01)
    assert (labels.boxes.frames.tolist(), labels.boxes.boxes[1, 2]) == ([0, 1], 640)
    assert (labels.ignored.frames.tolist(), labels.labelled_frames.tolist()) == ([2], [0, 1, 2, 3])


def test_a_recorded_flight_is_rendered_where_its_labels_fall(cli, tmp_path):
    write_cameras(ring(3, distortion=(-0.1, 0, 0, 0, 0)), tmp_path / "rig.yml")
    path = np.linspace((-800, -500, 1000), (800, 900, 1800), 80)
    np.savetxt(tmp_path / "markers.csv", (path[:, None] + CROSS_MM).reshape(80, 12), delimiter=",")
    common = ["--cameras", tmp_path / "rig.yml", "--drone", write_drone(tmp_path / "drone.toml")]
    assert (
        cli("simulate", *common, "--markers", tmp_path / "markers.csv", "-o", tmp_path / "hall").status == 0
    )
    options = ["--videos", tmp_path / "hall", "--overlay", "-o", tmp_path / "labels"]
    assert cli("mocap-label", tmp_path / "markers.csv", *common, *options).status == 0
    masks, boxes = (load_truths(tmp_path / name, Reading()) for name in ("hall", "labels"))
    for name in ("cam1", "cam2", "cam3"):
        assert len(masks[name].boxes) == 20 and (tmp_path / f"labels/{name}.annotated.mp4").exists()
        assert centers(masks[name].boxes.boxes) == pytest.approx(centers(boxes[name].boxes.boxes), abs=6)


def test_generated_flights_are_located_from_their_masks(cli, tmp_path):
    write_cameras(ring(), tmp_path / "rig.yml")
    cameras = ["--cameras", tmp_path / "rig.yml"]
    assert cli("simulate", *cameras, "--drones", 3, "--frames", 40, "-o", tmp_path / "hall").status == 0
    run = cli(
        "locate",
        *cameras,
        tmp_path / "hall",
        "-o",
        tmp_path / "a.csv",
        "--truth",
        tmp_path / "hall/paths.c3d",
    )
    found, median_mm = map(float, run.out.splitlines()[2].split()[-3:-1])
    assert "3 tracks" in run.out and found == 1 and median_mm < 70


def test_labels_from_real_markers_lie_on_the_real_detections(cli, real_data, tmp_path):
    folder, drone = real_data / "hml/R02_D1", Path(__file__).parents[2] / "docs/drone.toml"
    cameras = folder / "cameras_calibration.csv"
    assert (
        cli(
            "mocap-label", folder / "R02_D1.csv", "--cameras", cameras, "--drone", drone, "-o", tmp_path
        ).status
        == 0
    )
    labels, found = load_truths(tmp_path, Reading()), load_truths(folder / "dl_data", Reading())
    assert len(labels) == 4
    for name, own in labels.items():
        gaps = centers(found[name].boxes.boxes) - centers(own.boxes.boxes)[found[name].boxes.frames]
        assert np.median(np.linalg.norm(gaps, axis=1)) <= 10
