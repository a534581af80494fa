"""The Python interface."""

import subprocess
import sys

import numpy as np
import pytest

import motiondet
from data_tools.demo_scene import demo_scene
from motiondet.results.tables import read_table


def test_detect_yields_the_rows_of_the_csv(cli, scene, tmp_path):
    assert cli("detect", scene, "-o", tmp_path).status == 0
    results = list(motiondet.detect(scene))
    assert [result.index for result in results] == list(range(60))
    rows = [row for result in results for row in result.detections]
    assert rows and rows == list(read_table(tmp_path / "scene.csv"))


def test_update_follows_the_drone_and_starts_anew_after_reset():
    detector, frames = motiondet.Detector(), [shot[:2] for shot in demo_scene(45).shots()]
    first = [list(detector.update(image).drones) for image, _ in frames]
    for found, (_, (drone, _)) in zip(first[30:], frames[30:], strict=True):
        assert [(row.x + row.w / 2, row.y + row.h / 2) for row in found] == [
            pytest.approx((drone.x + drone.w / 2, drone.y + drone.h / 2), abs=5)
        ]
    detector.reset()
    assert [list(detector.update(image).drones) for image, _ in frames] == first


def test_update_takes_frames_of_any_size_and_layout():
    detector = motiondet.Detector()
    for shape in [(1, 1), (5, 300, 3), (64, 64, 4), (70, 3, 1)]:
        for level in (0, 255, 0):
            assert len(detector.update(np.full(shape, level, np.uint8)[::-1])) == 0


@pytest.mark.parametrize(
    "image", [None, np.zeros((9, 9)), np.zeros((3, 9, 9), np.uint8), np.zeros(9, np.uint8)]
)
def test_update_refuses_what_is_no_image(image):
    with pytest.raises(motiondet.UsageError, match="an image must be"):
        motiondet.Detector().update(image)


def test_the_cpu_path_imports_neither_torch_nor_the_other_packages(scene):
    program = (
        "import sys, motiondet; list(motiondet.detect(sys.argv[1], device='cpu'));"
        "print([*{'torch', 'classifier', 'data_tools', 'benchmarks', 'onnxruntime'} & sys.modules.keys()])"
    )
    assert subprocess.check_output([sys.executable, "-c", program, scene], text=True) == "['onnxruntime']\n"
