"""How far a picture has slid from the background, as a camera shakes or pans."""

import numpy as np

from motiondet.jit import kernel
from motiondet.motion.levels import UNIT

PATCH_PX = 16
CELLS, TRIES = 6, 4  # along each side: cells that may each have one landmark, and places tried in a cell
MIN_CORNER_LEVELS = 2.5  # gray levels a pixel, along a patch's weakest direction; clouds have less
MIN_LANDMARKS, MIN_AGREEING_SHARE = 5, 0.4
AGREEMENT_PX = 0.6
MAX_MISFIT = 0.35  # what remains of a patch's variance after the shift
SEARCH_PX, SEARCHED_LANDMARKS = 16, 9
RENEW_EVERY_FRAMES = 25
MAX_REST_LEVELS = 5


class CameraMotion:
    """Follows sharp corners of the background, and believes only a shift that many agree on."""

    def __init__(self, background: np.ndarray) -> None:
        self._background = background
        self._landmarks = np.zeros((0, 2), np.int64)
        self._age = 0
        self._velocity = np.zeros(2)
        self.offset = np.zeros(2)  # (x, y): where the background's origin lies in the picture
        self._followed = False
        self.lost = False  # landmarks were being followed, and now hardly any is in the picture

    def rebase(self, pixels: np.ndarray) -> None:
        """The background has been moved by (x, y)."""
        self.offset = self.offset - pixels
        self._age = 0

    def is_at_rest(self, gray: np.ndarray, earlier: np.ndarray) -> bool:
        """Whether the picture has stopped changing where the landmarks were."""
        patches = [
            np.s_[top : top + PATCH_PX, left : left + PATCH_PX] for left, top in self._landmarks.tolist()
        ]
        now, before = (np.array([plane[patch] for patch in patches], np.float32) for plane in (gray, earlier))
        return bool(np.median(abs(now - before).mean(axis=(1, 2))) < MAX_REST_LEVELS)

    def update(self, gray: np.ndarray) -> None:
        if gray.shape != self._background.shape:
            raise ValueError(f"expected a picture of shape {self._background.shape}, not {gray.shape}")
        if self._age % RENEW_EVERY_FRAMES == 0 and not self.lost:
            self._landmarks = _find_landmarks(self._background)
        self._age += 1
        count = len(self._landmarks)
        needed = max(MIN_LANDMARKS, MIN_AGREEING_SHARE * count)
        agreeing, offset = 0, self.offset
        if count >= MIN_LANDMARKS:
            offset, agreeing = _measure(
                gray, self._background, self._landmarks, self.offset + self._velocity, needed
            )
        self.lost = self._followed and count >= 2 * MIN_LANDMARKS and agreeing <= count // 8
        if agreeing >= needed:
            self._velocity += 0.3 * (offset - self.offset - self._velocity)
            self.offset = offset
        else:
            self._velocity *= 0.5
        self._followed |= agreeing >= needed


@kernel
def _slopes(background: np.ndarray, y: int, x: int) -> tuple[float, float]:
    across = np.float64(background[y, x + 1]) - np.float64(background[y, x - 1])
    down = np.float64(background[y + 1, x]) - np.float64(background[y - 1, x])
    return across / (2 * UNIT), down / (2 * UNIT)


@kernel
def _find_landmarks(background: np.ndarray) -> np.ndarray:
    """The (left, top) of each cell's sharpest patch, where that is sharp in every direction."""
    height, width = background.shape
    room_x, room_y, places = width - PATCH_PX - 2, height - PATCH_PX - 2, CELLS * TRIES
    strengths, landmarks = np.zeros(CELLS**2), np.zeros((CELLS**2, 2), np.int64)
    for row in range(places if min(room_x, room_y) > 4 * PATCH_PX else 0):
        for column in range(places):
            left, top = (
                1 + room_x * (2 * column + 1) // (2 * places),
                1 + room_y * (2 * row + 1) // (2 * places),
            )
            xx = xy = yy = 0.0
            for y in range(top, top + PATCH_PX, 2):
                for x in range(left, left + PATCH_PX, 2):
                    across, down = _slopes(background, y, x)
                    xx, xy, yy = xx + across * across, xy + across * down, yy + down * down
            weakest = ((xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)) / (PATCH_PX // 2) ** 2
            cell = row // TRIES * CELLS + column // TRIES
            if weakest > strengths[cell]:
                strengths[cell], landmarks[cell, 0], landmarks[cell, 1] = weakest, left, top
    return landmarks[strengths >= MIN_CORNER_LEVELS**2]


@kernel
def _measure(
    gray: np.ndarray, background: np.ndarray, landmarks: np.ndarray, guess: np.ndarray, needed: float
) -> tuple[np.ndarray, int]:
    """The offset, and how many landmarks agree on it. The wide search runs only if the guess fails."""
    shifts = np.empty((len(landmarks), 2))
    for index, (left, top) in enumerate(landmarks):
        shifts[index] = _refine(gray, background, left, top, guess[0], guess[1])
    offset, agreeing = _consensus(shifts, AGREEMENT_PX)
    if agreeing >= needed:
        return offset, agreeing
    searched = landmarks[:: -(-len(landmarks) // SEARCHED_LANDMARKS)]
    for index, (left, top) in enumerate(searched):
        shifts[index] = _search(gray, background, left, top, round(guess[0]), round(guess[1]))
    rough, _ = _consensus(shifts[: len(searched)], 1.0)
    for index, (left, top) in enumerate(landmarks):
        shifts[index] = _refine(gray, background, left, top, rough[0], rough[1])
    offset, searched_agreeing = _consensus(shifts, AGREEMENT_PX)
    return offset, max(searched_agreeing, agreeing)


@kernel
def _consensus(shifts: np.ndarray, within_px: float) -> tuple[np.ndarray, int]:
    """The mean of the largest group of like shifts, and its size. NaN is like nothing."""
    best, most = np.zeros(2), 0
    for x, y in shifts:
        sum_x, sum_y, count = 0.0, 0.0, 0
        for other_x, other_y in shifts:
            if abs(other_x - x) <= within_px and abs(other_y - y) <= within_px:
                sum_x, sum_y, count = sum_x + other_x, sum_y + other_y, count + 1
        if count > most:
            best[0], best[1], most = sum_x / count, sum_y / count, count
    return best, most


@kernel
def _is_inside(gray: np.ndarray, left: int, top: int) -> bool:
    return 0 <= left < gray.shape[1] - PATCH_PX and 0 <= top < gray.shape[0] - PATCH_PX


@kernel
def _refine(
    gray: np.ndarray, background: np.ndarray, left: int, top: int, shift_x: float, shift_y: float
) -> tuple[float, float]:
    """Lucas-Kanade steps from a guess, blind to brightness. NaN if the patch is not there."""
    pixels = PATCH_PX**2 // 2
    for _ in range(4):
        whole_x, whole_y = int(np.floor(shift_x)), int(np.floor(shift_y))
        part_x, part_y = shift_x - whole_x, shift_y - whole_y
        if not _is_inside(gray, left + whole_x, top + whole_y):
            break
        xx = xy = yy = sum_x = sum_y = error_x = error_y = errors = squared_errors = levels = (
            squared_levels
        ) = 0.0
        for y in range(top, top + PATCH_PX):
            above, below = gray[y + whole_y], gray[y + whole_y + 1]
            for x in range(left + y % 2, left + PATCH_PX, 2):
                upper = above[x + whole_x] * (1 - part_x) + above[x + whole_x + 1] * part_x
                lower = below[x + whole_x] * (1 - part_x) + below[x + whole_x + 1] * part_x
                level = background[y, x] / UNIT
                error = upper + part_y * (lower - upper) - level
                across, down = _slopes(background, y, x)
                xx, xy, yy = xx + across * across, xy + across * down, yy + down * down
                sum_x, sum_y, error_x, error_y = (
                    sum_x + across,
                    sum_y + down,
                    error_x + error * across,
                    error_y + error * down,
                )
                errors, squared_errors = errors + error, squared_errors + error * error
                levels, squared_levels = levels + level, squared_levels + level * level
        error_x, error_y = error_x - errors * sum_x / pixels, error_y - errors * sum_y / pixels
        determinant = xx * yy - xy * xy + 1e-6
        step_x, step_y = (
            (yy * error_x - xy * error_y) / determinant,
            (xx * error_y - xy * error_x) / determinant,
        )
        if not abs(step_x) + abs(step_y) < 4:
            break
        shift_x, shift_y = shift_x - step_x, shift_y - step_y
        if abs(step_x) + abs(step_y) < 0.25:
            fits = squared_errors - errors**2 / pixels < MAX_MISFIT * (squared_levels - levels**2 / pixels)
            return (shift_x, shift_y) if fits else (np.nan, np.nan)
    return np.nan, np.nan


@kernel
def _search(
    gray: np.ndarray, background: np.ndarray, left: int, top: int, guess_x: int, guess_y: int
) -> tuple[float, float]:
    """The whole shift, near the guess, with the least difference."""
    patch = (background[top : top + PATCH_PX, left : left + PATCH_PX] // UNIT).astype(np.int16)
    least, best_x, best_y = 2**31, np.nan, np.nan
    for shift_y in range(guess_y - SEARCH_PX, guess_y + SEARCH_PX + 1):
        for shift_x in range(guess_x - SEARCH_PX, guess_x + SEARCH_PX + 1):
            if _is_inside(gray, left + shift_x, top + shift_y):
                total = 0
                for y in range(0, PATCH_PX, 2):
                    for x in range(PATCH_PX):
                        total += abs(
                            np.int16(gray[top + shift_y + y, np.uint32(left + shift_x + x)]) - patch[y, x]
                        )
                    if total >= least:
                        break
                if total < least:
                    least, best_x, best_y = total, shift_x, shift_y
    return best_x, best_y
