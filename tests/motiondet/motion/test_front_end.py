from dataclasses import replace

import numpy as np
import pytest

from motiondet.motion.subtractors import OPENCV_SUBTRACTORS
from motiondet.presets import DEFAULT, PAPER
from tests.scenes import proposals_of, sky, with_square


def boxes_of(images, preset=DEFAULT):
    return [proposals.motion.boxes.tolist() for proposals in proposals_of(images, preset)]


def crossing(frames, start=5):
    return [None] * start + [(10 + 2 * step, 50) for step in range(frames - start)]


def test_a_moving_square_has_a_tight_box_and_one_id():
    found = proposals_of(with_square(sky(50), crossing(50)))[5:]
    assert [p.motion.boxes.tolist() for p in found] == [[[x, 50, x + 8, 58]] for x in range(10, 100, 2)]
    assert {int(p.links.ids[0]) for p in found} == {1}


def test_six_pixels_are_found_in_a_4k_frame():
    images = sky(1, (2160, 3840)).astype(np.float32).repeat(3, axis=0)
    images[2, 2000:2002, 3700:3706] = 60
    assert boxes_of(images) == [[], [], [[3700, 2000, 3706, 2002]]]


@pytest.mark.parametrize("noise", [0, 2, 6, 12])
def test_noise_alone_makes_no_region(noise):
    assert not any(boxes_of(sky(40, noise=noise))[2:])


@pytest.mark.parametrize("gains", [[1] * 20 + [1.35] * 20, np.linspace(1, 0.5, 40)], ids=["step", "ramp"])
def test_a_change_of_exposure_leaves_only_the_object(gains):
    images = with_square(sky(40), crossing(40)) * np.array(gains)[:, None, None]
    assert boxes_of(images)[5:] == [[[x, 50, x + 8, 58]] for x in range(10, 80, 2)]


def test_nothing_is_reported_where_an_object_started():
    found = boxes_of(with_square(sky(50), crossing(50, start=0)))
    assert found[15:] == [[[x, 50, x + 8, 58]] for x in range(40, 110, 2)]


def test_an_object_that_stops_is_still_seen_six_seconds_later():
    found = boxes_of(with_square(sky(180), crossing(30) + [(60, 50)] * 150))
    assert found[-1] == [[60, 50, 68, 58]]


def test_a_cut_is_a_blind_frame_and_no_flood():
    blocks = np.random.default_rng(0).integers(0, 256, (2, 15, 20)).repeat(8, 1).repeat(8, 2)
    found = proposals_of(blocks.repeat(10, axis=0))
    assert [n for n, p in enumerate(found) if p.motion.blind] == [0, 10]
    assert not any(len(p.motion.boxes) for p in found)


def test_a_storm_is_capped_and_says_so():
    images = sky(2, (480, 640))
    for offset in np.ndindex(2, 2):
        images[1, offset[0] :: 20, offset[1] :: 20] = 0
    motion = proposals_of(images)[1].motion
    assert motion.capped and len(motion.boxes) == DEFAULT.motion.max_regions


@pytest.mark.parametrize("subtractor", [*OPENCV_SUBTRACTORS, "two points"])
def test_each_subtractor_finds_the_square_and_repeats_itself(subtractor):
    preset = replace(DEFAULT, motion=replace(DEFAULT.motion, subtractor=subtractor))
    preset = PAPER if subtractor == "two points" else preset
    images = with_square(sky(150), [None] * 130 + [(10 + 6 * step, 50) for step in range(20)], side=12)
    found = boxes_of(images, preset)
    assert any(left <= 130 <= right and top <= 56 <= bottom for left, top, right, bottom in found[-1])
    assert found == boxes_of(images, preset)
