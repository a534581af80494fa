"""Keeping hold of a track whose region is missing, in pieces, or merged with something else."""

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.front_end import Planes
from motiondet.tracks.likeness import search
from motiondet.tracks.linking import center_of, longer_side, predicted, size_of, speed_of
from motiondet.tracks.pieces import TAKEN, end_track, gather, move_alike

WRONG_SIZE_RATIO, WRONG_SIZE_PX = 1.4, 4  # two sizes differ by more than both
MAX_GROWTH_SHARE = 0.2  # of an object's size, in one frame; more is doubted
MAX_DOUBTED_FRAMES = 12  # after these, the new size is believed
MAX_GROWTH_RATIO = 2.2  # but never beyond this
YOUNG_HITS = 10  # except in a track this young, which may have been only a part of its object


@kernel
def hold(
    tracks: np.ndarray, boxes: np.ndarray, owners: np.ndarray, planes: Planes
) -> tuple[np.ndarray, np.ndarray]:
    """The boxes and their owners, with one mended box for each held track that can be found."""
    held = np.array([row for row in range(len(tracks)) if tracks[row]["held"]])
    sizes = np.array([-size_of(tracks[row]) for row in held])
    mended, mended_owners, count = np.empty((len(held), 4)), np.empty(len(held), np.int64), 0
    for row in held[np.argsort(sizes, kind="mergesort")]:
        tracks[row]["settled"] = True
        if tracks[row]["held"] and _mend(tracks, row, boxes, owners, planes, mended[count]):
            if tracks[row]["doubted"] and (
                _rides_on(tracks, row, mended[count], boxes, owners)
                or _rides_on(tracks, row, mended[count], mended[:count], mended_owners[:count])
            ):
                end_track(tracks[row])
                continue
            mended_owners[count] = row
            count += 1
    left = owners != TAKEN
    all_boxes = np.concatenate((mended[:count], boxes[left]))
    return all_boxes, np.concatenate((mended_owners[:count], owners[left]))


@kernel
def _mend(
    tracks: np.ndarray,
    row: int,
    boxes: np.ndarray,
    owners: np.ndarray,
    planes: Planes,
    box: np.ndarray,
) -> bool:
    """Write the track's box into `box`, take the regions that make it up, and tell whether there is one."""
    track = tracks[row]
    (x, y), size = predicted(track), size_of(track)
    own = -1
    for region in range(len(boxes)):
        own = region if owners[region] == row else own
    found_x = found_y = np.nan
    if own >= 0:
        distance = np.hypot(center_of(boxes[own])[0] - x, center_of(boxes[own])[1] - y)
        if distance > 3 + 0.5 * (size + speed_of(track)):  # a sharp turn, or something else
            found_x, found_y = search(track, planes)
            if not np.isnan(found_x) or _differ(longer_side(boxes[own]), size):
                owners[own], own = -1, -1
    if (
        own >= 0
        and longer_side(boxes[own]) > MAX_GROWTH_RATIO * size + WRONG_SIZE_PX
        and track["hits"] > YOUNG_HITS
    ):
        owners[own], own = -1, -1  # it is in front of something much larger
    grown = own >= 0 and _outgrows(boxes[own], track)
    grown &= not _is_at_border(track, planes.gray.shape)  # where it is still coming into view
    shared = own >= 0 and _holds_another(tracks, row, boxes[own])
    whole = gather(tracks, row, own, boxes, owners, planes, box)
    shrunk = whole and longer_side(box) < size and _differ(longer_side(box), size)
    if not whole or shared or ((grown or shrunk) and track["doubted"] < MAX_DOUBTED_FRAMES):
        if np.isnan(found_x):
            found_x, found_y = search(track, planes)
        if np.isnan(found_x) and shared and track["doubted"] < 2 * MAX_DOUBTED_FRAMES:
            found_x, found_y = x, y  # hidden behind the other
        if not np.isnan(found_x):
            half_width, half_height = track["sides"][0] / 2, track["sides"][1] / 2
            box[:] = (
                found_x - half_width,
                found_y - half_height,
                found_x + half_width,
                found_y + half_height,
            )
            track["doubted"] += 1
            return True
    track["doubted"] = 0
    return whole


@kernel
def _differ(size: float, other: float) -> bool:
    return max(size, other) > WRONG_SIZE_RATIO * min(size, other) + WRONG_SIZE_PX


@kernel
def _outgrows(box: np.ndarray, track: np.void) -> bool:
    """Either side may grow by a share of the longer one, as it does when the object tilts."""
    growth = max(box[2] - box[0] - track["sides"][0], box[3] - box[1] - track["sides"][1])
    return growth > MAX_GROWTH_SHARE * size_of(track) + WRONG_SIZE_PX


@kernel
def _is_at_border(track: np.void, shape: tuple[int, ...]) -> bool:
    (x, y), margin = track["trail"][0], 2 + 2 * speed_of(track)
    return (
        min(min(x, shape[1] - x) - track["sides"][0] / 2, min(y, shape[0] - y) - track["sides"][1] / 2)
        < margin
    )


@kernel
def _holds_another(tracks: np.ndarray, row: int, box: np.ndarray) -> bool:
    """Whether a held track that goes its own way is expected in the box too."""
    for other in range(len(tracks)):
        if (
            other != row
            and tracks[other]["held"]
            and not tracks[other]["missed"]
            and 3 * size_of(tracks[other]) > size_of(tracks[row])
        ):
            x, y = predicted(tracks[other])
            if box[0] <= x <= box[2] and box[1] <= y <= box[3] and not move_alike(tracks[row], tracks[other]):
                return True
    return False


@kernel
def _rides_on(tracks: np.ndarray, row: int, box: np.ndarray, others: np.ndarray, owners: np.ndarray) -> bool:
    """Whether a track has taken a part of another, which goes its way, for itself."""
    x, y = center_of(box)
    for index, owner in enumerate(owners):
        other = others[index]
        inside = other[0] <= x <= other[2] and other[1] <= y <= other[3]
        if (
            inside
            and owner >= 0
            and tracks[owner]["travelled"]
            and speed_of(tracks[owner]) > 1
            and move_alike(tracks[owner], tracks[row])
        ):
            return True
    return False
