"""A video's labelled frames as pictures."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from data_tools.export.job import Video
from motiondet.detections import Detections
from motiondet.errors import InputError
from motiondet.terminal import log, with_progress
from motiondet.video.reader import VideoReader

JPEG_QUALITY = 95  # a drone of a few pixels does not survive much less


def labelled_pictures(video: Video) -> Iterator[tuple[int, np.ndarray, Detections]]:
    """The frame number, BGR image and boxes of each labelled frame."""
    if video.path is None:
        raise InputError(video.name, "its frames are needed, and the video was not found; give --videos")
    wanted = dict(video.by_frame())
    with VideoReader(video.path) as reader:
        for frame in with_progress(reader, video.name, video.labels.length):
            if not wanted:
                break
            if frame.index in wanted:
                yield frame.index, frame.bgr(), wanted.pop(frame.index)
    if wanted:
        log(f"warning: {video.path}: has {frame.index + 1:,} frames, and labels {video.labels.length:,}")


def write_picture(path: Path, bgr: np.ndarray) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(".jpg", bgr, (cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY))[1].tobytes())
