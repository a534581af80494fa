"""Frames that wait to be reported, without their pictures, so that what is learnt later reaches back."""

from collections import deque
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from typing import NamedTuple

import numpy as np

from motiondet.classify.verdicts import Fit, Verdict
from motiondet.detections import Detections, FrameResult
from motiondet.frame import Frame
from motiondet.motion.snapshot import MotionSnapshot
from motiondet.proposer import Proposals

MIN_SIDE_PX = 2  # so that rounding leaves a box

Box = list[float]


class Sighting(NamedTuple):
    box: Box
    verdict: Verdict
    fit: Fit
    inferred: bool = False  # from later frames
    before_its_track: bool = False  # so its score cannot be fixed yet

    @property
    def fitted_box(self) -> Box:
        if not self.fit:
            return self.box
        (left, top, right, bottom), (across, down, width, height) = self.box, self.fit
        x, y = (left + right) / 2 + across, (top + bottom) / 2 + down
        across, down = max(width, MIN_SIDE_PX) / 2, max(height, MIN_SIDE_PX) / 2
        return [x - across, y - down, x + across, y + down]


class _Stand(NamedTuple):
    track: int
    verdict: Verdict
    place: np.ndarray  # a box in the scene
    noticed_frame: int


@dataclass
class _Waiting:
    index: int
    time: float
    shape: tuple[int, ...]
    flags: tuple[bool, bool, bool]  # blind, capped, camera moved
    view: np.ndarray  # add it to a box in the scene for the box in this frame
    tracks: list[int]
    boxes: np.ndarray
    verdicts: list[Verdict]  # until the scores are fixed; then only the likely tracks go on, as sightings
    fits: list[Fit]
    motion: MotionSnapshot | None
    sightings: dict[int, Sighting] = field(default_factory=dict)  # by track
    scores: dict[int, list[float]] = field(default_factory=dict)  # by track, once they are fixed

    def fix_scores(self, lowest: float) -> None:
        for row, verdict in enumerate(self.verdicts):
            if verdict.best >= lowest:
                self.sightings[self.tracks[row]] = Sighting(self.boxes[row].tolist(), verdict, self.fits[row])
        self.scores = {
            track: seen.verdict.scores for track, seen in self.sightings.items() if not seen.before_its_track
        }
        self.verdicts, self.fits = [], []


class Backlog:
    """A frame's scores are fixed `verdict_frames` after it, so that they tell of that part of a track."""

    def __init__(
        self,
        labels: np.ndarray,
        threshold: float,
        lowest_score: float,
        *,
        lasting_frames: int,
        keep_motion: bool,
    ) -> None:
        self._lasting_frames, self._keep_motion = lasting_frames, keep_motion
        self._labels, self._threshold, self._lowest = labels, threshold, lowest_score
        self._frames: deque[_Waiting] = deque()
        self._unscored = 0  # the newest frames
        self._rebased = np.zeros(4)
        self._stands: list[_Stand] = []  # they wait for a likely verdict, which most never get

    def add(self, frame: Frame, proposals: Proposals, verdicts: list[Verdict], *, postponed: bool) -> None:
        motion, links = proposals
        if motion.rebased is not None:
            self._rebased = self._rebased + np.tile(motion.rebased, 2)
        view = self._rebased + np.concatenate([motion.offset, motion.offset])
        flags = (motion.blind, motion.capped or postponed, motion.camera_moved)
        self._frames.append(
            _Waiting(
                frame.index,
                frame.time,
                frame.luma.shape,
                flags,
                view,
                links.ids.tolist(),
                proposals.boxes,
                verdicts,
                [verdict.fit for verdict in verdicts],
                _snapshot(proposals) if self._keep_motion else None,
            )
        )
        self._unscored += 1
        for row in np.flatnonzero(links.gaps).tolist():
            if verdicts[row].best >= self._lowest:
                self._bridge(int(links.ids[row]), verdicts[row], int(links.gaps[row]))

    def _bridge(self, track: int, verdict: Verdict, gap: int) -> None:
        """Fill the frames that a track has just missed, along a straight line."""
        span = list(islice(reversed(self._frames), gap + 2))
        if len(span) == gap + 2 and track in span[-1].tracks:
            newest, oldest = (end.boxes[end.tracks.index(track)] - end.view for end in (span[0], span[-1]))
            for step, waiting in enumerate(span[1:-1], start=1):
                box = newest + (oldest - newest) * step / (gap + 1) + waiting.view
                waiting.sightings[track] = Sighting(box.tolist(), verdict, verdict.fit, inferred=True)

    def stood_at(self, track: int, verdict: Verdict, box: np.ndarray) -> None:
        """The track's object was in `box`, of the newest frame, from the model's start to its own."""
        newest = self._frames[-1]
        self._stands.append(_Stand(track, verdict, box - newest.view, newest.index))

    def _reach_back(self, stand: _Stand) -> None:
        scene: list[_Waiting] = []
        for waiting in dropwhile(lambda later: later.index > stand.noticed_frame, reversed(self._frames)):
            scene.append(waiting)
            if stand.track in waiting.tracks:
                scene.clear()
            if waiting.flags[0]:
                break
        for waiting in scene:
            waiting.sightings[stand.track] = Sighting(
                (stand.place + waiting.view).tolist(), stand.verdict, [], inferred=True, before_its_track=True
            )

    def release(self, verdict_frames: int, hold_frames: int) -> list[FrameResult]:
        """Fix the scores of all but the last `verdict_frames`, and report all but the last `hold_frames`."""
        stands, self._stands = self._stands, []
        for stand in stands:
            if stand.verdict.best >= self._lowest:
                self._reach_back(stand)
            elif self._frames and stand.noticed_frame >= self._frames[0].index:
                self._stands.append(stand)
        for age in range(self._unscored, verdict_frames, -1):
            self._frames[-age].fix_scores(self._lowest)
        self._unscored = min(self._unscored, verdict_frames)
        return [
            self._report(self._frames.popleft())
            for _ in range(len(self._frames) - max(hold_frames, verdict_frames))
        ]

    def _lasting_scores(self, waiting: _Waiting) -> dict[int, list[float]]:
        """No higher than a little later, so that clutter which grazes the threshold is not reported."""
        ahead = (
            self._frames[self._lasting_frames - 1].scores
            if 0 < self._lasting_frames <= len(self._frames)
            else {}
        )
        scores = {}
        for track, sighting in waiting.sightings.items():
            own = waiting.scores.get(track, sighting.verdict.scores)
            scores[track] = list(map(min, own, ahead.get(track, own)))
        return scores

    def _report(self, waiting: _Waiting) -> FrameResult:
        scores = self._lasting_scores(waiting)
        seen = [
            s.box
            for track, s in waiting.sightings.items()
            if not (s.inferred or s.verdict.dormant) and max(scores[track]) >= self._threshold
        ]
        rows = sorted(
            (track, column, score, *sighting.fitted_box)
            for track, sighting in waiting.sightings.items()
            if not sighting.verdict.dormant
            and not (sighting.inferred and any(_overlap(sighting.box, box) for box in seen))
            for column, score in enumerate(scores[track])
            if score >= self._lowest
        )
        height, width = waiting.shape
        table = np.array(rows, np.float64).reshape(-1, 7)
        boxes = np.minimum(np.maximum(np.rint(table[:, 3:]), 0), (width, height, width, height))
        tracks, columns = table[:, :2].astype(np.int64).T
        candidates = Detections(
            np.full(len(rows), waiting.index), tracks, self._labels[columns], table[:, 2], boxes
        )
        if not (shown := np.minimum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]) > 0).all():
            candidates = candidates[shown]
        detections = candidates[candidates.scores >= self._threshold]
        kinds = {track: kind for track, seen in waiting.sightings.items() if (kind := seen.verdict.kind)}
        return FrameResult(
            waiting.index,
            waiting.time,
            width,
            height,
            detections,
            candidates,
            *waiting.flags,
            kinds,
            waiting.motion,
        )


def _snapshot(proposals: Proposals) -> MotionSnapshot:
    motion, links = proposals
    packed = MotionSnapshot.pack(motion.planes.mask) if motion.planes else b""
    return MotionSnapshot(packed, motion.offset.copy(), links.ids.tolist(), proposals.boxes)


def _overlap(box: Box, other: Box) -> bool:
    """Whether the center of `box` lies in `other`."""
    return other[0] <= (box[0] + box[2]) / 2 <= other[2] and other[1] <= (box[1] + box[3]) / 2 <= other[3]
