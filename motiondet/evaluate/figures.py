"""From the counts of one or many videos to the figures that users read. One with no value is None."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Any

import numpy as np

from motiondet.evaluate.average_precision import COCO_RECALLS, Ranking, precision_curves
from motiondet.evaluate.scoring import ScoredVideo
from motiondet.evaluate.tally import IOUS, LIMITS_PX, MAIN_LIMIT_PX, SIZE_EDGES_PX, Counts

REPORTED_LIMITS_PX = (10, 20, 30)
RESAMPLES = 2000
SIZE_BANDS = [f"{low}-{high}" for low, high in pairwise((0, *SIZE_EDGES_PX))] + [f"{SIZE_EDGES_PX[-1]}+"]
TENTHS, FROM_HALF = slice(1, 18, 2), slice(9, None)  # of IOUS: 0.1 to 0.9, and 0.5 to 0.95

Figures = dict[str, Any]


def figures_of(videos: Sequence[ScoredVideo], *, overall: bool = False) -> Figures:
    """Pool the videos. `overall` adds intervals and curves."""
    counts = Counts(
        *(np.sum(column, axis=0) for column in zip(*(video.tally.counts for video in videos), strict=True))
    )
    by_limit = [
        _center_rates(*pair) for pair in zip(counts.by_limit, counts.distance_sums_px.tolist(), strict=True)
    ]
    precisions, at_half = _average_precisions(videos, int(counts.by_iou[0, 0]))
    figures = {
        **_rates(counts.by_iou[-1]),
        **precisions,
        "center": {str(px): by_limit[px - 1] for px in REPORTED_LIMITS_PX},
        **_alarms(videos),
        "by_iou": {f"{iou:.2f}": _rates(row) for iou, row in zip(IOUS, counts.by_iou, strict=False)},
        "by_size": {
            band: {**_rates(at_iou), "center": {str(MAIN_LIMIT_PX): _rates(at_limit)}}
            for band, at_iou, at_limit in zip(
                SIZE_BANDS, counts.by_size_at_iou, counts.by_size_at_limit, strict=True
            )
        },
    }
    sweep = {key: [rates[key] for rates in by_limit] for key in ("mcd", "fnr", "fpr", "f1")}
    figures["center_sweep"] = {"limit_px": LIMITS_PX.tolist(), **sweep}
    if overall:
        figures["precision_recall"] = {"recall": COCO_RECALLS.round(2).tolist(), "precision": at_half}
        figures["f1_interval"] = f1_interval(np.array([video.tally.counts.by_iou[-1] for video in videos]))
        for px in REPORTED_LIMITS_PX:
            rows = np.array([video.tally.counts.by_limit[px - 1] for video in videos])
            by_limit[px - 1]["f1_interval"] = f1_interval(rows)
    return figures


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def _rates(row: np.ndarray) -> Figures:
    true_boxes, matches, false_alarms = row.tolist()
    return {
        "precision": _ratio(matches, matches + false_alarms),
        "recall": _ratio(matches, true_boxes),
        "f1": _ratio(2 * matches, true_boxes + matches + false_alarms),
        "matches": matches,
        "misses": true_boxes - matches,
        "false_alarms": false_alarms,
    }


def _center_rates(row: np.ndarray, distance_sum_px: float) -> Figures:
    """As Lindenheim-Locher et al. (Sensors 2023) define them: both rates divide by the true boxes."""
    true_boxes, matches, false_alarms = row.tolist()
    return {
        "mcd": _ratio(distance_sum_px, matches),
        "fnr": _ratio(true_boxes - matches, true_boxes),
        "fpr": _ratio(false_alarms, true_boxes),
        **_rates(row),
    }


def _average_precisions(videos: Sequence[ScoredVideo], true_boxes: int) -> tuple[Figures, list[float] | None]:
    """The averages, and COCO's precision curve at IoU 0.5."""
    names = ("ap50", "ap75", "coco_ap", "map_10_90", "map_50_95")
    if not true_boxes:
        return dict.fromkeys(names), None
    ranking = Ranking(*map(np.concatenate, zip(*(video.tally.ranking for video in videos), strict=True)))
    voc, coco = precision_curves(ranking, true_boxes)
    coco = coco[FROM_HALF]
    curves = (coco[0], coco[5], coco, voc[TENTHS], voc[FROM_HALF])
    return {name: float(curve.mean()) for name, curve in zip(names, curves, strict=True)}, coco[0].tolist()


def _alarms(videos: Sequence[ScoredVideo]) -> Figures:
    """Times need every video's frame rate. Delays are medians over the videos in which the drone is found."""
    timed = all(video.frame_rate for video in videos)
    false_tracks = sum(video.tally.false_tracks for video in videos)
    seconds = sum(video.labelled_frames / video.frame_rate for video in videos if video.frame_rate)
    delays = [
        (frames, video.frame_rate or 1)
        for video in videos
        if (frames := video.tally.frames_to_first_detection) is not None
    ]
    return {
        "false_tracks": false_tracks,
        "false_tracks_per_hour": _ratio(3600 * false_tracks, seconds) if timed else None,
        "frames_to_first_detection": median(frames for frames, _ in delays) if delays else None,
        "seconds_to_first_detection": median(frames / rate for frames, rate in delays)
        if delays and timed
        else None,
        "videos_never_detected": sum(bool(video.tally.counts.by_iou[0, 0]) for video in videos) - len(delays),
    }


def f1_interval(rows: np.ndarray) -> list[float] | None:
    """The middle 95% of F1 over resamples of videos, each a row of (true boxes, matches, false alarms)."""
    if len(rows) < 2 or not rows.any():
        return None
    random = np.random.default_rng(0)
    terms = np.array([2 * rows[:, 1], rows.sum(axis=1)])
    sums = np.array(
        [terms[:, random.integers(len(rows), size=len(rows))].sum(axis=1) for _ in range(RESAMPLES)]
    )
    sums = sums[sums[:, 1] > 0]
    return np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5]).tolist()
