"""One video's way from frames to results: propose, look, hear the answers, report."""

from collections.abc import Generator, Iterable

import numpy as np

from motiondet.backlog import Backlog
from motiondet.classify.crops import window_sides
from motiondet.classify.readout import Readout
from motiondet.classify.runtimes import Classifier
from motiondet.classify.verdicts import Fit, Jury, Verdict
from motiondet.detections import FrameResult
from motiondet.frame import Frame
from motiondet.ignore import Ignored
from motiondet.presets import Preset
from motiondet.proposer import Proposer

BATCH_FRAMES = 8  # frames whose crops go to the network together
CANDIDATE_SCORE = 0.05  # nearly every leaf scores a little


class Pipeline:
    def __init__(
        self,
        preset: Preset,
        readout: Readout,
        classifier: Classifier,
        threshold: float,
        ignored: Ignored,
        *,
        keep_motion: bool = False,
    ) -> None:
        self._settings, self._classifier, self._ignored = preset.verdicts, classifier, ignored
        self._readout = readout
        self._proposer = Proposer(preset, ignored)
        self._jury = Jury(preset.verdicts, readout)
        self._backlog = Backlog(
            np.array(readout.labels),
            threshold,
            min(CANDIDATE_SCORE, threshold),
            lasting_frames=preset.verdicts.lasting_frames,
            keep_motion=keep_motion,
        )
        self._crops: list[np.ndarray] = []
        self._boxes: list[np.ndarray] = []  # that the crops show
        self._askers: list[tuple[Verdict, Fit]] = []

    def run(self, frames: Iterable[Frame]) -> Generator[FrameResult, None, None]:
        # With no delay, a later frame's answer must not reach an earlier frame through the batch.
        batch_frames = min(BATCH_FRAMES, self._settings.verdict_delay_frames + 1)
        for pushed, frame in enumerate(frames, start=1):
            self.push(frame)
            if pushed % batch_frames == 0:
                yield from self.settle(wait=True)
        yield from self.settle()

    def push(self, frame: Frame) -> None:
        """Find and track what moves, and queue crops for the network."""
        proposals = motion, links = self._proposer.update(frame)
        verdicts = self._jury.verdicts_of(links)
        chosen, postponed = self._jury.choose(frame.index, links, verdicts)
        if motion.rebased is not None:
            self._jury.break_courses()
        for row in chosen:
            if links.travelled[row]:
                verdicts[row].course.add(frame.time, links.boxes[row].tolist())
        if chosen:
            self._crops.append(self._proposer.crops(proposals, np.array(chosen)))
            self._boxes.append(links.boxes[chosen])
            self._askers += [(verdicts[row], verdicts[row].fit) for row in chosen]
        self._backlog.add(frame, proposals, verdicts, postponed=postponed)
        for place in motion.vacated:
            if (track := self._proposer.tracker.left_from(place)) is not None:
                self._backlog.stood_at(track, self._jury.verdict_of(track), place + np.tile(motion.offset, 2))

    def settle(self, *, wait: bool = False) -> list[FrameResult]:
        """Classify the queued crops as one batch, and report every frame, or with `wait`, the old ones."""
        if self._crops:
            probabilities, shares = self._readout.split(self._classifier(np.concatenate(self._crops)))
            fits = shares * window_sides(np.concatenate(self._boxes))
            for (verdict, fit), answer, pixels in zip(
                self._askers, probabilities.tolist(), fits.tolist(), strict=True
            ):
                self._jury.hear(verdict, answer)
                fit += pixels
            self._crops, self._boxes, self._askers = [], [], []
        tracker = self._proposer.tracker
        self._jury.keep_only(tracker.live_ids)
        tracker.advise(self._jury.advice())
        delays = (self._settings.verdict_delay_frames, self._settings.delay_frames) if wait else (0, 0)
        return [self._ignored.filter(result) for result in self._backlog.release(*delays)]
