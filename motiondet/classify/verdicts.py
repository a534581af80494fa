"""Which tracks the network looks at, and what many looks add up to."""

from dataclasses import dataclass

import numpy as np

from motiondet.classify.readout import Readout
from motiondet.detections import centers
from motiondet.interface import SCORE_DIGITS
from motiondet.tracks.tracker import Links

LIKELY_SCORE = 0.4
DULL_SCORE = 0.1  # a track with no class above this is plainly background

# One look's word on a box, in pixels: the (x, y) to move its center by, and its width and height.
# It is empty until the answer comes, and stays so without a box head.
Fit = list[float]


@dataclass(frozen=True)
class VerdictSettings:
    min_hits: int = 4  # boxes before a track's first look; raise it to ignore more flicker
    first_looks: int = 4  # taken on consecutive frames
    look_every_frames: int = 3  # after those; raise it to save time, and react later
    dull_look_every_frames: int = 20  # the same, for plain background
    max_looks_per_frame: int = 12  # raise it to keep up with more clutter, at a cost in speed
    memory_looks: float = 50.0  # raise it for steadier verdicts, which outlast a swap of objects
    doubt_looks: float = 3.0  # looks at background that each track starts with; raise it to drop brief ones
    verdict_delay_frames: int = 75  # in a file, a frame's score comes from looks until this much later
    delay_frames: int = 450  # in a file, how far back a track reaches when a still object at last moves


class Verdict:
    """One track's evidence: a fading mean of the network's probabilities."""

    __slots__ = ("dormant", "due_frame", "fit", "kind", "latest", "looks", "scores", "total", "weight")

    def __init__(self, columns: int, doubt_looks: float) -> None:
        self.looks = 0  # asked for; the answers come with the next batch
        self.due_frame = 0
        self.dormant = False  # what has never moved may be scenery, whatever it looks like
        self.total = [0.0] * columns
        self.weight = doubt_looks
        self.scores: list[float] = []  # for each reported class, once there is an answer
        self.latest = 0.0  # the last answer's probability of a drone
        self.kind: str | None = None  # the likeliest of the drone classes, if the model has several
        self.fit: Fit = []  # of the latest look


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
        verdicts = list(map(self.verdict_of, links.ids.tolist()))
        for verdict, dormant in zip(verdicts, links.dormant.tolist(), strict=True):
            verdict.dormant = dormant
        return verdicts

    def advice(self) -> dict[int, bool]:
        """The tracks that are worth holding, and those that plainly are not."""
        return {
            track: best >= LIKELY_SCORE
            for track, verdict in self._verdicts.items()
            if verdict.looks >= self._settings.first_looks
            and not DULL_SCORE <= (best := max(verdict.scores)) < LIKELY_SCORE
        }

    def choose(self, frame: int, links: Links, verdicts: list[Verdict]) -> tuple[list[int], bool]:
        """The rows to look at in this frame, and whether any that were due must wait."""
        settings = self._settings
        old_enough = np.flatnonzero(links.hits >= settings.min_hits).tolist()
        due = [row for row in old_enough if verdicts[row].due_frame <= frame]
        if len(due) > settings.max_looks_per_frame:
            travelled = links.travelled.tolist()
            strides_px = np.abs(centers(links.boxes) - links.earlier_centers).max(axis=1).tolist()
            due.sort(key=lambda row: self._rank(verdicts[row], travelled[row], strides_px[row]))
        chosen = due[: settings.max_looks_per_frame]
        for row in due[len(chosen) :]:
            verdicts[row].due_frame = verdicts[row].due_frame or frame  # a newcomer's wait starts here
        for row in chosen:
            verdict = verdicts[row]
            if verdict.looks:  # the first look also speaks for the frames before it
                verdict.fit = []
            verdict.looks += 1
            if verdict.looks < settings.first_looks:
                verdict.due_frame = frame + 1
            elif verdict.dormant or max(verdict.scores, default=1) < DULL_SCORE:
                verdict.due_frame = frame + settings.dull_look_every_frames
            else:
                verdict.due_frame = frame + settings.look_every_frames
        return chosen, len(due) > len(chosen)

    def _rank(self, verdict: Verdict, travelled: bool, stride_px: float) -> tuple[int, float]:
        """In a storm, likely drones come first, then birds and newcomers that fly. The rest take turns.

        What is fast is soon gone, so it goes ahead of what has waited longer.
        """
        newcomer = travelled and verdict.looks < 2 * self._settings.first_looks
        if verdict.scores and max(verdict.scores[0], verdict.latest) >= LIKELY_SCORE:
            return 0, verdict.due_frame
        if newcomer or max(verdict.scores, default=0) >= LIKELY_SCORE:
            return 1, verdict.due_frame - stride_px
        return 2, verdict.due_frame

    def hear(self, verdict: Verdict, probabilities: list[float]) -> None:
        keep = 1 - 1 / self._settings.memory_looks
        verdict.total = [keep * old + new for old, new in zip(verdict.total, probabilities, strict=True)]
        verdict.weight = keep * verdict.weight + 1
        verdict.latest = probabilities[0]
        reported = len(self._readout.labels)
        verdict.scores = [round(total / verdict.weight, SCORE_DIGITS) for total in verdict.total[:reported]]
        if self._readout.kinds:
            verdict.kind = max(zip(verdict.total[reported:], self._readout.kinds, strict=True))[1]

    def keep_only(self, live_ids: np.ndarray) -> None:
        self._verdicts = {track: self._verdicts[track] for track in self._verdicts.keys() & live_ids.tolist()}
