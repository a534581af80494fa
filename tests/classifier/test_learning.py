import numpy as np
import pytest
import torch

from classifier.augmentation import _warp
from classifier.classes import classes_for
from classifier.crop_set import NOT_A_DRONE
from classifier.losses import box_loss, class_targets
from classifier.recipes import RECIPES
from classifier.validation import _count, best_threshold
from motiondet.classify.readout import Readout
from motiondet.detections import Detection, Detections


def test_aircraft_are_one_class_and_what_is_not_a_drone_may_be_any_other():
    labels = np.array(["drone", "mavic", "bird", "airplane", "helicopter", "insect", NOT_A_DRONE])
    classes = classes_for(set(labels.tolist()), ("mavic",), None)
    assert classes == (("drone", "bird", "mavic", "aircraft", "background"), ("drone", "mavic"))
    allowed = [np.flatnonzero(row).tolist() for row in classes.allowed(labels)]
    assert allowed == [[0], [2], [1], [3], [3], [4], [1, 3, 4]]


def test_among_right_answers_the_network_keeps_its_leaning():
    logits, allowed = torch.tensor([[0.6, 0.3, 0.1]]).log(), torch.tensor([[False, True, True]])
    assert class_targets(logits, allowed)[0].tolist() == pytest.approx([0, 0.75, 0.25])


def test_doubt_between_two_drone_classes_loses_no_drone():
    readout = Readout(("drone", "bird", "background", "mavic"), ("drone", "mavic"))
    probabilities, fits = readout.split(np.array([[0.3, 0.35, 0, 0.35, 1, 2, 3, 4]]))
    assert readout.labels == ("drone", "bird")
    assert probabilities[0] == pytest.approx([0.65, 0.35, 0.3, 0.35, 0]) and fits.tolist() == [[1, 2, 3, 4]]


def test_an_unknown_box_teaches_nothing():
    fits = torch.ones((2, 4), requires_grad=True)
    box_loss(fits, torch.tensor([[0.5] * 4, [np.nan] * 4])).backward()
    assert (fits.grad != 0).tolist() == [[True] * 4, [False] * 4]


def test_a_warp_moves_the_box_with_its_object():
    torch.manual_seed(0)
    down, across = torch.meshgrid(*[(torch.arange(32) + 0.5) / 32 - 0.5] * 2, indexing="ij")
    ellipse = (((across - 0.08) / 0.22) ** 2 + ((down + 0.05) / 0.12) ** 2 < 1).float()
    warped, fits = _warp(ellipse.expand(50, 1, 32, 32), torch.tensor([[0.08, -0.05, 0.44, 0.24]] * 50))
    for picture, fit in zip(warped[:, 0] > 0.5, fits, strict=True):
        xs, ys = across[picture], down[picture]
        sides = xs.max() - xs.min() + 1 / 32, ys.max() - ys.min() + 1 / 32
        assert fit.tolist() == pytest.approx(
            torch.stack([xs.mean(), ys.mean(), *sides]).tolist(), abs=0.06
        )  # 2 px


def test_a_large_drone_is_matched_within_a_quarter_of_its_diagonal():
    def boxes(*rows):
        return Detections.from_rows(Detection(frame, None, "drone", 1, *box) for frame, *box in rows)

    truth = boxes((0, 0, 0, 160, 120), (1, 0, 0, 16, 12), (2, 0, 0, 16, 12))
    found = boxes((0, 45, 0, 160, 120), (1, 9, 0, 16, 12), (2, 11, 0, 16, 12))
    assert _count(truth, found, Detections.none()) == (2, 3, 3)


def test_the_threshold_moves_only_for_a_clear_gain():
    assert best_threshold({0.3: 0.905, 0.5: 0.9, 0.7: 0.6}, 0.5) == 0.5
    assert best_threshold({0.2: 0.9, 0.3: 0.9, 0.5: 0.7}, 0.5) == 0.3


@pytest.mark.parametrize(
    ("epochs", "moments"), [(150, [49.9, 50, 99.9, 100, 149.9]), (9, [2.9, 3, 5.9, 6, 8.9])]
)
def test_a_shorter_run_of_the_papers_recipe_still_lowers_its_rate_twice(epochs, moments):
    factors = [RECIPES["paper"].rate_factor(done, epochs) for done in moments]
    assert factors == pytest.approx([1, 0.1, 0.1, 0.01, 0.01])
