"""From the decoder's pictures to upright arrays."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import av
import numpy as np
from av.video.reformatter import ColorRange

from motiondet.frame import Frame

# Formats whose first plane is 8-bit luma and nothing else.
FULL_RANGE_FORMATS = {"gray", "yuvj411p", "yuvj420p", "yuvj422p", "yuvj440p", "yuvj444p"}
VIDEO_RANGE_FORMATS = {"nv12", "nv21", "yuv410p", "yuv411p", "yuv420p", "yuv422p", "yuv440p", "yuv444p"}


@dataclass(frozen=True)
class Orientation:
    """The quarter turns and mirroring that a player applies, and PyAV does not."""

    transpose: bool = False
    row_step: int = 1
    column_step: int = 1

    @classmethod
    def of(cls, picture: av.VideoFrame) -> Self:
        matrix = picture.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        # A stored pixel (x, y) is shown at (a x + c y, b x + d y).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        transpose = abs(b) > abs(a)
        down, right = (b, c) if transpose else (d, a)
        return cls(transpose, -1 if down < 0 else 1, -1 if right < 0 else 1)

    def upright(self, image: np.ndarray) -> np.ndarray:
        """A view of `image`."""
        return (image.swapaxes(0, 1) if self.transpose else image)[:: self.row_step, :: self.column_step]


def luma_of(picture: av.VideoFrame) -> tuple[np.ndarray, bool]:
    """The Y plane, uncopied if it is 8-bit, and whether its range is limited."""
    if picture.format.name not in FULL_RANGE_FORMATS | VIDEO_RANGE_FORMATS:
        picture = picture.reformat(
            format="gray", src_color_range=picture.color_range, dst_color_range=ColorRange.JPEG
        )
    plane = picture.planes[0]
    luma = np.ndarray((plane.height, plane.width), np.uint8, memoryview(plane), 0, (plane.line_size, 1))
    return luma, picture.format.name in VIDEO_RANGE_FORMATS and picture.color_range != ColorRange.JPEG


def bgr_of(picture: av.VideoFrame, orientation: Orientation) -> np.ndarray:
    return np.ascontiguousarray(orientation.upright(picture.to_ndarray(format="bgr24")))


def frame_of(picture: av.VideoFrame, orientation: Orientation, index: int, time: float) -> Frame:
    luma, limited_range = luma_of(picture)
    return Frame(index, time, orientation.upright(luma), limited_range, partial(bgr_of, picture, orientation))
