"""Joining the regions that are parts of one tracked object."""

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.front_end import Planes
from motiondet.motion.levels import UNIT
from motiondet.tracks.linking import center_of, is_smooth, longer_side, predicted, size_of, speed_of

TAKEN = -2  # the owner of a region that has become part of another
PIECES_FROM_PX = 24  # a smaller object's parts are joined by the dilation
PIECE_REACH = 0.4  # of an object's size
MAX_GAP_RATIO = 2.5  # between a piece and the rest, over the piece's own size
MIN_STIR_SHARE = 0.2  # of a piece's contrast


@kernel
def end_track(track: np.void) -> None:
    track["held"], track["settled"], track["hits"] = False, True, 0


@kernel
def move_alike(track: np.void, other: np.void) -> bool:
    apart = np.hypot(track["velocity"][0] - other["velocity"][0], track["velocity"][1] - other["velocity"][1])
    return apart <= 0.5 + 0.25 * speed_of(track) + 0.01 * size_of(track)


@kernel
def gather(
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
                end_track(tracks[owner])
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
    follows = owner >= 0 and move_alike(track, tracks[owner])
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
