import json
import shutil

import numpy as np
import pytest

from classifier import training
from classifier.crop_set import CropSet, load_crop_set, save_crop_set
from classifier.mining import UNCLEAR, name_boxes
from motiondet.classify.model_file import load_model
from motiondet.detections import Detection, Detections


@pytest.fixture
def crop_file(tmp_path):
    crops = np.random.default_rng(0).integers(0, 256, (12, 3, 32, 32), np.uint8)
    labels = np.array(["drone", "bird", "airplane"] * 4)
    crop_set = CropSet("motion", crops, labels, np.array(["clip"] * 12), np.arange(12))
    save_crop_set(crop_set, tmp_path / "crops.npz")
    assert np.array_equal(load_crop_set(tmp_path / "crops.npz", "motion").crops, crops)
    return tmp_path / "crops.npz"


def test_boxes_are_named_by_the_labels_that_they_lie_on():
    truth = Detections.from_rows([Detection(0, None, "drone", 1, 100, 100, 40, 40)])
    boxes = np.array([[115, 115, 125, 125], [101, 101, 105, 105], [10, 10, 20, 20]], float)
    assert name_boxes(boxes, truth) == ["drone", UNCLEAR, "background"]


def test_a_model_trained_on_a_labelled_video_learns_it(cli, scene, tmp_path):
    model = tmp_path / "mine.model"
    assert cli("train", scene.parent, "-o", model, "--every", 1, "--epochs", 80).status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["mine.model"]
    cli("detect", scene, "--model", model, "-o", tmp_path / "mine")
    cli("evaluate", "--truth", scene.parent, "--pred", tmp_path / "mine", "--json", tmp_path / "f.json")
    assert json.loads((tmp_path / "f.json").read_text())["mine"]["overall"]["center"]["10"]["f1"] > 0.85


def test_the_paper_preset_and_its_model_go_only_with_each_other(cli, scene, tmp_path):
    model = tmp_path / "paper.model"
    assert cli("train", scene, "-o", model, "--preset", "paper", "--epochs", 1).status == 0
    assert cli("detect", scene, "--model", model, "--preset", "paper", "-o", tmp_path).status == 0
    assert json.loads((tmp_path / "scene.json").read_text())["settings"]["name"] == "paper"
    run = cli("detect", scene, "--model", model, "-o", tmp_path)
    assert run.status == 2 and "is a model for --preset paper" in run.err


def test_a_stopped_run_carries_on_to_the_same_weights(cli, crop_file, tmp_path, monkeypatch):
    def train(name):
        return cli("train", crop_file, "-o", tmp_path / name, "--epochs", 3, "--device", "cpu")

    def stop_after_two(line):
        if line.startswith("epoch 2"):
            raise KeyboardInterrupt

    train("whole.model")
    with monkeypatch.context() as patch:
        patch.setattr(training, "log", stop_after_two)
        assert train("stopped.model").status != 0
    assert "carrying on after epoch 2" in train("stopped.model").err
    whole, stopped = (load_model(tmp_path / name).weights for name in ("whole.model", "stopped.model"))
    assert all(np.array_equal(whole[name], stopped[name]) for name in whole)


def test_training_does_not_write_over_a_video(cli, scene, crop_file, tmp_path):
    video = shutil.copy(scene, tmp_path / "clip.mp4")
    assert "will not be replaced" in cli("train", crop_file, "-o", video).err
    assert video.read_bytes() == scene.read_bytes()


def test_a_video_without_labels_is_an_error(cli, scene, tmp_path):
    run = cli("train", shutil.copy(scene, tmp_path / "clip.mp4"), "-o", tmp_path / "a.model")
    assert run.status == 1 and "clip.mp4: no labels" in run.err
