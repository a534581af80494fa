import shutil

import numpy as np
import pytest

from classifier.crop_folders import load_crop_folder, save_crop_folder
from classifier.crop_set import COLUMNS, NOT_A_DRONE, load_crop_set, save_crop_set
from classifier.mining import CLUTTER, UNCLEAR, true_rows_of
from motiondet.errors import InputError
from tests.scenes import random_crop_set


def test_boxes_take_the_true_boxes_that_they_lie_on():
    boxes = np.array([[115, 115, 125, 125], [101, 101, 105, 105], [10, 10, 20, 20]], float)
    assert true_rows_of(boxes, np.array([[100, 100, 140, 140.0]])).tolist() == [0, UNCLEAR, CLUTTER]


@pytest.mark.parametrize("recipe", ["motion", "rgb"])
@pytest.mark.parametrize(
    ("save", "load"), [(save_crop_set, load_crop_set), (save_crop_folder, load_crop_folder)]
)
def test_a_crop_set_comes_back_whole(tmp_path, recipe, save, load):
    crop_set = random_crop_set(["drone", "mavic", "bird", NOT_A_DRONE], recipe, ("mavic",))
    crop_set.fits[1] = 0.1, -0.2, 0.3, 0.4
    save(crop_set, tmp_path / "set")
    loaded = load(tmp_path / "set", recipe)
    for column in COLUMNS:
        np.testing.assert_array_equal(getattr(loaded, column), getattr(crop_set, column))
    assert loaded.drone_classes == ("mavic",)


def test_sorting_pictures_changes_their_classes(tmp_path):
    save_crop_folder(random_crop_set(["bird"] * 4), tmp_path)
    first, second, third, _ = sorted((tmp_path / "bird").iterdir())
    for picture, folder in ((first, "Drones/DJI Mini"), (second, "Balloon")):
        (tmp_path / folder).mkdir(parents=True)
        shutil.move(picture, tmp_path / folder)
    third.unlink()
    (tmp_path / "bird/._junk.png").write_bytes(b"left by a file manager")
    loaded = load_crop_folder(tmp_path, "motion")
    assert loaded.labels.tolist() == ["dji_mini", "balloon", "bird"]
    assert loaded.is_drone.tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda picture, top: shutil.copy(picture, top / "drone"), "keep one of the two"),
        (lambda picture, top: shutil.move(picture, top), "in no class's folder"),
        (lambda picture, top: picture.rename(picture.with_name("new.png")), "keeps its name"),
        (lambda picture, top: picture.write_bytes(b""), "is damaged"),
        (lambda picture, top: (top / "crops.json").write_text("[]"), "not an index"),
    ],
)
def test_slips_in_sorting_are_named(tmp_path, slip, message):
    save_crop_folder(random_crop_set(["bird", "drone"]), tmp_path)
    slip(next((tmp_path / "bird").iterdir()), tmp_path)
    with pytest.raises(InputError, match=message):
        load_crop_folder(tmp_path, "motion")


def test_where_only_drones_are_labelled_the_bird_is_not_called_background(cli, scene, tmp_path):
    video = shutil.copy(scene, tmp_path / "clip.mp4")
    rows = (line.split() for line in scene.with_suffix(".txt").read_text().splitlines())
    video.with_suffix(".txt").write_text("".join(f"{row[0]} 1 {' '.join(row[2:7])}\n" for row in rows))
    assert cli("crops", video, "-o", tmp_path / "sorted").status == 0
    assert {path.name for path in (tmp_path / "sorted").iterdir()} == {"crops.json", "drone", NOT_A_DRONE}


def test_only_boxes_with_masks_teach_the_box_head_unless_told(cli, scene, tmp_path):
    def share_known(*arguments):
        assert cli("crops", *arguments, "-o", tmp_path / "a.npz").status == 0
        crop_set = load_crop_set(tmp_path / "a.npz", "motion")
        return np.isfinite(crop_set.fits[crop_set.is_drone]).mean()

    cli("simulate", "-o", tmp_path / "sim", "--clips", 1, "--frames", 20, "--size", "320x240", "--drones", 4)
    assert [share_known(scene), share_known(scene, "--tight-boxes"), share_known(tmp_path / "sim")] == [
        0,
        1,
        1,
    ]
