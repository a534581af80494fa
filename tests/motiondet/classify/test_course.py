"""A course counts against a manned aircraft, and never against a drone."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motiondet.classify.course import Course
from motiondet.classify.readout import Readout
from motiondet.frame import Frame
from motiondet.ignore import Ignored
from motiondet.pipeline import Pipeline
from motiondet.presets import DEFAULT
from tests.scenes import as_bytes, sky, with_square


def swerving_of(center_at, size_at=lambda _: 10, frame_rate=25):
    course = Course()
    for seconds in np.arange(0, 8, 1 / frame_rate):
        center, half = np.array(center_at(seconds)), size_at(seconds) / 2
        course.add(seconds, np.rint([*(center - half), *(center + half)]).tolist())
    return course.swerving


def circling(radius_px):
    return lambda seconds: (radius_px * np.cos(2 * seconds), radius_px * np.sin(2 * seconds))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.floats(-900, 900), st.floats(-900, 900), st.integers(4, 300), st.sampled_from([5, 12, 25, 60]))
def test_no_straight_course_swerves(across, down, size, frame_rate):
    assert swerving_of(lambda seconds: (across * seconds, down * seconds), lambda _: size, frame_rate) == 0


@pytest.mark.parametrize("frame_rate", [10, 25, 60])
def test_a_turn_is_measured_in_seconds_and_in_the_objects_own_size(frame_rate):
    assert swerving_of(circling(15), frame_rate=frame_rate) > 0.8
    assert swerving_of(circling(15), lambda _: 100, frame_rate) == 0


def test_a_box_that_only_flickers_does_not_swerve():
    assert swerving_of(lambda _: (0, 0), lambda seconds: 30 + 20 * np.sin(5 * seconds)) == 0


STRAIGHT = [(10 + n, 50) for n in range(120)]
LOOPING = [(round(70 + 25 * np.cos(n / 12)), round(55 + 25 * np.sin(n / 12))) for n in range(120)]


@pytest.mark.parametrize(
    ("places", "answer", "label"),
    [
        (STRAIGHT, [0.35, 0, 0.65, 0], ""),
        (LOOPING, [0.35, 0, 0.65, 0], "drone"),
        (STRAIGHT, [0.7, 0, 0.3, 0], "drone"),
        (LOOPING, [0.05, 0, 0.95, 0], ""),
        (LOOPING, [0.35, 0, 0, 0.65], ""),
    ],
)
def test_swerving_settles_only_a_doubt_between_drone_and_aircraft(places, answer, label):
    readout = Readout(("drone", "bird", "aircraft", "background"))
    pipeline = Pipeline(DEFAULT, readout, lambda crops: np.tile(answer, (len(crops), 1)), 0.5, Ignored(None))
    images = with_square(sky(121), [None, *places])
    results = list(
        pipeline.run(Frame.from_image(as_bytes(image), n, n / 25) for n, image in enumerate(images))
    )
    assert "".join(results[100].detections.labels) == label
