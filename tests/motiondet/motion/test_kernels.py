"""The Numba kernels against OpenCV, SciPy and scikit-image, on random masks."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage
from skimage.measure import label, regionprops

from motiondet.motion.bitmask import BitMask, opened
from motiondet.motion.paper import PaperMotionSettings, paper_regions
from motiondet.motion.regions import find_objects, find_regions
from motiondet.motion.two_points import TwoPoints


@st.composite
def masks(draw):
    """Widths on both sides of each 64-pixel word."""
    shape = draw(st.integers(1, 50)), draw(st.sampled_from([1, 2, 63, 64, 65, 128]) | st.integers(1, 200))
    density = draw(st.sampled_from([0, 0.005, 0.05, 0.3, 0.6, 1]))
    return (np.random.default_rng(draw(st.integers(0, 2**32))).random(shape) < density).astype(np.uint8)


reaches = st.integers(0, 5) | st.integers(0, 63)


@given(masks())
def test_packing_keeps_every_pixel(mask):
    packed = BitMask.pack(mask * 255)
    assert np.array_equal(packed.unpack(), mask)
    assert np.array_equal((~packed).unpack(), 1 - mask)


@given(masks(), reaches, reaches, reaches, reaches)
def test_dilation_is_opencvs(mask, left, right, up, down):
    expected = cv2.dilate(mask, np.ones((up + down + 1, left + right + 1), np.uint8), anchor=(right, down))
    grown = BitMask.pack(mask).dilated(left=left, right=right, up=up, down=down)
    assert np.array_equal(grown.words, BitMask.pack(expected).words)


@given(masks())
def test_despeckling_keeps_pixels_with_two_neighbors(mask):
    block_sums = ndimage.convolve(mask, np.ones((3, 3), np.uint8), mode="constant")
    assert np.array_equal(BitMask.pack(mask).despeckled().unpack(), mask & (block_sums >= 3))


@given(masks())
def test_opening_is_scipys(mask):
    kept = BitMask(opened(BitMask.pack(mask).words), mask.shape[1]).unpack()
    assert np.array_equal(kept, ndimage.binary_opening(mask, np.ones((3, 3))))


def test_a_field_of_specks_gives_only_the_solid_thing_in_it():
    mask = np.indices((200, 300)).sum(axis=0) % 2
    mask[50:60, 100:130] = 1
    assert find_objects(BitMask.pack(mask), join_px=3)[0].tolist() == [[100, 50, 130, 60]]


@given(masks(), st.integers(0, 4))
def test_regions_are_scikit_images(mask, join_px):
    joined = cv2.dilate(mask, np.ones((2 * join_px + 1,) * 2, np.uint8))
    regions = regionprops(label(joined, connectivity=2) * mask)
    expected = sorted((r.bbox[1], r.bbox[0], r.bbox[3], r.bbox[2], r.area) for r in regions)
    boxes, areas = find_regions(BitMask.pack(mask), join_px=join_px)
    assert sorted(map(tuple, np.column_stack([boxes, areas]).tolist())) == expected


def test_a_checkerboard_has_room_for_all_its_runs():
    mask = np.indices((300, 500)).sum(axis=0) % 2
    boxes, areas = find_regions(BitMask.pack(mask))
    assert (boxes.tolist(), areas.tolist()) == ([[0, 0, 500, 300]], [75_000])


@pytest.mark.parametrize("seed", range(8))
def test_the_papers_morphology_is_its_opencv_recipe(seed):
    random = np.random.default_rng(seed)
    mask = (random.random((400, 700)) < 0.0002).astype(np.uint8)
    for x, y, w, h in random.integers((0, 0, 1, 1), (700, 400, 25, 25), (4 + 2 * seed, 4)):
        mask[y : y + h, x : x + w] = random.random(mask[y : y + h, x : x + w].shape) < 0.7

    def outlines(image):
        return cv2.findContours(image, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]

    corner = np.array([[0, 1], [1, 1]], np.uint8)
    moving = cv2.dilate(cv2.erode(cv2.dilate(mask, corner), corner), np.ones((1, 3), np.uint8))
    for outline in outlines(cv2.dilate(moving, np.ones((35, 35), np.uint8), iterations=2)):
        if cv2.contourArea(outline) >= 23_000:
            cv2.drawContours(moving, [outline], 0, 1, cv2.FILLED)
    kept = [o for o in outlines(cv2.dilate(moving, np.ones((6, 6)))) if 36 <= cv2.contourArea(o) <= 20_000]
    expected = sorted([x, y, x + w, y + h] for x, y, w, h in map(cv2.boundingRect, kept))
    assert sorted(paper_regions(mask, PaperMotionSettings()).boxes.tolist()) == expected


@given(st.integers(0, 2**32))
def test_two_points_follows_the_papers_rule(seed):
    first, *others = np.random.default_rng(seed).integers(90, 170, (6, 17, 23), np.uint8)
    model = TwoPoints(first)
    for gray in others:
        samples = model.samples.astype(int)
        radius = np.maximum(20, abs(samples[0] - samples[1]))
        assert np.array_equal(model.apply(gray), (abs(samples - gray) > radius).all(axis=0))
