"""The source video with the detections drawn on it."""

from collections.abc import Generator, Iterable
from pathlib import Path

import cv2
import numpy as np

from motiondet.detections import DRONE, Detection, FrameResult
from motiondet.video.opening import Reader
from motiondet.video.writer import VideoWriter

DRONE_BGR, OTHER_BGR, TEXT_BGR = (40, 40, 255), (60, 230, 255), (0, 0, 0)
MASK_BGR, REJECTED_BGR = (60, 255, 60), (255, 170, 60)
CLEARANCE_PX = 4  # between an object and its drawn box, which would otherwise hide a small one
MIN_LINE_PX = 2  # video keeps color at half size, so a thinner line flickers gray

Color = tuple[int, int, int]


def annotating(
    results: Iterable[FrameResult], reader: Reader, target: Path, *, rejected: bool
) -> Generator[FrameResult, None, None]:
    """Pass `results` on, drawing each into `target`.

    `reader` decodes the video a second time, since results come late and holding pictures costs memory.
    """
    with VideoWriter(target, reader.frame_rate, reader.pixel_aspect, quick=True) as writer:
        for result, frame in zip(results, reader, strict=False):
            image = frame.bgr()
            if rejected:
                _draw_rejected(image, result)
            for row in result.detections:
                name = result.kinds.get(row.track or 0, DRONE) if row.label == DRONE else row.label
                text = f"{name}{'' if row.track is None else f' #{row.track}'} {row.score:.2f}"
                draw_box(image, _edges(row), DRONE_BGR if row.label == DRONE else OTHER_BGR, text)
            writer.write(image, frame.time)
            yield result


def _edges(row: Detection) -> np.ndarray:
    return np.array([row.x, row.y, row.x + row.w, row.y + row.h])


def _draw_rejected(image: np.ndarray, result: FrameResult) -> None:
    """The moving pixels, each region that was not reported, and the drone scores that fell short."""
    reported = set(result.detections.tracks.tolist())
    if motion := result.motion:
        moving = motion.mask(image.shape)
        image[moving] = (image[moving] + np.array(MASK_BGR)) // 2
        for track, box in zip(motion.tracks, motion.boxes, strict=True):
            if track not in reported:
                draw_box(image, box, REJECTED_BGR)
    passed = set(result.detections)
    for row in result.candidates.drones:
        if row not in passed and (row.track is None or row.track not in reported):
            _draw_text(image, _edges(row), REJECTED_BGR, f"{row.score:.2f}")


def _scale(image: np.ndarray) -> float:
    return max(image.shape[0] / 1400, 0.45)


def _cleared(box: np.ndarray) -> list[int]:
    return (np.rint(box).astype(int) + CLEARANCE_PX * np.array([-1, -1, 1, 1])).tolist()


def draw_box(image: np.ndarray, box: np.ndarray, color: Color = DRONE_BGR, text: str = "") -> None:
    left, top, right, bottom = _cleared(box)
    cv2.rectangle(image, (left, top), (right, bottom), color, max(round(2 * _scale(image)), MIN_LINE_PX))
    if text:
        _draw_text(image, box, color, text)


def _draw_text(image: np.ndarray, box: np.ndarray, color: Color, text: str) -> None:
    left, top, _, bottom = _cleared(box)
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, _scale(image), 1)
    x = max(min(left, image.shape[1] - width), 0)
    y = top - 4 if top > height + 6 else bottom + height + 4
    cv2.rectangle(image, (x, y - height - 1), (x + width, y + 3), color, cv2.FILLED)
    cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, _scale(image), TEXT_BGR, 1, cv2.LINE_AA)
