"""The source video with the detections drawn on it."""

from collections.abc import Generator, Iterable
from pathlib import Path

import cv2
import numpy as np

from motiondet.detections import DRONE, Detections, FrameResult
from motiondet.files import replacing
from motiondet.video.reader import VideoReader
from motiondet.video.writer import VideoWriter

DRONE_BGR, OTHER_BGR, OUTLINE_BGR = (40, 40, 255), (60, 230, 255), (0, 0, 0)
CLEARANCE_PX = 4  # between an object and its drawn box, which would otherwise hide a small one


def annotating(
    results: Iterable[FrameResult], video: Path, target: Path
) -> Generator[FrameResult, None, None]:
    """Pass `results` on, drawing each into `target`.

    The video is decoded a second time, since results come late and holding their pictures costs memory.
    """
    with (
        VideoReader(video) as reader,
        replacing(target) as scratch,
        VideoWriter(scratch, reader.frame_rate, reader.pixel_aspect) as writer,
    ):
        for result, frame in zip(results, reader, strict=False):
            image = frame.bgr()
            draw_detections(image, result.detections, result.kinds)
            writer.write(image, frame.time)
            yield result


def draw_detections(image: np.ndarray, detections: Detections, kinds: dict[int, str]) -> None:
    scale = max(image.shape[0] / 1400, 0.45)
    thickness = round(scale * 2)
    for row in detections:
        color = DRONE_BGR if row.label == DRONE else OTHER_BGR
        left, top = round(row.x) - CLEARANCE_PX, round(row.y) - CLEARANCE_PX
        right, bottom = round(row.x + row.w) + CLEARANCE_PX, round(row.y + row.h) + CLEARANCE_PX
        cv2.rectangle(image, (left, top), (right, bottom), color, thickness)
        name = kinds.get(row.track or 0, DRONE) if row.label == DRONE else row.label
        text = f"{name}{'' if row.track is None else f' #{row.track}'} {row.score:.2f}"
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, 1)
        x = max(min(left, image.shape[1] - width), 0)
        y = top - 4 if top > height + 6 else bottom + height + 4
        cv2.rectangle(image, (x, y - height - 1), (x + width, y + 3), color, cv2.FILLED)
        cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, OUTLINE_BGR, 1, cv2.LINE_AA)
