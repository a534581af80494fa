"""The adapter, on a small graph that answers like YOLO: a box on each bright 32 px cell."""

import json

import numpy as np
import onnx
import pytest
from onnx import parser

import motiondet
from motiondet.yolo import network
from motiondet.yolo.boxes import decode
from tests.scenes import with_square, write_video

GRAPH = """
<ir_version: 9, opset_import: ["": 17]>
yolo (float[batch, 3, height, width] images) => (float[batch, 6, anchors] output0)
<int64[3] flat = {0, 3, -1}, int64[1] red = {0}, int64[1] blue = {2}, float[1, 4, 1] box = {48, 16, 32, 32},
 int64[1] second = {1}>
{
    cells = AveragePool<kernel_shape = [32, 32], strides = [32, 32]>(images)
    row = Reshape(cells, flat)
    cell = Gather<axis = 2>(row, second)
    reds = Gather<axis = 1>(cell, red)
    blues = Gather<axis = 1>(cell, blue)
    output0 = Concat<axis = 1>(box, reds, blues)
}
"""


@pytest.fixture
def model(tmp_path):
    """Its one box is the second cell of the top row: a drone if that is red, a bird if it is blue."""
    graph = parser.parse_model(GRAPH)
    onnx.helper.set_model_props(
        graph, {"names": "{0: 'UAV', 1: 'Bird'}", "imgsz": "[128, 128]", "stride": "32"}
    )
    onnx.save(graph, tmp_path / "tiny.onnx")
    return tmp_path / "tiny.onnx"


@pytest.mark.parametrize("openvino", [True, False])
@pytest.mark.parametrize(("size", "scale"), [(None, 4), (256, 2), ("native", 1), (1024, 1)])
def test_boxes_come_back_in_source_pixels(model, monkeypatch, openvino, size, scale):
    monkeypatch.setattr(network, "find_spec", lambda name: openvino)
    detector = motiondet.YoloDetector(model, size=size, device="cpu")
    image, side = np.zeros((300, 512, 3), np.uint8), 32 * scale
    for color, label in (((0, 0, 204), "drone"), ((204, 0, 0), "bird")):
        image[:side, side : 2 * side] = color
        (row,) = detector.update(image)
        assert (row.track, row.label, *row[4:]) == (None, label, side, 0, side, side)
        assert row.score == pytest.approx(0.8, abs=0.02)


def test_a_process_with_a_share_of_the_cores_pins_none(model, monkeypatch):
    import openvino

    options, compile_model = [], openvino.Core.compile_model

    def recording(core, graph, device, given):
        options.append(given)
        return compile_model(core, graph, device, given)

    monkeypatch.setattr(openvino.Core, "compile_model", recording)
    monkeypatch.setattr(network.os, "cpu_count", lambda: network.usable_cores() + 1)
    motiondet.YoloDetector(model, device="cpu").update(np.zeros((128, 128, 3), np.uint8))
    assert [given["ENABLE_CPU_PINNING"] for given in options] == [False]


def test_a_box_in_an_ignored_polygon_is_dropped(model):
    red = np.full((64, 64, 3), (0, 0, 255), np.uint8)
    polygons = [[[(left, 0), (left + 30, 0), (left + 30, 40), (left, 40)]] for left in (0, 30)]
    assert [len(motiondet.YoloDetector(model, ignore=ignore).update(red)) for ignore in polygons] == [1, 0]


def test_overlaps_are_suppressed_across_classes_in_each_layout():
    columns = np.array(
        [[10, 10, 8, 8, 0.9, 0], [11, 10, 8, 8, 0, 0.8], [50, 10, 8, 8, 0.1, 0.3], [90, 9, 8, 8, 0.1, 0]]
    ).T
    with_objectness = np.insert(columns.T * (1, 1, 1, 1, 2, 2), 4, 0.5, axis=1)
    finished = np.array([[46, 6, 54, 14, 0.3, 1], [6, 6, 14, 14, 0.9, 0], [0, 0, 0, 0, 0, 0]])
    for output in (columns, with_objectness, finished):
        boxes = decode(output, 2, 0.25, suppressed=output is finished)
        assert (boxes.edges.tolist(), boxes.classes.tolist()) == ([[6, 6, 14, 14], [46, 6, 54, 14]], [0, 1])
        assert boxes.scores == pytest.approx([0.9, 0.3])
    assert len(decode(columns, 2, 0.95, suppressed=False).scores) == 0


def test_compare_runs_both_and_writes_the_report(cli, model, tmp_path):
    (tmp_path / "data").mkdir()
    write_video(
        tmp_path / "data/clip.mp4", with_square(np.zeros((9, 96, 128)), [(32, 0)] * 9, side=32, level=230)
    )
    (tmp_path / "data/clip.txt").write_text("32 0 32 32\n" * 9)
    graph = onnx.load(model)
    onnx.helper.set_model_props(graph, {"names": "{0: 'drone', 1: 'drone'}"})  # gray is as red as it is blue
    onnx.save(graph, model)
    run = cli("compare", tmp_path / "data", "--against", model, "-o", tmp_path / "out")
    assert run.status == 0 and "drones in 9 frames" in run.out and (tmp_path / "out/report.html").exists()
    scores = json.loads((tmp_path / "out/scores.json").read_text())
    assert {name: result["overall"]["f1"] for name, result in scores.items()} == {"motiondet": 0, "tiny": 1}


@pytest.mark.parametrize(("name", "message"), [("a.onnx", "does not load as ONNX"), ("a.pt", "is a pickle")])
def test_a_foreign_model_is_one_line(cli, scene, tmp_path, name, message):
    (tmp_path / name).write_text("words")
    run = cli("detect", scene, "--model", tmp_path / name, "-o", tmp_path)
    assert run.status == 1 and message in run.err and len(run.err.splitlines()) == 1
