"""Pairing detections with true boxes, frame by frame. All boxes are in frame order."""

import heapq
from typing import NamedTuple

import numpy as np

from motiondet.detections import Detections
from motiondet.jit import kernel

UNMATCHED, EXCUSED = -1, -2  # an excused detection lies on an ignored box, and is neither right nor wrong


class CenterMatches(NamedTuple):
    """An entry for each detection. Under a limit, the matches are those no further than it."""

    true_rows: np.ndarray  # or UNMATCHED
    distances_px: np.ndarray  # infinite where unmatched
    excused: np.ndarray


def match_centers(
    truth: Detections, found: Detections, ignored: Detections, reach_px: float
) -> CenterMatches:
    """One to one, nearest pairs first, so that a tighter limit only ever takes matches away."""
    spans = _spans(found.frames, truth.frames, ignored.frames)
    return CenterMatches(*_match_centers(spans, found.boxes, truth.boxes, ignored.boxes, reach_px))


def match_overlaps(
    truth: Detections, found: Detections, ignored: Detections, ious: np.ndarray, most_per_frame: int
) -> np.ndarray:
    """For each detection and each IoU, the row of its true box, UNMATCHED or EXCUSED.

    As in COCO: highest score first, each taking the free box that it overlaps most. Detections past
    `most_per_frame` are excused.
    """
    spans = _spans(found.frames, truth.frames, ignored.frames)
    return _match_overlaps(spans, found.boxes, found.scores, truth.boxes, ignored.boxes, ious, most_per_frame)


def _spans(*frame_columns: np.ndarray) -> np.ndarray:
    """For each frame of the first column, the first row and the end of its rows in every column."""
    frames = frame_columns[0][np.diff(frame_columns[0], prepend=-1) != 0]
    return np.column_stack(
        [np.searchsorted(column, frames + end) for column in frame_columns for end in (0, 1)]
    )


@kernel
def _match_centers(
    spans: np.ndarray, found: np.ndarray, truth: np.ndarray, ignored: np.ndarray, reach_px: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    true_rows, distances = np.full(len(found), UNMATCHED), np.full(len(found), np.inf)
    excused, taken = np.zeros(len(found), np.bool_), np.zeros(len(truth), np.bool_)
    pairs = [(0.0, 0, 0)]
    for first, end, first_true, end_true, first_ignored, end_ignored in spans:
        pairs.clear()
        for row in range(first, end):
            x, y = (found[row, 0] + found[row, 2]) / 2, (found[row, 1] + found[row, 3]) / 2
            for true in range(first_true, end_true):
                across, down = (
                    (truth[true, 0] + truth[true, 2]) / 2 - x,
                    (truth[true, 1] + truth[true, 3]) / 2 - y,
                )
                distance = np.sqrt(across**2 + down**2)
                if distance <= reach_px:
                    pairs.append((distance, true, row))
            for left, top, right, bottom in ignored[first_ignored:end_ignored]:
                excused[row] |= left <= x <= right and top <= y <= bottom
        heapq.heapify(pairs)
        while pairs:
            distance, true, row = heapq.heappop(pairs)
            if not taken[true] and true_rows[row] == UNMATCHED:
                taken[true], true_rows[row], distances[row] = True, true, distance
    return true_rows, distances, excused


@kernel
def _overlap(found: np.ndarray, row: int, others: np.ndarray, other: int, of_union: bool) -> float:
    """The shared area over the union, or else over the detection's own area."""
    width = min(found[row, 2], others[other, 2]) - max(found[row, 0], others[other, 0])
    height = min(found[row, 3], others[other, 3]) - max(found[row, 1], others[other, 1])
    if width <= 0 or height <= 0:
        return 0.0
    area = (found[row, 2] - found[row, 0]) * (found[row, 3] - found[row, 1])
    other_area = (others[other, 2] - others[other, 0]) * (others[other, 3] - others[other, 1])
    return width * height / (area + other_area - width * height if of_union else area)


@kernel
def _match_overlaps(
    spans: np.ndarray,
    found: np.ndarray,
    scores: np.ndarray,
    truth: np.ndarray,
    ignored: np.ndarray,
    ious: np.ndarray,
    most_per_frame: int,
) -> np.ndarray:
    true_rows = np.full((len(found), len(ious)), EXCUSED, np.int32)
    taken = np.zeros((len(truth), len(ious)), np.bool_)
    overlaps = np.empty(len(truth))
    for first, end, first_true, end_true, first_ignored, end_ignored in spans:
        for row in first + np.argsort(-scores[first:end], kind="mergesort")[:most_per_frame]:
            for true in range(first_true, end_true):
                overlaps[true] = _overlap(found, row, truth, true, True)
            covered = 0.0
            for other in range(first_ignored, end_ignored):
                covered = max(covered, _overlap(found, row, ignored, other, False))
            for column, best in enumerate(ious):
                chosen = EXCUSED if covered >= best else UNMATCHED
                for true in range(first_true, end_true):
                    if overlaps[true] >= best and not taken[true, column]:
                        chosen, best = true, overlaps[true]
                true_rows[row, column] = chosen
                if chosen >= 0:
                    taken[chosen, column] = True
    return true_rows
