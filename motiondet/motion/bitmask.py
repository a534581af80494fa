"""Binary morphology on masks packed 64 pixels to a word.

Bit `x % 64` of word `x // 64` is pixel `x`. Bits past the picture's width are always 0.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from motiondet.jit import kernel

ZERO, ONE = np.uint64(0), np.uint64(1)


@dataclass(frozen=True, eq=False)
class BitMask:
    words: np.ndarray  # (height, ceil(width / 64)) uint64
    width: int

    @classmethod
    def pack(cls, mask: np.ndarray) -> Self:
        """From an array in which anything but 0 is set."""
        height, width = mask.shape
        words = np.zeros((height, -(-width // 64)), np.uint64)
        words.view(np.uint8)[:, : -(-width // 8)] = np.packbits(mask, axis=1, bitorder="little")
        return cls(words, width)

    def unpack(self) -> np.ndarray:
        """As a uint8 array of 0 and 1."""
        return np.unpackbits(self.words.view(np.uint8), axis=1, count=self.width, bitorder="little")

    def __or__(self, other: "BitMask") -> "BitMask":
        return BitMask(self.words | other.words, self.width)

    def __invert__(self) -> "BitMask":
        return self._clipped(~self.words)

    def dilated(self, *, left: int = 0, right: int = 0, up: int = 0, down: int = 0) -> "BitMask":
        """Grow every set pixel by this many pixels in each direction, up to 63."""
        if not 0 <= min(left, right, up, down) <= max(left, right, up, down) < 64:
            raise ValueError(f"a dilation reaches 0 to 63 pixels, not {(left, right, up, down)}")
        return self._clipped(dilate(self.words, left, right, up, down))

    def despeckled(self) -> "BitMask":
        """Keep the pixels with at least two of their eight neighbors set.

        Unlike a median, this leaves a line one pixel thick, which is all there is of a distant drone.
        """
        return BitMask(_despeckle(self.words), self.width)

    def _clipped(self, words: np.ndarray) -> "BitMask":
        if self.width % 64:
            words[:, -1] &= np.uint64((1 << self.width % 64) - 1)
        return BitMask(words, self.width)


@kernel
def is_any_set(words: np.ndarray, y: int) -> bool:
    """Without a branch, so that an empty row is passed in a few vector steps."""
    combined = ZERO
    for column in range(words.shape[1]):
        combined |= words[y, column]
    return combined != 0


@kernel
def opened(words: np.ndarray) -> np.ndarray:
    """The pixels that are part of a full 3x3 square."""
    return dilate(_solid(words), 1, 1, 1, 1)


@kernel
def _solid(words: np.ndarray) -> np.ndarray:
    """The pixels whose whole 3x3 block is set."""
    height, columns = words.shape
    solid = np.zeros((height, columns), np.uint64)
    for y in range(1, height - 1):
        before, here = ZERO, words[y - 1, 0] & words[y, 0] & words[y + 1, 0]
        for column in range(columns):
            after = ZERO
            if column + 1 < columns:
                after = words[y - 1, column + 1] & words[y, column + 1] & words[y + 1, column + 1]
            solid[y, column] = (
                here & (here << ONE | before >> np.uint64(63)) & (here >> ONE | after << np.uint64(63))
            )
            before, here = here, after
    return solid


@kernel
def dilate(words: np.ndarray, left: int, right: int, up: int, down: int) -> np.ndarray:
    height, columns = words.shape
    grown = np.zeros((height, columns), np.uint64)
    for y in range(height):
        for column in range(columns if is_any_set(words, y) else 0):
            word = words[y, column]
            if word == 0:  # nearly all are
                continue
            before, here, after = ZERO, word, ZERO
            for shift in range(1, left + 1):
                here |= word >> np.uint64(shift)
                before |= word << np.uint64(64 - shift)
            for shift in range(1, right + 1):
                here |= word << np.uint64(shift)
                after |= word >> np.uint64(64 - shift)
            for row in range(max(y - up, 0), min(y + down + 1, height)):
                grown[row, column] |= here
                if column > 0:
                    grown[row, column - 1] |= before
                if column + 1 < columns:
                    grown[row, column + 1] |= after
    return grown


@kernel
def _despeckle(words: np.ndarray) -> np.ndarray:
    height, columns = words.shape
    kept = np.zeros((height, columns), np.uint64)
    for y in range(height):
        for column in range(columns if is_any_set(words, y) else 0):
            if words[y, column] == 0:
                continue
            # A saturating counter for each bit, over the 3x3 block with the pixel itself in it.
            one, two, three = ZERO, ZERO, ZERO
            for row in range(max(y - 1, 0), min(y + 2, height)):
                word = words[row, column]
                before = words[row, column - 1] >> np.uint64(63) if column > 0 else ZERO
                after = words[row, column + 1] << np.uint64(63) if column + 1 < columns else ZERO
                for neighbors in (word, word << ONE | before, word >> ONE | after):
                    three |= two & neighbors
                    two |= one & neighbors
                    one |= neighbors
            kept[y, column] = words[y, column] & three
    return kept
