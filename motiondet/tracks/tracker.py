"""One video's tracks, frame after frame."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from motiondet.detections import centers
from motiondet.jit import kernel
from motiondet.motion.front_end import Motion
from motiondet.tracks.holding import hold
from motiondet.tracks.likeness import remember
from motiondet.tracks.linking import TRACK, TrackSettings, advance, match, predicted, size_of, speed_of

HOLD_MARGIN_PX = 3
MAX_UNPROVEN_PX = 400  # anything larger is held only on the classifier's word


class Links(NamedTuple):
    """An entry for each track that has a box in this frame."""

    boxes: np.ndarray
    ids: np.ndarray
    hits: np.ndarray  # how many boxes the track has had, this one included
    gaps: np.ndarray  # frames that it missed just before this one
    dormant: np.ndarray  # it was in the first picture, and has not moved since
    travelled: np.ndarray  # it has gone somewhere smoothly
    earlier_centers: np.ndarray  # where it was LAG_FRAMES ago, or where it began


class Tracker:
    def __init__(self, settings: TrackSettings) -> None:
        self._settings = settings
        self._tracks = np.zeros(0, TRACK)
        self._next_id = 1
        self._wanted = self._unwanted = np.zeros(0, np.int64)

    @property
    def live_ids(self) -> np.ndarray:
        return self._tracks["id"]

    def end_tracks(self) -> None:
        """No later box joins a present track, or takes its id."""
        self._tracks = self._tracks[:0]

    def advise(self, wanted: Mapping[int, bool]) -> None:
        """Hold these tracks, or let them go. Any other is held if it has travelled, or is dormant."""
        self._wanted, self._unwanted = (
            np.array([track for track, advice in wanted.items() if advice == kind], np.int64)
            for kind in (True, False)
        )

    def shift(self, pixels: np.ndarray) -> None:
        """Move every track by (x, y)."""
        self._tracks["trail"] += pixels
        self._tracks["origin"] += np.tile(pixels, 2)

    def outlook(self) -> tuple[np.ndarray, np.ndarray]:
        """Boxes in which the background must not learn, and those of scenery that it should take in."""
        return _outlook(self._tracks)

    def update(self, motion: Motion) -> Links:
        settings, boxes = self._settings, motion.boxes
        owners = np.full(len(boxes), -1)
        match(self._tracks, boxes, owners, settings.gate_px, settings.first_gate_px)
        if motion.planes:
            boxes, owners = hold(self._tracks, boxes, owners, motion.planes)
            match(
                self._tracks, boxes, owners, settings.gate_px, settings.first_gate_px
            )  # those that it let go
        self._tracks, self._next_id = advance(
            self._tracks, boxes, owners, self._next_id, settings.max_missed_frames
        )
        if motion.blind:
            self._tracks["dormant"] = True
        if motion.planes:
            _choose_held(self._tracks, self._wanted, self._unwanted, settings.max_held)
            remember(self._tracks, boxes, motion.planes)
        seen = self._tracks[: len(boxes)]
        return Links(
            boxes,
            seen["id"].copy(),
            seen["hits"],
            seen["gap"],
            seen["dormant"],
            seen["travelled"],
            seen["trail"][:, -1],
        )

    def left_from(self, place: np.ndarray) -> int | None:
        """The id of the track that began in the box `place`, and is of its size."""
        size, tracks = (place[2:] - place[:2]).max(), self._tracks
        distances = np.linalg.norm(centers(tracks["origin"]) - centers(place[None]), axis=1)
        ratios = tracks["sides"].max(axis=1) / size
        speeds = np.linalg.norm(tracks["velocity"], axis=1)
        fitting = tracks[(distances <= size + 2 * speeds) & (ratios > 0.5) & (ratios < 2.5)]
        return int(fitting["id"][fitting["hits"].argmax()]) if len(fitting) else None


@kernel
def _choose_held(tracks: np.ndarray, wanted: np.ndarray, unwanted: np.ndarray, most: int) -> None:
    """Wanted tracks come first, then the oldest."""
    ranks = np.zeros(len(tracks), np.int64)
    for row in range(len(tracks)):
        track = tracks[row]
        if track["id"] in wanted:
            ranks[row] = -track["hits"] - 2**40
        elif (
            (track["travelled"] or track["dormant"])
            and track["id"] not in unwanted
            and size_of(track) <= MAX_UNPROVEN_PX
        ):
            ranks[row] = -track["hits"]
    for place, row in enumerate(np.argsort(ranks, kind="mergesort")):
        tracks[row]["held"] = place < most and ranks[row] < 0


@kernel
def _outlook(tracks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    boxes = np.empty((len(tracks), 4))
    held, scenery = np.zeros(len(tracks), np.bool_), np.zeros(len(tracks), np.bool_)
    for row in range(len(tracks)):
        track = tracks[row]
        x, y = predicted(track)
        margin = HOLD_MARGIN_PX + 0.1 * size_of(track) + 0.3 * speed_of(track)
        across, down = track["sides"][0] / 2 + margin, track["sides"][1] / 2 + margin
        boxes[row] = (x - across, y - down, x + across, y + down)
        held[row], scenery[row] = track["held"], track["dormant"] and not track["held"]
    return boxes[held], boxes[scenery]
