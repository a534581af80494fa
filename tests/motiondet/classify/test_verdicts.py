"""Verdicts, with a classifier that gives scripted answers."""

from dataclasses import replace

import numpy as np

from motiondet.classify.readout import Readout
from motiondet.frame import Frame
from motiondet.ignore import Ignored
from motiondet.pipeline import Pipeline
from motiondet.presets import DEFAULT
from tests.scenes import as_bytes, sky, with_square

DRONE, BIRD = [1, 0, 0], [0, 1, 0]


def labels_of(answer_of_look, *, wait, frames=60, **settings):
    looks = iter(range(1000))
    pipeline = Pipeline(
        replace(DEFAULT, verdicts=replace(DEFAULT.verdicts, **settings)),
        Readout(("drone", "bird", "background")),
        lambda crops: np.array([answer_of_look(next(looks)) for _ in crops]),
        threshold=0.5,
        ignored=Ignored(None),
    )
    results = []
    for n, image in enumerate(
        with_square(sky(frames), [None] + [(10 + 120 * n // frames, 50) for n in range(frames - 1)])
    ):
        pipeline.push(Frame.from_image(as_bytes(image), n, n / 25))
        results += pipeline.settle(wait=wait)
    return ["".join(result.detections.labels) for result in results + pipeline.settle()]


def test_a_few_wrong_looks_do_not_change_a_tracks_class():
    labels = labels_of(lambda look: BIRD if look % 5 == 0 else DRONE, wait=True)
    assert labels == [""] + ["drone"] * 59


def test_without_delay_a_track_is_reported_once_it_has_earned_it():
    assert labels_of(lambda look: DRONE, wait=False) == [""] * 6 + ["drone"] * 54


def test_a_track_that_only_grazes_the_threshold_is_not_reported():
    def grazing(look):
        return [0.6, 0, 0.4] if look < 26 else [0, 0, 1]

    assert "drone" in labels_of(grazing, wait=True, frames=120, lasting_frames=0)
    assert "drone" not in labels_of(grazing, wait=True, frames=120)
