"""Close-ups of each detector's worst false alarms and misses."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from motiondet.detections import Detection, Detections
from motiondet.errors import InputError
from motiondet.evaluate.scoring import ScoredVideo, Scores
from motiondet.labels.shelf import VideoShelf
from motiondet.terminal import with_progress
from motiondet.tracks.linking import link_boxes

FALSE_ALARMS, MISSES = "false alarms", "misses"
SHOWN = 12  # of each kind, for each detector
PICTURE_PX = 192
MIN_WINDOW_PX, WINDOW_SCALE = 72, 2.2
TRUE_BGR, DETECTED_BGR = (80, 220, 60), (60, 60, 255)


@dataclass
class Mistake:
    """A run of wrong boxes on one object, shown at its middle frame."""

    video: str
    row: Detection
    frames: int
    scored: ScoredVideo
    jpeg: str | None = None  # in base 64


def worst_errors(
    results: Mapping[str, Scores], shelf: VideoShelf
) -> tuple[dict[str, dict[str, list[Mistake]]], list[str]]:
    """By detector and kind, with pictures where the video is at hand; and why any video was of no use."""
    chosen = {
        name: {kind: _worst(scores, kind) for kind in (FALSE_ALARMS, MISSES)}
        for name, scores in results.items()
    }
    by_video = defaultdict(list)
    for mistake in (mistake for kinds in chosen.values() for listed in kinds.values() for mistake in listed):
        by_video[mistake.video].append(mistake)
    problems = []
    for video, mistakes in with_progress(by_video.items(), "Taking pictures", len(by_video)):
        try:
            if path := shelf.path_of(video):
                _take_pictures(path, mistakes)
        except InputError as error:
            problems.append(f"{Path(error.path).name}: {error.cause}")
    return chosen, problems


def _worst(scores: Scores, kind: str) -> list[Mistake]:
    """The longest runs, with every video's worst before any video's second."""
    ranked: list[tuple[int, int, Mistake]] = []
    seen: Counter[str] = Counter()
    runs = (run for name, video in scores.videos.items() for run in _longest_runs(name, video, kind))
    for run in sorted(runs, key=lambda run: -run.frames):
        ranked.append((seen[run.video], len(ranked), run))
        seen[run.video] += 1
    return [run for _, _, run in sorted(ranked)[:SHOWN]]


def _longest_runs(name: str, video: ScoredVideo, kind: str) -> Iterator[Mistake]:
    errors = video.tally.errors
    boxes = errors.false_alarms if kind == FALSE_ALARMS else link_boxes(errors.misses)
    tracks, lengths = np.unique(boxes.tracks, return_counts=True)
    for track in tracks[np.argsort(-lengths, kind="stable")[:SHOWN]]:
        rows = np.flatnonzero(boxes.tracks == track)
        (middle,) = boxes[rows[len(rows) // 2 :][:1]]
        yield Mistake(name, middle, len(rows), video)


def _take_pictures(path: Path, mistakes: list[Mistake]) -> None:
    from motiondet.video.reader import VideoReader

    last = max(mistake.row.frame for mistake in mistakes)
    with VideoReader(path) as reader:
        for frame in reader:
            for mistake in mistakes:
                if mistake.row.frame == frame.index:
                    mistake.jpeg = _close_up(frame.bgr(), mistake)
            if frame.index >= last:
                break


def _close_up(image: np.ndarray, mistake: Mistake) -> str:
    """With the frame's other errors drawn too, so that a box that is merely off shows as such."""
    import cv2

    row, errors = mistake.row, mistake.scored.tally.errors
    scale = PICTURE_PX / max(MIN_WINDOW_PX, WINDOW_SCALE * max(row.w, row.h))
    shift = PICTURE_PX / 2 - scale * np.array([row.x + row.w / 2, row.y + row.h / 2])
    warp = np.column_stack([scale * np.eye(2), shift + (scale - 1) / 2])
    picture = cv2.warpAffine(image, warp, (PICTURE_PX, PICTURE_PX), flags=cv2.INTER_CUBIC)
    drawn: tuple[tuple[Detections, tuple[int, int, int]], ...] = (
        (errors.misses, TRUE_BGR),
        (errors.false_alarms, DETECTED_BGR),
    )
    for boxes, color in drawn:
        for edges in boxes.boxes[boxes.frames == row.frame]:
            left, top, right, bottom = np.rint(edges * scale + np.tile(shift, 2)).astype(int).tolist()
            cv2.rectangle(picture, (left, top), (right, bottom), color, 1)
    return b64encode(cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 88))[1].tobytes()).decode()
