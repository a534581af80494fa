"""One detector against the truth in one video, as counts that add up over videos."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from motiondet.detections import NO_TRACK, Detections
from motiondet.evaluate.average_precision import HIT, Ranking
from motiondet.evaluate.matching import UNMATCHED, CenterMatches, match_centers, match_overlaps
from motiondet.tracks.linking import link_boxes

MAIN_LIMIT_PX, TRACK_LIMIT_PX = 10, 30
LIMITS_PX = np.arange(1, 51)
# The upper ten are spelt as pycocotools spells them, since its 0.6 is a hair over 0.6.
IOUS = np.concatenate([np.arange(1, 10) / 20, np.linspace(0.5, 0.95, 10)])
SIZE_EDGES_PX = (8, 16, 32, 64, 128)  # of the square root of a box's area
MOST_CANDIDATES_PER_FRAME = 100  # as in COCO


class Counts(NamedTuple):
    """Each is a row for each limit, IoU or size band, of (true boxes, matches, false alarms)."""

    by_limit: np.ndarray
    by_iou: np.ndarray  # IOUS, then the IoU that the user chose
    by_size_at_limit: np.ndarray
    by_size_at_iou: np.ndarray
    distance_sums_px: np.ndarray  # one number for each limit


class Errors(NamedTuple):
    """What went right and wrong at MAIN_LIMIT_PX, for timelines and pictures."""

    hit_frames: np.ndarray
    misses: Detections
    false_alarms: Detections  # each with a track


@dataclass(frozen=True, eq=False)
class Tally:
    counts: Counts
    ranking: Ranking
    errors: Errors
    false_tracks: int
    frames_to_first_detection: int | None  # None where there is no drone, or it is never found


def tally(
    truth: Detections, found: Detections, candidates: Detections, ignored: Detections, iou: float
) -> Tally:
    """Each argument holds drones only."""
    truth, found, candidates, ignored = (
        boxes[np.argsort(boxes.frames, kind="stable")] for boxes in (truth, found, candidates, ignored)
    )
    centers = match_centers(truth, found, ignored, float(LIMITS_PX[-1]))
    overlaps = match_overlaps(truth, found, ignored, np.append(IOUS, iou), len(found))
    ranked = match_overlaps(truth, candidates, ignored, IOUS, MOST_CANDIDATES_PER_FRAME)

    hit = centers.distances_px <= MAIN_LIMIT_PX
    false = ~hit & ~centers.excused
    matches, false_alarms, distance_sums = _sweep_limits(centers)
    counts = Counts(
        by_limit=_rows(len(truth), matches, false_alarms),
        by_iou=_rows(len(truth), (overlaps >= 0).sum(axis=0), (overlaps == UNMATCHED).sum(axis=0)),
        by_size_at_limit=_by_size(truth, centers.true_rows[hit], found.boxes[false]),
        by_size_at_iou=_by_size(
            truth, overlaps[overlaps[:, -1] >= 0, -1], found.boxes[overlaps[:, -1] == UNMATCHED]
        ),
        distance_sums_px=distance_sums,
    )
    missed = np.ones(len(truth), bool)
    missed[centers.true_rows[hit]] = False
    if (found.tracks == NO_TRACK).any():
        found = link_boxes(found)
    on_drone = (centers.distances_px <= TRACK_LIMIT_PX) | (overlaps[:, -1] >= 0)
    judged = on_drone | ~centers.excused
    return Tally(
        counts=counts,
        ranking=Ranking(candidates.scores, np.minimum(ranked, HIT).astype(np.int8)),
        errors=Errors(found.frames[hit], truth[missed], found[false]),
        false_tracks=_count_false_tracks(found.tracks[judged], on_drone[judged]),
        frames_to_first_detection=int(found.frames[on_drone][0] - truth.frames[0])
        if on_drone.any()
        else None,
    )


def _rows(true_boxes: int | np.ndarray, matches: np.ndarray, false_alarms: np.ndarray) -> np.ndarray:
    return np.column_stack(np.broadcast_arrays(true_boxes, matches, false_alarms))


def _sweep_limits(centers: CenterMatches) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Matches, false alarms and summed distances under each of LIMITS_PX."""
    tightest = LIMITS_PX.searchsorted(centers.distances_px)

    def within(weights: np.ndarray | None) -> np.ndarray:
        return np.bincount(tightest, weights, len(LIMITS_PX) + 1)[:-1].cumsum()

    false_alarms = (~centers.excused).sum() - within(~centers.excused).astype(np.int64)
    return within(None), false_alarms, within(centers.distances_px)


def _by_size(truth: Detections, matched_rows: np.ndarray, false_boxes: np.ndarray) -> np.ndarray:
    """A match counts in its true box's band, and a false alarm in its own."""

    def in_bands(boxes: np.ndarray) -> np.ndarray:
        sizes = np.sqrt((boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1]))
        return np.bincount(np.digitize(sizes, SIZE_EDGES_PX), minlength=len(SIZE_EDGES_PX) + 1)

    return _rows(in_bands(truth.boxes), in_bands(truth.boxes[matched_rows]), in_bands(false_boxes))


def _count_false_tracks(tracks: np.ndarray, on_drone: np.ndarray) -> int:
    """Those with under half of their boxes on a drone."""
    _, numbers, lengths = np.unique(tracks, return_inverse=True, return_counts=True)
    return int((2 * np.bincount(numbers, on_drone) < lengths).sum())
