"""What moved in one frame, small enough to wait with the frame's results."""

import zlib
from typing import NamedTuple

import numpy as np


class MotionSnapshot(NamedTuple):
    packed: bytes  # the mask; empty where the front end shows none
    offset: np.ndarray  # (x, y) from the mask to the frame
    tracks: list[int]
    boxes: np.ndarray  # in the frame

    @staticmethod
    def pack(mask: np.ndarray) -> bytes:
        return zlib.compress(np.packbits(mask).data, 1)

    def mask(self, shape: tuple[int, ...]) -> np.ndarray:
        """True on the frame's moving pixels."""
        if not self.packed:
            return np.zeros(shape[:2], bool)
        bits = np.unpackbits(np.frombuffer(zlib.decompress(self.packed), np.uint8), count=shape[0] * shape[1])
        return np.roll(bits.view(bool).reshape(shape[:2]), np.rint(self.offset).astype(int), axis=(1, 0))
