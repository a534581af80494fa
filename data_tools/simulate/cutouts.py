"""Real objects, cut from labelled footage by the motion mask."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from data_tools.simulate.looks import Look
from data_tools.simulate.sprites import Pose, Sprite
from motiondet.detections import DRONE, Detection
from motiondet.labels.video_labels import Labels
from motiondet.motion.front_end import Planes
from motiondet.motion.levels import UNIT
from motiondet.presets import DEFAULT
from motiondet.proposer import Proposer
from motiondet.terminal import with_progress
from motiondet.video.reader import VideoReader
from motiondet.workers import map_on_cores

RUN_FRAMES = 12  # in a row, so that wings beat
MAX_WIDTH_CHANGE = 0.2  # of a drone, within a run
MOST_RUNS_PER_VIDEO = 4
MIN_SIDE_PX, MIN_CONTRAST_LEVELS = 12, 25
MAX_CLUTTER_SHARE = 0.15  # the background's variation over the object's contrast; more would print through
EDGE_SHARES = (0.12, 0.55)  # of the contrast: where the object starts to cover a pixel, and covers all of it


class Cutout(NamedTuple):
    label: str
    pictures: list[np.ndarray]  # as a Sprite's pixels, in frames that follow each other
    frame_rate: float

    @property
    def span_px(self) -> int:
        return max(max(picture.shape[:2]) for picture in self.pictures)


def cutouts_of(videos: dict[Path, Labels]) -> list[Cutout]:
    parts = map_on_cores(_all_of_video, list(videos.items()))
    return [cutout for part in with_progress(parts, "Cutting out", len(videos)) for cutout in part]


def _all_of_video(labelled: tuple[Path, Labels]) -> list[Cutout]:
    return list(cut_out(*labelled))


def cut_out(video: Path, labels: Labels) -> Iterator[Cutout]:
    """Runs of frames in which one labelled object is whole, alone and in front of a plain background."""
    proposer, rows_of = Proposer(DEFAULT), labels.boxes.rows_by_frame()
    run: list[np.ndarray] = []
    taken, rest_until, label = 0, RUN_FRAMES, ""
    with VideoReader(video) as reader:
        for frame in reader:
            motion = proposer.update(frame).motion
            rows = list(labels.boxes[rows_of.get(frame.index, slice(0))])
            alone = len(rows) == 1 and frame.index >= rest_until and (not run or rows[0].label == label)
            picture = (
                _cut(frame.bgr(), motion.planes, rows[0])
                if alone and motion.planes and not motion.offset.any()
                else None
            )
            run, label = ([], "") if picture is None else ([*run, picture], rows[0].label)
            if run and abs(run[-1].shape[1] / run[0].shape[1] - 1) > MAX_WIDTH_CHANGE and label == DRONE:
                run = run[-1:]  # something else has got into the box
            if len(run) == RUN_FRAMES:
                yield Cutout(label, run, reader.frame_rate)
                run, taken, rest_until = (
                    [],
                    taken + 1,
                    frame.index + labels.length // (MOST_RUNS_PER_VIDEO + 1),
                )
            if taken == MOST_RUNS_PER_VIDEO:
                break


def _cut(bgr: np.ndarray, planes: Planes, row: Detection) -> np.ndarray | None:
    left, top, right, bottom = (
        round(row.x) - 3,
        round(row.y) - 3,
        round(row.x + row.w) + 3,
        round(row.y + row.h) + 3,
    )
    if min(left, top, bgr.shape[1] - right, bgr.shape[0] - bottom) < 0:
        return None
    patch, now, background = (
        plane[top:bottom, left:right].astype(np.float32) for plane in (bgr, *planes[:2])
    )
    return matte(patch, now, background / UNIT, MIN_SIDE_PX)


def matte(patch: np.ndarray, gray: np.ndarray, background: np.ndarray, min_side_px: int) -> np.ndarray | None:
    """A Sprite's pixels for the object in a BGR patch, if it is clear, whole and on a plain background."""
    difference = abs(gray - background)
    contrast = np.percentile(difference, 99.5)
    if contrast < MIN_CONTRAST_LEVELS or background.std() > MAX_CLUTTER_SHARE * contrast:
        return None
    opacity = np.interp(difference / contrast, EDGE_SHARES, (0, 1)).astype(np.float32)
    x, y, w, h = cv2.boundingRect((opacity > 0.2).astype(np.uint8))
    if max(w, h) < min_side_px or min(x, y, opacity.shape[1] - x - w, opacity.shape[0] - y - h) < 1:
        return None
    behind = np.median(patch[opacity == 0], axis=0) if (opacity == 0).any() else 0
    colors = (patch - behind * (1 - opacity[..., None])).clip(0, 255 * opacity[..., None])
    return np.dstack([colors, opacity])[y - 1 : y + h + 1, x - 1 : x + w + 1].astype(np.float32)


def look_of_cutout(cutout: Cutout) -> Look:
    """Plays its frames to and fro, scaled to the pose, mirrored where that faces left, and rolled."""
    order = [*cutout.pictures, *cutout.pictures[-2:0:-1]]
    span_px = cutout.span_px

    def look(pose: Pose, time: float) -> Sprite:
        picture, scale = order[round(time * cutout.frame_rate) % len(order)], pose.span_px / span_px
        if scale < 0.7:  # or thin parts would fall between the samples
            picture = cv2.GaussianBlur(picture, (0, 0), 0.4 / scale, borderType=cv2.BORDER_CONSTANT)
        side = int(1.5 * pose.span_px) + 4
        left, top = int(pose.x - side / 2), int(pose.y - side / 2)
        cosine, sine = scale * np.cos(pose.roll), scale * np.sin(pose.roll)
        turn = np.array([(cosine, -sine), (sine, cosine)]) * (-1 if np.cos(pose.yaw) < 0 else 1, 1)
        shift = (
            np.array([pose.x - left - 0.5, pose.y - top - 0.5])
            - turn @ (np.array(picture.shape[1::-1]) - 1) / 2
        )
        return Sprite(cv2.warpAffine(picture, np.column_stack([turn, shift]), (side, side)), left, top)

    return look
