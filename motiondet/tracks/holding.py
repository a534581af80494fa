"""Keeping hold of a track whose region is missing, in pieces, or merged with something else."""

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.front_end import Planes
from motiondet.motion.levels import UNIT
from motiondet.tracks.linking import (
    SAMPLES,
    center_of,
    is_smooth,
    longer_side,
    predicted,
    size_of,
    speed_of,
)

TAKEN = -2  # the owner of a region that has become part of another
PIECES_FROM_PX = 24  # a smaller object's parts are joined by the dilation
PIECE_REACH = 0.4  # of an object's size
MAX_GAP_RATIO = 2.5  # between a piece and the rest, over the piece's own size
MIN_STIR_SHARE = 0.2  # of a piece's contrast
WRONG_SIZE_RATIO, WRONG_SIZE_PX = 1.4, 4
MAX_GROWTH_SHARE = 0.2
MAX_GROWTH_RATIO, YOUNG_HITS = 2.2, 10  # a young track may have been only a part of its object
MAX_DOUBTED_FRAMES = 12  # after these, the new size is believed
MAX_SEARCH_PX = 10
CHANCE_MARGIN = 3.0
MIN_LIKENESS, MIN_GAIN_LEVELS = 0.3, 2.5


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
                _end(tracks[row])
                continue
            mended_owners[count] = row
            count += 1
    left = owners != TAKEN
    return np.concatenate((mended[:count], boxes[left])), np.concatenate(
        (mended_owners[:count], owners[left])
    )


@kernel
def _end(track: np.void) -> None:
    track["held"], track["settled"], track["hits"] = False, True, 0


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
            and _move_alike(tracks[owner], tracks[row])
        ):
            return True
    return False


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
            found_x, found_y = _search(track, planes)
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
    whole = _gather(tracks, row, own, boxes, owners, planes, box)
    shrunk = whole and longer_side(box) < size and _differ(longer_side(box), size)
    if not whole or shared or ((grown or shrunk) and track["doubted"] < MAX_DOUBTED_FRAMES):
        if np.isnan(found_x):
            found_x, found_y = _search(track, planes)
        if (
            np.isnan(found_x) and shared and track["doubted"] < 2 * MAX_DOUBTED_FRAMES
        ):  # hidden behind the other
            found_x, found_y = x, y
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
def _move_alike(track: np.void, other: np.void) -> bool:
    apart = np.hypot(track["velocity"][0] - other["velocity"][0], track["velocity"][1] - other["velocity"][1])
    return apart <= 0.5 + 0.25 * speed_of(track) + 0.01 * size_of(track)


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
            if (
                box[0] <= x <= box[2]
                and box[1] <= y <= box[3]
                and not _move_alike(tracks[row], tracks[other])
            ):
                return True
    return False


@kernel
def _gather(
    tracks: np.ndarray,
    row: int,
    own: int,
    boxes: np.ndarray,
    owners: np.ndarray,
    planes: Planes,
    box: np.ndarray,
) -> bool:
    """Join the track's largest piece with those close to it, and take them all."""
    (x, y), reach = predicted(tracks[row]), 2 * size_of(tracks[row]) + 2
    pieces = []
    for region in range(len(boxes)):
        near = abs(boxes[region, 0] - x) <= reach and abs(boxes[region, 1] - y) <= reach  # saves the call
        if region == own or (near and _is_piece(tracks, row, boxes[region], owners[region], planes)):
            pieces.append(region)
    if not pieces:
        return False
    areas = np.array(
        [(boxes[piece, 2] - boxes[piece, 0]) * (boxes[piece, 3] - boxes[piece, 1]) for piece in pieces]
    )
    box[:] = boxes[pieces[areas.argmax()]]
    for place in np.argsort(-areas, kind="mergesort"):
        piece, owner = boxes[pieces[place]], owners[pieces[place]]
        gap = max(piece[0] - box[2], box[0] - piece[2], piece[1] - box[3], box[1] - piece[3])
        if gap <= MAX_GAP_RATIO * np.sqrt(areas[place]) + 2:
            box[:] = (
                min(box[0], piece[0]),
                min(box[1], piece[1]),
                max(box[2], piece[2]),
                max(box[3], piece[3]),
            )
            owners[pieces[place]] = TAKEN
            if owner >= 0 and owner != row:
                _end(tracks[owner])
        elif owner == row:
            owners[pieces[place]] = -1
    return True


@kernel
def _is_piece(tracks: np.ndarray, row: int, piece: np.ndarray, owner: int, planes: Planes) -> bool:
    """Whether a region is inside the track's outline, or is near it and moves with it."""
    track = tracks[row]
    (x, y), size = predicted(track), size_of(track)
    outside = max(
        abs(center_of(piece)[0] - x) - track["sides"][0] / 2,
        abs(center_of(piece)[1] - y) - track["sides"][1] / 2,
    )
    if (
        owner == TAKEN
        or outside > PIECE_REACH * size + longer_side(piece) / 2
        or longer_side(piece) > size + 2
    ):
        return False
    if (speed_of(track) > 0.5 or track["dormant"]) and _is_stirring(piece, planes) == track["dormant"]:
        return False
    follows = owner >= 0 and _move_alike(track, tracks[owner])
    if outside <= 0:
        return owner < 0 or not tracks[owner]["held"] or (follows and not tracks[owner]["doubted"])
    return follows and size >= PIECES_FROM_PX and _is_limb(track, tracks[owner], piece)


@kernel
def _is_stirring(box: np.ndarray, planes: Planes) -> bool:
    """Whether a region has changed lately, as a stain in the background has not."""
    change = contrast = 0.0
    step = 1 + int(longer_side(box)) // 40
    for y in range(int(box[1]), int(box[3]), step):
        for x in range(int(box[0]), int(box[2])):
            if planes.mask[y, x]:
                change += abs(np.float64(planes.gray[y, x]) - planes.earlier[y, x])
                contrast += abs(planes.gray[y, x] - planes.background[y, x] / UNIT)
    return change >= MIN_STIR_SHARE * contrast


@kernel
def _is_limb(track: np.void, other: np.void, piece: np.ndarray) -> bool:
    """Neither a neighbor of like size in a swarm, nor a leaf beside a hovering drone."""
    moving = other["travelled"] or (speed_of(track) > 1 and other["hits"] >= 3 and is_smooth(other))
    return moving and longer_side(piece) < 0.7 * size_of(track)


@kernel
def _search(track: np.void, planes: Planes) -> tuple[float, float]:
    """The center near the prediction at which the picture is more like the track than like the background.

    NaN if there is none.
    """
    gray, background = planes.gray, planes.background
    height, width = gray.shape
    count, (x, y) = track["sample_count"], predicted(track)
    reach = int(min(2 + track["missed"] + 0.3 * speed_of(track) + 2 * track["surprise"], MAX_SEARCH_PX))
    best, best_x, best_y, unrest = 0.0, np.nan, np.nan, 0.0
    for down in range(-reach, reach + 1):
        for across in range(-reach, reach + 1):
            gain = contrast = 0.0
            for sample in range(count):
                column = int(np.floor(x)) + across + track["samples"][sample, 0]
                row = int(np.floor(y)) + down + track["samples"][sample, 1]
                if 0 <= column < width and 0 <= row < height:
                    level, behind = np.float64(gray[row, column]), background[row, column] / UNIT
                    gain += abs(level - behind) - abs(level - track["samples"][sample, 2])
                    contrast += abs(behind - track["samples"][sample, 2])
                    unrest += abs(level - behind)
            nearer_first = gain * (1 - 0.01 * (abs(across) + abs(down)))
            if nearer_first > best and gain > max(MIN_LIKENESS * contrast, MIN_GAIN_LEVELS * count):
                best, best_x, best_y = nearer_first, x + across, y + down
    by_chance = unrest / (2 * reach + 1) ** 2 / np.sqrt(max(count, 1))  # leaves look like anything somewhere
    return (best_x, best_y) if best > CHANCE_MARGIN * by_chance else (np.nan, np.nan)


@kernel
def remember(tracks: np.ndarray, boxes: np.ndarray, planes: Planes) -> None:
    """Sample the moving pixels of each held track whose box, in the same row, is its own region."""
    for row in range(len(boxes)):
        track = tracks[row]
        if not track["held"] or track["doubted"]:
            continue
        left, top, right, bottom = (
            int(boxes[row, 0]),
            int(boxes[row, 1]),
            int(boxes[row, 2]),
            int(boxes[row, 3]),
        )
        x, y = center_of(boxes[row])
        step = 1 + int(longer_side(boxes[row])) // 40
        rows, columns = np.nonzero(planes.mask[top:bottom:step, left:right:step])
        track["sample_count"] = count = min(len(rows), SAMPLES)
        for sample in range(count):
            pixel = (2 * sample + 1) * len(rows) // (2 * count)
            down, across = top + rows[pixel] * step, left + columns[pixel] * step
            track["samples"][sample, 0], track["samples"][sample, 1] = across - int(x), down - int(y)
            track["samples"][sample, 2] = planes.gray[down, across]
