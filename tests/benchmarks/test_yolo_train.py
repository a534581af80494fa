import json
import os

import cv2
import pytest

from benchmarks.yolo.data_set import splits_of, write_data_set
from data_tools.labelled_videos import labelled_videos


@pytest.mark.parametrize("tile", [None, 128])
def test_the_data_sets_boxes_lie_on_the_objects(scene, tmp_path, tile):
    splits = splits_of(labelled_videos([scene], 0, ()), {}, every_frames=6)
    assert [splits[name][0].labels.labelled_frames.tolist()[-2:] for name in splits] == [[36, 42], [48, 54]]
    counts = write_data_set(splits, tmp_path, tile, seed=0)
    darkest = []
    for path in (tmp_path / "train/images").iterdir():
        image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        assert image.shape == ((tile, tile) if tile else (540, 960))
        for line in (tmp_path / "train/labels" / f"{path.stem}.txt").read_text().splitlines():
            x, y = (
                int(float(share) * side)
                for share, side in zip(line.split()[1:3], image.shape[::-1], strict=True)
            )
            darkest.append(image[max(y - 4, 0) : y + 5, max(x - 4, 0) : x + 5].min())
    assert counts["train"] >= 8 and len(darkest) >= 8 and max(darkest) < 110  # the sky is over 130


def test_without_ultralytics_the_error_says_how_to_get_it(cli, scene, tmp_path):
    run = cli("yolo-train", scene, "-o", tmp_path / "a.onnx", "--environment", tmp_path / "none")
    assert run.status == 2 and "install ultralytics onnx" in run.err and not any(tmp_path.iterdir())


@pytest.mark.skipif("MOTIONDET_YOLO_ENV" not in os.environ, reason="MOTIONDET_YOLO_ENV names no Ultralytics")
@pytest.mark.parametrize("architecture", ["yolov3", "o-yolov3", "yolov5n", "yolov8n"])
def test_each_architecture_trains_and_then_runs(cli, scene, tmp_path, architecture):
    model = tmp_path / "new.onnx"
    options = ["--epochs", 1, "--tile", 128, "--size", 128, "--environment", os.environ["MOTIONDET_YOLO_ENV"]]
    assert cli("yolo-train", scene, "-o", model, "--architecture", architecture, *options).status == 0
    assert cli("detect", scene, "--model", model, "-o", tmp_path, "--min-score", 0).status == 0
    assert json.loads((tmp_path / "scene.json").read_text())["frames"] == 60
    assert len((tmp_path / "scene.csv").read_text().splitlines()) > 60
