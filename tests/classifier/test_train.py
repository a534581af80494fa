import json
import shutil

import numpy as np
import pytest

from classifier import rehearsal, training
from classifier.crop_set import save_crop_set
from motiondet.classify.model_file import SHIPPED_MODEL, load_model
from tests.scenes import random_crop_set


@pytest.fixture
def crop_file(tmp_path):
    save_crop_set(random_crop_set(["drone", "bird", "airplane"] * 5), tmp_path / "crops.npz")
    return tmp_path / "crops.npz"


@pytest.fixture(autouse=True)
def _short_rehearsal(monkeypatch):
    monkeypatch.setattr(rehearsal, "MIN_CLIPS", 2)


def overall(cli, scene, model, folder):
    cli("detect", scene, "--model", model, "-o", folder / "mine")
    cli("evaluate", "--truth", scene.parent, "--pred", folder / "mine", "--json", folder / "f.json")
    return json.loads((folder / "f.json").read_text())["mine"]["overall"]


def test_a_model_trained_on_a_labelled_video_learns_it(cli, scene, tmp_path):
    model = tmp_path / "mine.model"
    run = cli("train", scene.parent, "-o", model, "--scratch", "--tight-boxes", "--every", 1, "--epochs", 120)
    assert run.status == 0 and "validation F1" in run.out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.model", "mine.model.png"]
    figures = overall(cli, scene, model, tmp_path)
    assert figures["center"]["10"]["f1"] > 0.85 and figures["f1"] > 0.8


def test_without_tight_boxes_a_new_model_keeps_the_boxes_of_the_motion(cli, crop_file, tmp_path):
    assert cli("train", crop_file, "-o", tmp_path / "a.model", "--scratch", "--epochs", 1).status == 0
    assert not load_model(tmp_path / "a.model").architecture.box_head


def test_portraits_bring_their_classes_and_a_box_head(cli, crop_file, tmp_path):
    arguments = ("train", crop_file, "-o", tmp_path / "a.model", "--epochs", 1, "--portraits", 100)
    assert cli(*arguments, "--scratch").status == 0
    model = load_model(tmp_path / "a.model")
    assert model.architecture.box_head and model.classes == ("drone", "bird", "aircraft", "background")
    run = cli(*arguments, "--preset", "paper")
    assert run.status == 2 and "portraits are motion crops" in run.err


def test_fine_tuning_adds_a_drone_class_that_still_counts_as_a_drone(cli, scene, tmp_path):
    video = shutil.copy(scene, tmp_path / "site.mp4")
    labels = scene.with_suffix(".txt").read_text().replace("drone", "Phantom")
    video.with_suffix(".txt").write_text(labels)
    model = tmp_path / "mine.model"
    run = cli("train", video, "-o", model, "--drone-class", "phantom", "--every", 1, "--epochs", 30)
    assert run.status == 0
    tuned = load_model(model)
    assert tuned.classes == (*load_model(SHIPPED_MODEL).classes, "phantom")
    assert tuned.drone_classes == ("drone", "phantom")
    assert overall(cli, scene, model, tmp_path)["center"]["10"]["f1"] > 0.85
    tracks = json.loads((tmp_path / "mine/scene.json").read_text())["tracks"]
    assert {(track["label"], track["kind"]) for track in tracks} == {("drone", "phantom"), ("bird", None)}


def test_drone_free_video_alone_is_enough_to_fine_tune_but_not_to_start(cli, scene, tmp_path):
    video = shutil.copy(scene, tmp_path / "clip.mp4")
    run = cli("train", "--drone-free", video, "-o", tmp_path / "a.model", "--epochs", 1)
    assert run.status == 0 and "no drone to validate on" in run.out
    tuned, shipped = load_model(tmp_path / "a.model"), load_model(SHIPPED_MODEL)
    assert (tuned.threshold, tuned.classes) == (shipped.threshold, shipped.classes)
    assert tuned.training["portraits"] > 0
    run = cli("train", "--drone-free", video, "-o", tmp_path / "b.model", "--scratch")
    assert run.status == 1 and "needs drones" in run.err


def test_data_may_not_validate_itself(cli, crop_file, tmp_path):
    run = cli("train", crop_file, "--val", crop_file, "-o", tmp_path / "a.model")
    assert run.status == 1 and "both training and validation" in run.err


def test_the_paper_preset_and_its_model_go_only_with_each_other(cli, scene, tmp_path):
    model = tmp_path / "paper.model"
    assert cli("train", scene, "-o", model, "--preset", "paper", "--epochs", 1).status == 0
    assert cli("detect", scene, "--model", model, "--preset", "paper", "-o", tmp_path).status == 0
    assert json.loads((tmp_path / "scene.json").read_text())["settings"]["name"] == "paper"
    run = cli("detect", scene, "--model", model, "-o", tmp_path)
    assert run.status == 2 and "is a model for --preset paper" in run.err


def test_a_stopped_run_carries_on_to_the_same_weights(cli, crop_file, tmp_path, monkeypatch):
    def train(name):
        return cli("train", crop_file, "-o", tmp_path / name, "--epochs", 3, "--device", "cpu", "--scratch")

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
