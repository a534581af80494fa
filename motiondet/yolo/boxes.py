"""From a picture to the network's input, and from its output to boxes."""

from typing import NamedTuple

import cv2
import numpy as np

PAD_LEVEL = 114
NMS_IOU = 0.45
MOST_BOXES = 300  # in a frame, as in Ultralytics
MOST_BEFORE_NMS = 3000


class Boxes(NamedTuple):
    """Highest score first."""

    edges: np.ndarray
    scores: np.ndarray
    classes: np.ndarray


def letterbox(
    bgr: np.ndarray, longer_side: int | None, stride: int, fixed_shape: tuple[int, int] | None
) -> tuple[np.ndarray, np.ndarray]:
    """Shrink, never enlarge, and pad right and below. Also returns source pixels per input pixel, (x, y)."""
    height, width = bgr.shape[:2]
    room = fixed_shape or (longer_side or height, longer_side or width)
    scale = min(room[0] / height, room[1] / width, 1)
    inner = max(round(height * scale), 1), max(round(width * scale), 1)
    outer = fixed_shape or tuple(-(-side // stride) * stride for side in inner)
    if scale < 1:
        bgr = cv2.resize(bgr, inner[::-1], interpolation=cv2.INTER_LINEAR)
    below, right = outer[0] - inner[0], outer[1] - inner[1]
    padded = cv2.copyMakeBorder(bgr, 0, below, 0, right, cv2.BORDER_CONSTANT, value=(PAD_LEVEL,) * 3)
    return padded, np.array([width / inner[1], height / inner[0]])


def decode(output: np.ndarray, classes: int, min_score: float, *, suppressed: bool) -> Boxes:
    """The best class of each box, with overlaps suppressed across classes unless the graph has done so."""
    if suppressed:  # rows of left, top, right, bottom, score, class
        rows = output[output[:, 4] >= min_score].astype(np.float64)
        rows = rows[np.argsort(-rows[:, 4], kind="stable")]
        return Boxes(rows[:, :4], rows[:, 4], rows[:, 5].astype(np.int64))
    if output.ndim == 2 and len(output) == 4 + classes:  # columns of cx, cy, w, h, class scores
        sides, scores = output[:4], output[4:]
    elif output.ndim == 2 and output.shape[1] == 5 + classes:  # the first YOLOv5: rows, with objectness
        sides, scores = output.T[:4], output.T[5:] * output.T[4]
    else:
        raise ValueError(f"its output of shape {output.shape} does not fit {classes} classes")
    chosen = np.flatnonzero(scores.max(axis=0) >= min_score)
    sides, scores = sides[:, chosen].T.astype(np.float64), scores[:, chosen].astype(np.float32)
    sides[:, :2] -= sides[:, 2:] / 2
    best = scores.max(axis=0)
    kept = np.array(
        cv2.dnn.NMSBoxes(sides.tolist(), best.tolist(), 0, NMS_IOU, top_k=MOST_BEFORE_NMS), np.int64
    )[:MOST_BOXES]
    sides[:, 2:] += sides[:, :2]
    return Boxes(sides[kept], best[kept].astype(np.float64), scores.argmax(axis=0)[kept])
