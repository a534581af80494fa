"""One video's way from frames to results: propose, look, hear the answers, report."""

from collections import deque
from typing import NamedTuple

import numpy as np

from motiondet.classify.model_file import Model
from motiondet.classify.runtimes import Classifier
from motiondet.classify.verdicts import Jury, Verdict
from motiondet.detections import BACKGROUND, Detections, FrameResult
from motiondet.frame import Frame
from motiondet.interface import CANDIDATE_SCORE
from motiondet.presets import Preset
from motiondet.proposer import Proposer


class _Unreported(NamedTuple):
    """A frame that waits for its tracks' verdicts. It holds no picture."""

    number: int
    time: float
    shape: tuple[int, ...]
    boxes: np.ndarray
    tracks: np.ndarray
    verdicts: list[Verdict]
    blind: bool
    capped: bool


class Pipeline:
    def __init__(self, preset: Preset, model: Model, classifier: Classifier, threshold: float) -> None:
        self._classifier = classifier
        self._threshold = threshold
        self._columns = [column for column, name in enumerate(model.classes) if name != BACKGROUND]
        self._labels = np.array(model.classes)[self._columns]
        self._proposer = Proposer(preset)
        self._jury = Jury(preset.verdicts, len(self._columns))
        self._crops: list[np.ndarray] = []
        self._askers: list[Verdict] = []
        self._unreported: deque[_Unreported] = deque()

    def push(self, frame: Frame) -> None:
        """Find and track what moves, and queue crops for the network."""
        proposals = motion, links = self._proposer.update(frame)
        verdicts = self._jury.verdicts_of(links.ids)
        chosen, postponed = self._jury.choose(frame.index, links, verdicts)
        if chosen:
            self._crops.append(self._proposer.crops(proposals, np.array(chosen)))
            self._askers += [verdicts[row] for row in chosen]
        self._unreported.append(
            _Unreported(
                number=frame.index,
                time=frame.time,
                shape=frame.luma.shape,
                boxes=motion.boxes,
                tracks=links.ids.copy(),
                verdicts=verdicts,
                blind=motion.blind,
                capped=motion.capped or postponed,
            )
        )

    def settle(self, hold_frames: int = 0) -> list[FrameResult]:
        """Classify the queued crops as one batch, and report all but the last `hold_frames` frames."""
        if self._crops:
            probabilities = self._classifier(np.concatenate(self._crops))[:, self._columns]
            for verdict, answer in zip(self._askers, probabilities.tolist(), strict=True):
                self._jury.hear(verdict, answer)
            self._crops, self._askers = [], []
        self._jury.keep_only(self._proposer.tracker.live_ids)
        return [self._report(self._unreported.popleft()) for _ in range(len(self._unreported) - hold_frames)]

    def _report(self, frame: _Unreported) -> FrameResult:
        lowest = min(CANDIDATE_SCORE, self._threshold)
        found = sorted(
            (frame.tracks[row], column, row, score)
            for row, verdict in enumerate(frame.verdicts)
            for column, score in enumerate(verdict.scores)
            if score >= lowest
        )
        table = np.array(found, np.float64).reshape(-1, 4)
        tracks, columns, rows = table[:, :3].astype(np.int64).T
        candidates = Detections(
            np.full(len(rows), frame.number), tracks, self._labels[columns], table[:, 3], frame.boxes[rows]
        )
        detections = candidates[candidates.scores >= self._threshold]
        height, width = frame.shape
        return FrameResult(
            frame.number, frame.time, width, height, detections, candidates, frame.blind, frame.capped
        )
