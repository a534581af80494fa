from dataclasses import replace

import ezc3d
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from motiondet.errors import InputError
from motiondet.space.camera import match_names
from motiondet.space.camera_files import read_cameras, write_cameras
from motiondet.space.markers import at_times, read_markers
from tests.rigs import ring

POINTS = np.array([(0.5, -0.4, 1.0), (-1.0, 1.2, 2.0), (0, 2.0, 0.6)])
BARREL = (-0.16, 0.08, 0.001, -0.001, 0)


@given(st.floats(0, 640), st.floats(0, 360), st.floats(0.5, 50))
def test_a_pixels_ray_projects_back_to_it(x, y, depth):
    camera = ring(distortion=BARREL)[1]
    own = np.append(camera.rays(np.array([(x, y)]))[0], 1) * depth
    assert camera.project((own - camera.translation) @ camera.rotation) == pytest.approx((x, y), abs=0.01)


def test_nothing_behind_or_far_aside_lands_in_the_picture():
    camera = ring(distortion=(-0.3, 0, 0, 0, 0))[0]
    behind, aside = camera.project(
        (np.array([(0, 0, -3), (1.8, 0, 1)]) - camera.translation) @ camera.rotation
    )
    assert np.isnan(behind).all() and aside[0] > 640


def test_opencv_files_round_trip(tmp_path):
    write_cameras(cameras := ring(distortion=BARREL), tmp_path / "rig.yml")
    for read, camera in zip(read_cameras(tmp_path / "rig.yml"), cameras, strict=True):
        assert read.name == camera.name and read.project(POINTS) == pytest.approx(camera.project(POINTS))


@pytest.mark.parametrize(("separator", "unit", "scale"), [(",", "m", 1), (";", "MM", 1000)])
def test_hml_cameras_have_translations_and_a_field_of_view(tmp_path, separator, unit, scale):
    camera = ring()[1]
    header = [
        "cam_name",
        *(f"cam_{axis}[{unit}]" for axis in "xyz"),
        *(f"cam_or_{axis}[rad]" for axis in "xyz"),
    ]
    pose = [*camera.translation * scale, *Rotation.from_matrix(camera.rotation).as_rotvec()]
    rows = [
        [*header, "fov", "width", "height"],
        ["cam2", *pose, np.degrees(2 * np.arctan(0.5 / 0.7)), 640, 360],
    ]
    (tmp_path / "a.csv").write_text("\r\n".join(separator.join(map(str, row)) for row in rows))
    assert read_cameras(tmp_path / "a.csv")[0].project(POINTS) == pytest.approx(camera.project(POINTS))


def test_vicon_has_positions_and_a_distortion_that_runs_the_other_way(tmp_path):
    camera = ring()[1]
    turn, place = (
        " ".join(map(str, part))
        for part in (Rotation.from_matrix(camera.rotation).as_quat(), 1000 * camera.position)
    )
    (tmp_path / "a.xcp").write_text(
        f'<Cameras><Camera DEVICEID="1" ISDV="0"/>'
        '<Camera DEVICEID="77" ISDV="1" SENSOR_SIZE="640 360"><ControlFrames/>'
        f'<KeyFrames><KeyFrame FOCAL_LENGTH="448" ORIENTATION="{turn}" POSITION="{place}" '
        'PRINCIPAL_POINT="320 180" VICON_RADIAL="5e-7 0"/></KeyFrames></Camera></Cameras>'
    )
    (read,) = read_cameras(tmp_path / "a.xcp")
    seen = read.project(POINTS) - (320, 180)
    ideal = seen * (1 + 5e-7 * (seen**2).sum(axis=1, keepdims=True)) + (320, 180)
    assert read.name == "77" and ideal == pytest.approx(camera.project(POINTS), abs=0.02)


@pytest.mark.parametrize("name", ["a.xcp", "a.csv", "a.yml", "a.json", "a.c3d"])
@pytest.mark.parametrize("text", ["words\n", "<Cameras><Camera", "%YAML:1.0\na: [1, 2]\n", '{"K": {"a": 1}}'])
def test_other_files_are_refused_by_name(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    for read in (read_cameras, read_markers):
        with pytest.raises(InputError, match=name):
            read(tmp_path / name)


def test_names_find_their_cameras():
    cameras = [replace(ring()[0], name=name) for name in ("cam1", "cam12", "55260362")]
    matched = match_names(cameras, ["Cam1i_s", "cam12", "Dron T02.55260362.2022"])
    assert list(matched.values()) == cameras
    with pytest.raises(InputError, match="exactly one camera"):
        match_names(cameras, ["cam13"])


MARKER_FILES = {
    "bare": "1,100,200,300,400,500,600\n3,110,210,310,,,\n",
    "named": "Flight 4\nid;b_z[m];b_x[m];b_y[m];c_x[m];c_y[m];c_z[m]\n"
    "0;0,3;0,1;0,2;0,4;0,5;0,6\n2;0,31;0,11;0,21;0;0;0\n",
    "garbage": "100,200,300,400,500,600\n2.4E12,1,1,1,1,1\n110,210,310,NaN,NaN,NaN\n",
    "nexus": "Devices\n1000\n,,Fx\nFrame,Sub Frame,Fx\n,,N\n1,0,5\n\nTrajectories\n100\n,,D:b,,,D:c,,\n"
    "Frame,Sub Frame,X,Y,Z,X,Y,Z\n,,mm,mm,mm,mm,mm,mm\n"
    "1,0,100,200,300,400,500,600\n3,0,110,210,310,,,\n\nJoints\n100\n",
}


@pytest.mark.parametrize("kind", MARKER_FILES)
def test_marker_tables_give_meters_and_keep_their_gaps(tmp_path, kind):
    (tmp_path / "a.csv").write_text(MARKER_FILES[kind])
    gap = [np.nan] * 3
    expected = [[(0.1, 0.2, 0.3), (0.4, 0.5, 0.6)], [gap, gap], [(0.11, 0.21, 0.31), gap]]
    np.testing.assert_allclose(read_markers(tmp_path / "a.csv").positions, expected)


def test_c3d_gives_meters_and_gaps_and_is_never_cut_silently(tmp_path):
    def read(frames):
        content = ezc3d.c3d()
        for key, value in (("RATE", [200]), ("UNITS", ["mm"]), ("LABELS", ["a"])):
            content["parameters"]["POINT"][key]["value"] = value
        content["data"]["points"] = np.ones((4, 1, frames))
        content["data"]["points"][:3, 0, 5] = np.nan
        content.write(str(tmp_path / "a.c3d"))
        return read_markers(tmp_path / "a.c3d")

    markers = read(400)
    assert (markers.seconds, np.flatnonzero(np.isnan(markers.positions[:, 0, 0])).tolist()) == (2, [5])
    assert markers.positions[-1, 0] == pytest.approx([0.001] * 3)
    with pytest.raises(InputError, match="65,535"):
        read(70_000)


def test_samples_are_blended_but_never_across_a_gap():
    blended = at_times(np.array([0, 1, np.nan, 3]), 100, np.array([-0.01, 0.005, 0.01, 0.015, 0.03, 0.04]))
    np.testing.assert_allclose(blended, [np.nan, 0.5, 1, np.nan, 3, np.nan])


@pytest.mark.parametrize(
    ("name", "shape"),
    [("nexus_trajectories.csv", (580, 51)), ("static_trial.c3d", (275, 141)), ("two_drones.csv", (7999, 9))],
)
def test_real_marker_files(real_data, name, shape):
    positions = read_markers(real_data / "mocap" / name).positions
    assert positions.shape[:2] == shape and 1 < np.nanmax(positions) < 3


def test_a_frame_number_is_never_taken_for_a_coordinate(tmp_path):
    (tmp_path / "a.csv").write_text("".join(f"{frame},1,2,3,4,5,\n" for frame in range(1, 9)))
    with pytest.raises(InputError, match="not three for each marker"):
        read_markers(tmp_path / "a.csv")
