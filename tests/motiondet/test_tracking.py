import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from motiondet.motion.front_end import Motion
from motiondet.tracks.linking import TrackSettings
from motiondet.tracks.tracker import Tracker


def ids_of(frames):
    tracker = Tracker(TrackSettings())
    corners = (np.array(points, float).reshape(-1, 2) for points in frames)
    return [tracker.update(Motion(np.hstack([corner, corner + 6]))).ids.tolist() for corner in corners]


def test_a_fast_small_object_keeps_its_id():
    assert ids_of([[(60 * step, 100)] for step in range(20)]) == [[1]] * 20


def test_objects_that_cross_keep_their_ids():
    assert ids_of([[(10 * step, 100), (200 - 10 * step, 103)] for step in range(20)]) == [[1, 2]] * 20


def test_a_short_gap_is_bridged_and_a_long_one_is_not():
    def last_id(gap):
        return ids_of([[] if 30 <= step < 30 + gap else [(4 * step, 50)] for step in range(60)])[-1]

    assert (last_id(10), last_id(20)) == ([1], [2])


@given(st.lists(st.lists(st.tuples(st.integers(0, 300), st.integers(0, 300)), max_size=8), max_size=20))
def test_each_box_of_a_frame_gets_an_id_of_its_own(frames):
    assert [len(set(ids)) for ids in ids_of(frames)] == [len(points) for points in frames]
