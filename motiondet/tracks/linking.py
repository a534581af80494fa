"""Links boxes to tracks by distance, since small fast boxes do not overlap."""

from dataclasses import dataclass, replace

import numpy as np

from motiondet.detections import Detections
from motiondet.jit import kernel
from motiondet.motion.history import LAG_FRAMES

SAMPLES = 32
TRACK = np.dtype(
    [
        ("id", np.int64),
        ("hits", np.int64),  # frames with a box
        ("missed", np.int64),  # frames since the last one
        ("gap", np.int64),  # frames that it missed just before its last box
        ("sides", np.float64, 2),  # width and height in pixels, smoothed
        ("velocity", np.float64, 2),  # pixels a frame
        ("surprise", np.float64),  # pixels between prediction and box, smoothed
        ("origin", np.float64, 4),  # its first box
        ("trail", np.float64, (LAG_FRAMES + 1, 2)),  # centers, newest first; predicted where missed
        ("travelled", np.bool_),  # it has gone somewhere smoothly, as leaves and noise do not
        ("dormant", np.bool_),  # it was in the first picture, and has not moved since
        ("held", np.bool_),  # worth looking for where nothing moves; see holding.py
        ("settled", np.bool_),  # holding has had the last word on it in this frame
        ("doubted", np.int64),  # frames in a row in which its region had the wrong size
        ("samples", np.int16, (SAMPLES, 3)),  # (x, y) from its center, and the gray level, of its own pixels
        ("sample_count", np.int64),
    ],
    align=True,
)
VELOCITY_GAIN = 0.4
SIZE_GAIN = 0.3
STEADY_HITS = 4  # a track this old chooses its box before any newer one does
TRAVEL_HITS, TRAVEL_PX = 6, 6.0
STIR_PX = 1.5
LARGE_PX = 48


@dataclass(frozen=True)
class TrackSettings:
    gate_px: float = 12.0  # plus a track's size and speed; raise it to follow sharp turns, and jump more
    first_gate_px: float = 80.0  # for a track with no speed yet; raise it to catch faster objects
    max_missed_frames: int = 15  # twice that for a held track; a track also waits no longer than it ran
    max_held: int = 24  # raise it to keep hold of a larger swarm, at a cost in speed


def link_boxes(found: Detections) -> Detections:
    """Give tracks to a whole video's boxes, in frame order, from a detector that has none."""
    settings = TrackSettings()
    gates = settings.gate_px, settings.first_gate_px, settings.max_missed_frames
    return replace(found, tracks=_link_all(np.zeros(0, TRACK), found.frames, found.boxes, *gates))


@kernel
def _link_all(
    tracks: np.ndarray,
    frames: np.ndarray,
    boxes: np.ndarray,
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
        owners = np.full(end - first, -1)
        match(tracks, boxes[first:end], owners, gate_px, first_gate_px)
        tracks, next_id = advance(tracks, boxes[first:end], owners, next_id, max_missed)
        for row in range(first, end):
            ids[row] = tracks[row - first]["id"]
        first = end
    return ids


@kernel
def center_of(box: np.ndarray) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


@kernel
def longer_side(box: np.ndarray) -> float:
    return max(box[2] - box[0], box[3] - box[1])


@kernel
def size_of(track: np.void) -> float:
    return max(track["sides"][0], track["sides"][1])


@kernel
def speed_of(track: np.void) -> float:
    return np.hypot(track["velocity"][0], track["velocity"][1])


@kernel
def predicted(track: np.void) -> tuple[float, float]:
    return track["trail"][0, 0] + track["velocity"][0], track["trail"][0, 1] + track["velocity"][1]


@kernel
def match(
    tracks: np.ndarray, boxes: np.ndarray, owners: np.ndarray, gate_px: float, first_gate_px: float
) -> None:
    """Give the boxes whose owner is -1 the row of a track that has no box. The cheapest pairs go first."""
    taken = np.zeros(len(tracks), np.bool_)
    taken[owners[owners >= 0]] = True
    free = np.flatnonzero(owners < 0)
    costs, pairs = [], []
    across, down = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    for row in range(len(tracks)):
        track = tracks[row]
        if taken[row] or track["settled"]:
            continue
        (x, y), size = predicted(track), size_of(track)
        gate = size + (first_gate_px if track["hits"] == 1 else gate_px + speed_of(track) + track["missed"])
        for box in free:
            squared = (across[box] - x) ** 2 + (down[box] - y) ** 2
            if squared <= gate**2:
                cost = np.sqrt(squared) + abs(longer_side(boxes[box]) - size) / 2 + track["missed"]
                costs.append(cost + 1e4 * max(STEADY_HITS - track["hits"], 0))
                pairs.append((row, box))
    for pair in np.argsort(np.array(costs), kind="mergesort"):
        row, box = pairs[pair]
        if not taken[row] and owners[box] < 0:
            taken[row], owners[box] = True, row


@kernel
def advance(
    tracks: np.ndarray, boxes: np.ndarray, owners: np.ndarray, next_id: int, max_missed: int
) -> tuple[np.ndarray, int]:
    """The next frame's tracks: one for each box, in order, then those that go on without one."""
    for track in tracks:
        track["missed"] += 1
        track["settled"] = False
        for axis in range(2):
            for age in range(LAG_FRAMES, 0, -1):
                track["trail"][age, axis] = track["trail"][age - 1, axis]
            track["trail"][0, axis] += track["velocity"][axis]
    following = np.zeros(len(boxes) + len(tracks), tracks.dtype)
    for box in range(len(boxes)):
        if owners[box] < 0:
            _start(following[box], boxes[box], next_id)
            next_id += 1
        else:
            _correct(tracks[owners[box]], boxes[box])
            following[box] = tracks[owners[box]]
    count = len(boxes)
    for track in tracks:
        if 0 < track["missed"] <= min(max_missed * (1 + track["held"]), track["hits"] - 1):
            following[count] = track
            count += 1
    return following[:count], next_id


@kernel
def _start(track: np.void, box: np.ndarray, track_id: int) -> None:
    track["id"], track["hits"] = track_id, 1
    for axis in range(2):
        track["origin"][axis], track["origin"][axis + 2] = box[axis], box[axis + 2]
        track["sides"][axis] = box[axis + 2] - box[axis]
        for age in range(LAG_FRAMES + 1):
            track["trail"][age, axis] = center_of(box)[axis]


@kernel
def _correct(track: np.void, box: np.ndarray) -> None:
    gain = max(VELOCITY_GAIN, 1 / track["hits"]) / track["missed"]
    surprise = travel = 0.0
    for axis in range(2):
        error = center_of(box)[axis] - track["trail"][0, axis]
        track["velocity"][axis] += gain * error
        track["trail"][0, axis] += error
        track["sides"][axis] += SIZE_GAIN * (box[axis + 2] - box[axis] - track["sides"][axis])
        surprise = max(surprise, abs(error))
        near, far = box[axis] - track["origin"][axis], box[axis + 2] - track["origin"][axis + 2]
        if near * far > 0:  # both edges go one way, which is not so when a box only grows or shrinks
            travel = max(travel, abs(near + far) / 2)
    if track["hits"] > 1:
        track["surprise"] += max(SIZE_GAIN, 1 / (track["hits"] - 1)) * (surprise - track["surprise"])
    track["hits"] += 1
    track["gap"], track["missed"] = track["missed"] - 1, 0
    if track["dormant"] and travel >= STIR_PX:
        track["dormant"], track["travelled"] = False, True
    # A large object's outline flickers as its parts come and go, so distance alone must do.
    purposeful = is_smooth(track) or (size_of(track) >= LARGE_PX and travel >= size_of(track) / 4)
    track["travelled"] |= track["hits"] >= TRAVEL_HITS and travel >= TRAVEL_PX and purposeful


@kernel
def is_smooth(track: np.void) -> bool:
    return track["surprise"] <= 1 + 0.04 * size_of(track) + 0.15 * speed_of(track)
