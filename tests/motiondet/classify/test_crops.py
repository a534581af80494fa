import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from motiondet.classify.crops import motion_crops, rgb_crops
from motiondet.motion.levels import UNIT

IMAGE = np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8)


@given(st.integers(0, 150), st.integers(0, 80), st.integers(32, 150), st.integers(32, 120))
def test_rgb_crops_are_opencvs_area_resize(x, y, w, h):
    expected = cv2.resize(IMAGE[y : y + h, x : x + w, ::-1], (32, 32), interpolation=cv2.INTER_AREA)
    crop = rgb_crops(IMAGE, np.array([[x, y, x + w, y + h]], float))[0]
    assert abs(crop.transpose(1, 2, 0).astype(int) - expected).max() <= 1


@given(st.integers(0, 299), st.integers(0, 199), st.integers(1, 300), st.integers(-500, 800))
def test_motion_crops_hold_each_plane_even_past_the_border(x, y, side, earlier_at):
    now, earlier = np.full((200, 300), 10, np.uint8), np.full((200, 300), 255, np.uint8)
    background = np.full((200, 300), 99 * UNIT, np.int16)
    box = np.array([[x, y, x + side, y + side]], float)
    crop = motion_crops(now, background, earlier, box, np.full((1, 2), float(earlier_at)))[0]
    assert [np.unique(plane).tolist() for plane in crop] == [[10], [99], [255]]
