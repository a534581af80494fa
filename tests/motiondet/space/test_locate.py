import re
from dataclasses import replace

import numpy as np
import pytest

from data_tools.simulate.hall import generated_paths
from motiondet.space.camera_files import write_cameras
from tests.rigs import ring


def write_lab(folder, cameras, drones, frames=150):
    """Noisy detections with misses and strays. Returns the true (drones, frames, 3) positions."""
    random = np.random.default_rng(1)
    true = np.array([path.poses.origins for path in generated_paths(cameras, drones, frames, 25, random)])
    write_cameras(cameras, folder / "rig.yml")
    (folder / "seen").mkdir()
    for camera in cameras:
        lines = []
        for frame, pixels in enumerate(camera.project(true).swapaxes(0, 1)):
            pixels = (pixels + random.normal(0, 1, pixels.shape))[random.random(drones) > 0.05]
            pixels = [*pixels, *random.uniform(0, camera.size, (int(random.random() < 0.1), 2))]
            lines.append(",".join([str(frame), *(f"{x - 15},{y - 8},30,16,{x},{y},0.9" for x, y in pixels)]))
        (folder / f"seen/take1_{camera.name}.csv").write_text("\n".join(lines))
    return true


def locate(cli, folder, *options):
    return cli("locate", "--cameras", folder / "rig.yml", folder / "seen", "-o", folder / "out.csv", *options)


@pytest.mark.parametrize(("cameras", "drones"), [(2, 1), (4, 3), (8, 10)])
def test_each_drone_keeps_one_id(cli, tmp_path, cameras, drones):
    true = write_lab(tmp_path, ring(max(cameras, 4), (1920, 1080), (-0.2, 0.05, 0, 0, 0))[:cameras], drones)
    assert locate(cli, tmp_path).status == 0
    assert (tmp_path / "out.csv").read_text().startswith("frame,track,x,y,z,cameras,error_px\n")
    table = np.loadtxt(tmp_path / "out.csv", delimiter=",", skiprows=1)
    distances = np.linalg.norm(true[:, table[:, 0].astype(int)] - table[:, 2:5], axis=2)
    assert len(table) > 0.85 * drones * 150 and np.percentile(distances.min(axis=0), 99) < 0.02
    assert (
        len(set(zip(table[:, 1], distances.argmin(axis=0), strict=True))) == len(set(table[:, 1])) == drones
    )


def test_too_few_cameras_and_a_wrong_calibration_are_said(cli, tmp_path):
    write_lab(tmp_path, cameras := ring(), 1)
    moved = [
        replace(camera, translation=camera.translation + n * np.eye(3)[1]) for n, camera in enumerate(cameras)
    ]
    write_cameras(moved, tmp_path / "rig.yml")
    assert "calibration does not fit" in locate(cli, tmp_path).err
    write_cameras([cameras[0], moved[1], *cameras[2:]], tmp_path / "rig.yml")
    assert "detections of cam2 agree" in locate(cli, tmp_path).err
    for file in sorted((tmp_path / "seen").iterdir())[1:]:
        file.unlink()
    assert "two cameras or more" in locate(cli, tmp_path).err


def figures(run, row):
    """The share found, and the median error in millimeters."""
    return tuple(map(float, re.search(rf"{row} +\d+ +(\S+) +(\S+)", run.out).groups()))


def test_the_real_recordings(cli, real_data, tmp_path):
    def run(recording, cameras, *options):
        folder = real_data / "hml" / recording
        return cli(
            "locate", "--cameras", folder / cameras, folder / "dl_data", "-o", tmp_path / "a.csv", *options
        )

    markers = real_data / "hml/R02_D1/R02_D1.csv"
    done = run("R02_D1", "cameras_calibration.csv", "--truth", markers, "--refine", tmp_path / "a.yml")
    assert "using distortion off" in done.err and figures(done, "refined too")[1] <= 20

    truths = [f"--truth={path}" for path in (real_data / "hml/S01_D2_A/drone_data").glob("dron*")]
    found, median_mm = figures(
        run("S01_D2_A", "stationary_camera_data.csv", *truths, "--marker-rate", 25), "nothing fitted"
    )
    assert found >= 0.95 and median_mm <= 95
    assert "--marker-rate" in run("S01_D2_A", "stationary_camera_data.csv", *truths).err

    run("R04_D2", "R04_D2.xcp")
    frames = np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1)[:, 0].astype(int)
    assert (np.bincount(frames, minlength=14_128) == 2).mean() >= 0.97
