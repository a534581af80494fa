"""Video that browsers play: H.264, yuv420p, even-sized, with its index at the front."""

from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np

from motiondet.cores import usable_cores

CLOCK_HZ = 90_000
BT601 = 6  # FFmpeg's number for the matrix that OpenCV converts with


class VideoWriter:
    """Scales each image to the size of the first. `quick` is for video that is only looked at."""

    def __init__(
        self,
        path: Path,
        frame_rate: float,
        pixel_aspect: Fraction = Fraction(1),
        *,
        crf: int = 21,
        quick: bool = False,
    ) -> None:
        rate, is_avi = Fraction(frame_rate).limit_denominator(1001), path.suffix == ".avi"
        self._tick = 1 / rate if is_avi else Fraction(1, CLOCK_HZ)  # AVI stores a frame for every tick
        options = {} if is_avi else {"movflags": "+faststart"}
        self._container = av.open(f"file:{path}", "w", format="avi" if is_avi else "mp4", options=options)
        quality = {"preset": "ultrafast" if quick else "superfast", "crf": str(crf + 2 * quick)}
        self._stream = self._container.add_stream("libx264", rate, quality)
        self._stream.time_base = self._tick
        self._codec = codec = self._stream.codec_context
        codec.pix_fmt = "yuv420p"
        codec.time_base = self._tick
        codec.colorspace = BT601
        codec.sample_aspect_ratio = pixel_aspect
        codec.thread_type, codec.thread_count = "AUTO", usable_cores()
        codec.max_b_frames = 0  # reordering blurs the end of a video whose rate varies
        self._last_tick = -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self._container:
            if self._last_tick >= 0:
                self._container.mux(self._stream.encode(None))

    def write(self, bgr: np.ndarray, time: float) -> None:
        """Add an image that shows at `time` seconds."""
        if bgr.shape[0] % 2 or bgr.shape[1] % 2:
            bgr = cv2.copyMakeBorder(bgr, 0, bgr.shape[0] % 2, 0, bgr.shape[1] % 2, cv2.BORDER_REPLICATE)
        if self._last_tick < 0:
            self._codec.height, self._codec.width = bgr.shape[:2]
        if bgr.shape[:2] != (self._codec.height, self._codec.width):
            bgr = cv2.resize(bgr, (self._codec.width, self._codec.height))
        planes: np.ndarray = cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_I420)
        picture = av.VideoFrame.from_ndarray(planes, format="yuv420p")
        picture.pts = self._last_tick = max(round(time / self._tick), self._last_tick + 1)
        picture.time_base = self._tick
        self._container.mux(self._stream.encode(picture))
