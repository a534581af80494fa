"""Links each frame's boxes to tracks, by distance, since small fast boxes do not overlap."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from motiondet.detections import Detections, centers
from motiondet.jit import kernel
from motiondet.motion.history import LAG_FRAMES

TRACK = np.dtype(
    [
        ("id", np.int64),
        ("hits", np.int64),  # frames with a box
        ("missed", np.int64),  # frames since the last one
        ("size", np.float64),  # the longer side in pixels, smoothed
        ("velocity", np.float64, 2),  # pixels a frame
        ("trail", np.float64, (LAG_FRAMES + 1, 2)),  # centers, newest first; predicted where missed
    ]
)
VELOCITY_GAIN = 0.4
SIZE_GAIN = 0.3
STEADY_HITS = 4  # a track this old chooses its box before any newer one does


@dataclass(frozen=True)
class TrackSettings:
    gate_px: float = 12.0  # plus a track's size and speed; raise it to follow sharp turns, and jump more
    first_gate_px: float = 80.0  # for a track with no speed yet; raise it to catch faster objects
    max_missed_frames: int = 15  # raise it to bridge longer gaps; a track also waits no longer than it ran


class Links(NamedTuple):
    """An entry for each box."""

    ids: np.ndarray
    hits: np.ndarray  # how many boxes the track has had, this one included
    earlier_centers: np.ndarray  # where the track was LAG_FRAMES ago, or where it began


class Tracker:
    def __init__(self, settings: TrackSettings) -> None:
        self._settings = settings
        self._tracks = np.zeros(0, TRACK)
        self._next_id = 1

    @property
    def live_ids(self) -> np.ndarray:
        return self._tracks["id"]

    def end_tracks(self) -> None:
        """No later box joins a present track, or takes its id."""
        self._tracks = self._tracks[:0]

    def update(self, boxes: np.ndarray) -> Links:
        settings = self._settings
        points = _points(boxes)
        owners = _match(self._tracks, points, settings.gate_px, settings.first_gate_px)
        self._tracks, self._next_id = _advance(
            self._tracks, points, owners, self._next_id, settings.max_missed_frames
        )
        seen = self._tracks[: len(boxes)]
        return Links(seen["id"], seen["hits"], seen["trail"][:, -1])


def link_boxes(found: Detections) -> Detections:
    """Give tracks to a whole video's boxes, in frame order, from a detector that has none."""
    settings = TrackSettings()
    gates = settings.gate_px, settings.first_gate_px, settings.max_missed_frames
    return replace(found, tracks=_link_all(np.zeros(0, TRACK), found.frames, _points(found.boxes), *gates))


def _points(boxes: np.ndarray) -> np.ndarray:
    """Rows of (center x, center y, longer side)."""
    points = np.empty((len(boxes), 3))
    points[:, :2] = centers(boxes)
    points[:, 2] = np.maximum(boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])
    return points


@kernel
def _link_all(
    tracks: np.ndarray,
    frames: np.ndarray,
    points: np.ndarray,
    gate_px: float,
    first_gate_px: float,
    max_missed: int,
) -> np.ndarray:
    ids = np.empty(len(frames), np.int64)
    first, frame, next_id = 0, 0, 1
    while first < len(frames):
        frame = frame + 1 if len(tracks) else frames[first]
        end = first
        while end < len(frames) and frames[end] == frame:
            end += 1
        owners = _match(tracks, points[first:end], gate_px, first_gate_px)
        tracks, next_id = _advance(tracks, points[first:end], owners, next_id, max_missed)
        for row in range(first, end):
            ids[row] = tracks[row - first]["id"]
        first = end
    return ids


@kernel
def _match(tracks: np.ndarray, points: np.ndarray, gate_px: float, first_gate_px: float) -> np.ndarray:
    """The track of each (x, y, size) point, or -1. The cheapest pairs go first."""
    costs, pairs = [], []
    for row in range(len(tracks)):
        track = tracks[row]
        x, y = track["trail"][0, 0] + track["velocity"][0], track["trail"][0, 1] + track["velocity"][1]
        speed = np.hypot(track["velocity"][0], track["velocity"][1])
        gate = track["size"] + (first_gate_px if track["hits"] == 1 else gate_px + speed + track["missed"])
        for point in range(len(points)):
            squared = (points[point, 0] - x) ** 2 + (points[point, 1] - y) ** 2
            if squared <= gate**2:
                cost = np.sqrt(squared) + abs(points[point, 2] - track["size"]) / 2 + track["missed"]
                costs.append(cost + 1e4 * max(STEADY_HITS - track["hits"], 0))
                pairs.append((row, point))
    owners = np.full(len(points), -1)
    taken = np.zeros(len(tracks), np.bool_)
    for pair in np.argsort(np.array(costs), kind="mergesort"):
        row, point = pairs[pair]
        if not taken[row] and owners[point] < 0:
            taken[row], owners[point] = True, row
    return owners


@kernel
def _advance(
    tracks: np.ndarray, points: np.ndarray, owners: np.ndarray, next_id: int, max_missed: int
) -> tuple[np.ndarray, int]:
    """The next frame's tracks: one for each point, in order, then those that go on without one."""
    for track in tracks:
        track["missed"] += 1
        for axis in range(2):
            for age in range(LAG_FRAMES, 0, -1):
                track["trail"][age, axis] = track["trail"][age - 1, axis]
            track["trail"][0, axis] += track["velocity"][axis]
    following = np.zeros(len(points) + len(tracks), tracks.dtype)
    for point in range(len(points)):
        if owners[point] < 0:
            _start(following[point], points[point], next_id)
            next_id += 1
        else:
            _correct(tracks[owners[point]], points[point])
            following[point] = tracks[owners[point]]
    count = len(points)
    for track in tracks:
        if 0 < track["missed"] <= min(max_missed, track["hits"] - 1):
            following[count] = track
            count += 1
    return following[:count], next_id


@kernel
def _start(track: np.void, point: np.ndarray, track_id: int) -> None:
    track["id"], track["hits"], track["size"] = track_id, 1, point[2]
    for age in range(LAG_FRAMES + 1):
        track["trail"][age, 0], track["trail"][age, 1] = point[0], point[1]


@kernel
def _correct(track: np.void, point: np.ndarray) -> None:
    gain = max(VELOCITY_GAIN, 1 / track["hits"]) / track["missed"]
    for axis in range(2):
        track["velocity"][axis] += gain * (point[axis] - track["trail"][0, axis])
        track["trail"][0, axis] = point[axis]
    track["size"] += SIZE_GAIN * (point[2] - track["size"])
    track["hits"] += 1
    track["missed"] = 0
