"""Which tracks the network looks at, and what many looks add up to."""

from dataclasses import dataclass

import numpy as np

from motiondet.classify.course import Course
from motiondet.classify.readout import Readout
from motiondet.detections import centers
from motiondet.interface import SCORE_DIGITS
from motiondet.tracks.tracker import Links

LIKELY_SCORE = 0.4
PROMISING_PROBABILITY = 0.25  # in one look
FLYING_PX = 3.0  # in LAG_FRAMES
SURE_SWERVING = 0.6  # of its legs
DULL_SCORE = 0.1  # a track with no class above this is plainly background

# One look's word on a box, in pixels: the (x, y) to move its center by, and its width and height.
# It is empty until the answer comes, and stays so without a box head.
Fit = list[float]


@dataclass(frozen=True)
class VerdictSettings:
    min_hits: int = 4  # boxes before a track's first look; raise it to ignore more flicker
    min_still_hits: int = 8  # the same, for one that has gone nowhere
    first_looks: int = 4  # on consecutive frames, once it has travelled or one look was promising
    look_every_frames: int = 3  # after those; raise it to save time, and react later
    settled_looks: int = 30
    settled_look_every_frames: int = 8  # the same, after that many, unless it is a likely drone
    dull_look_every_frames: int = 20  # the same, for plain background
    max_looks_per_frame: int = 12  # raise it to keep up with more clutter, at a cost in speed
    memory_looks: float = 50.0  # raise it for steadier verdicts, which outlast a swap of objects
    doubt_looks: float = 3.0  # looks at background that each track starts with; raise it to drop brief ones
    swerve_discount: float = 0.85  # of the evidence for a manned aircraft, on a course that none can fly
    verdict_delay_frames: int = 75  # in a file, a frame's score comes from looks until this much later
    lasting_frames: int = 15  # in a file, a score must still hold this much later
    delay_frames: int = 450  # in a file, how far back a track reaches when a still object at last moves


class Verdict:
    """One track's evidence: a fading mean of the network's probabilities."""

    def __init__(self, columns: int, doubt_looks: float) -> None:
        self.looks = 0  # asked for; the answers come with the next batch
        self.due_frame = 0
        self.dormant = False  # what has never moved may be scenery, whatever it looks like
        self.promising = False
        self.total = [0.0] * columns
        self.weight = doubt_looks
        self.scores: list[float] = []  # for each reported class, once there is an answer
        self.best = -1.0  # the highest of them
        self.latest = 0.0  # the last answer's probability of a drone
        self.kind: str | None = None  # the likeliest of the drone classes, if the model has several
        self.fit: Fit = []  # of the latest look
        self.course = Course()

    def is_pressing(self, travelled: bool) -> bool:
        """Whether its first looks are taken on consecutive frames."""
        return travelled or self.promising or self.dormant

    @property
    def may_be_drone(self) -> bool:
        return max([*self.scores[:1], self.latest]) >= LIKELY_SCORE


class Jury:
    """Keeps a Verdict for each live track."""

    def __init__(self, settings: VerdictSettings, readout: Readout) -> None:
        self._settings, self._readout = settings, readout
        self._verdicts: dict[int, Verdict] = {}

    def verdict_of(self, track: int) -> Verdict:
        if track not in self._verdicts:
            self._verdicts[track] = Verdict(self._readout.columns, self._settings.doubt_looks)
        return self._verdicts[track]

    def verdicts_of(self, links: Links) -> list[Verdict]:
        known = self._verdicts.get
        verdicts = [known(track) or self.verdict_of(track) for track in links.ids.tolist()]
        for verdict, dormant in zip(verdicts, links.dormant.tolist(), strict=True):
            verdict.dormant = dormant
        return verdicts

    def advice(self) -> dict[int, bool]:
        """The tracks that are worth holding, and those that plainly are not."""
        return {
            track: verdict.best >= LIKELY_SCORE
            for track, verdict in self._verdicts.items()
            if verdict.looks >= self._settings.first_looks and not DULL_SCORE <= verdict.best < LIKELY_SCORE
        }

    def choose(self, frame: int, links: Links, verdicts: list[Verdict]) -> tuple[list[int], bool]:
        """The rows to look at in this frame, and whether any that were due must wait."""
        settings = self._settings
        travelled, first_looks = links.travelled.tolist(), settings.first_looks
        strides_px = np.abs(centers(links.boxes) - links.earlier_centers).max(axis=1)
        flying = links.travelled | (strides_px >= FLYING_PX)
        needed_hits = np.where(flying, settings.min_hits, settings.min_still_hits)
        due = [
            row
            for row in np.flatnonzero(links.hits >= needed_hits).tolist()
            if (verdict := verdicts[row]).due_frame <= frame
            or (verdict.looks < first_looks and verdict.is_pressing(travelled[row]))
        ]
        if len(due) > settings.max_looks_per_frame:
            due.sort(key=lambda row: self._rank(verdicts[row], travelled[row], strides_px[row]))
        chosen = due[: settings.max_looks_per_frame]
        for row in due[len(chosen) :]:
            verdicts[row].due_frame = verdicts[row].due_frame or frame  # a newcomer's wait starts here
        for row in chosen:
            verdict = verdicts[row]
            if verdict.looks:  # the first look also speaks for the frames before it
                verdict.fit = []
            verdict.looks += 1
            verdict.due_frame = frame + self._pause_frames(verdict, travelled[row])
        return chosen, len(due) > len(chosen)

    def _pause_frames(self, verdict: Verdict, travelled: bool) -> int:
        settings = self._settings
        if verdict.looks < settings.first_looks:
            return 1 if verdict.is_pressing(travelled) else settings.dull_look_every_frames
        if verdict.dormant or (0 <= verdict.best < DULL_SCORE and not verdict.may_be_drone):
            return settings.dull_look_every_frames
        if verdict.looks >= settings.settled_looks and not verdict.may_be_drone:
            return settings.settled_look_every_frames
        return settings.look_every_frames

    def _rank(self, verdict: Verdict, travelled: bool, stride_px: float) -> tuple[int, float]:
        """In a storm, likely drones come first, then birds and newcomers that fly. The rest take turns.

        What is fast is soon gone, so it goes ahead of what has waited longer.
        """
        newcomer = travelled and verdict.looks < 2 * self._settings.first_looks
        if verdict.may_be_drone:
            return 0, verdict.due_frame
        if newcomer or verdict.best >= LIKELY_SCORE:
            return 1, verdict.due_frame - stride_px
        return 2, verdict.due_frame

    def hear(self, verdict: Verdict, probabilities: list[float]) -> None:
        keep = 1 - 1 / self._settings.memory_looks
        verdict.total = [keep * old + new for old, new in zip(verdict.total, probabilities, strict=True)]
        verdict.weight = keep * verdict.weight + 1
        verdict.latest = probabilities[0]
        reported = len(self._readout.labels)
        verdict.promising |= max(probabilities[:reported]) >= PROMISING_PROBABILITY
        swerving = min(verdict.course.swerving / SURE_SWERVING, 1)
        weight = verdict.weight - self._settings.swerve_discount * swerving * verdict.total[-1]
        verdict.scores = [round(total / weight, SCORE_DIGITS) for total in verdict.total[:reported]]
        verdict.best = max(verdict.scores)
        if self._readout.kinds:
            verdict.kind = max(zip(verdict.total[reported:-1], self._readout.kinds, strict=True))[1]

    def break_courses(self) -> None:
        for verdict in self._verdicts.values():
            verdict.course.break_off()

    def keep_only(self, live_ids: np.ndarray) -> None:
        self._verdicts = {track: self._verdicts[track] for track in self._verdicts.keys() & live_ids.tolist()}
