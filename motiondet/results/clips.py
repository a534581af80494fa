"""A short clip and a thumbnail of each drone track, in a window that follows it."""

from pathlib import Path

import cv2
import numpy as np

from motiondet.detections import NO_TRACK, Detections, centers
from motiondet.results.annotation import draw_box
from motiondet.results.layout import Layout
from motiondet.tracks.linking import link_boxes
from motiondet.video.opening import Reader
from motiondet.video.writer import VideoWriter

LEAD_SECONDS, MAX_SECONDS = 1.0, 10.0
MIN_WINDOW_PX, WINDOW_SCALE = 320, 3  # times the drone's size
MAX_CLIP_PX, THUMBNAIL_PX = 640, 128
FOLLOW_GAIN = 0.15  # of the way to the drone that the window goes in a frame


class _Clip:
    def __init__(self, rows: Detections, frame_rate: float) -> None:
        self.first = max(int(rows.frames[0] - LEAD_SECONDS * frame_rate), 0)
        self.last = min(int(rows.frames[-1]), int(rows.frames[0] + MAX_SECONDS * frame_rate))
        rows = rows[rows.frames <= self.last]
        sizes = (rows.boxes[:, 2:] - rows.boxes[:, :2]).max(axis=1)
        self.best = int(rows.frames[len(rows) // 2])
        self.boxes = dict(zip(rows.frames.tolist(), rows.boxes, strict=True))
        self.size_px = float(np.median(sizes))
        self._center = centers(rows.boxes)[0]

    def picture(self, index: int, image: np.ndarray) -> np.ndarray:
        side = max(MIN_WINDOW_PX, WINDOW_SCALE * self.size_px)
        if (box := self.boxes.get(index)) is not None:
            gap = centers(box[None])[0] - self._center
            self._center = self._center + gap - ((1 - FOLLOW_GAIN) * gap).clip(-side / 4, side / 4)
        window, corner = _window(image, self._center, side)
        if box is not None:
            draw_box(window, box - np.tile(corner, 2))
        scale = min(MAX_CLIP_PX / max(window.shape), 1)
        return cv2.resize(window, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

    def thumbnail(self, image: np.ndarray) -> bytes:
        window, _ = _window(image, centers(self.boxes[self.best][None])[0], 2 * self.size_px + 32)
        scale = THUMBNAIL_PX / max(window.shape[:2])
        return cv2.imencode(".jpg", cv2.resize(window, None, fx=scale, fy=scale))[1].tobytes()


def _window(image: np.ndarray, center: np.ndarray, side: float) -> tuple[np.ndarray, np.ndarray]:
    size = np.array(image.shape[1::-1])
    width, height = sides = np.minimum(int(side), size)
    left, top = corner = np.clip(center - sides / 2, 0, size - sides).astype(int)
    return image[top : top + height, left : left + width].copy(), corner


def write_clips(reader: Reader, drones: Detections, folder: Path, layout: Layout) -> None:
    if (drones.tracks == NO_TRACK).any():
        drones = link_boxes(drones)
    order = np.argsort(drones.tracks, kind="stable")
    tracks, starts = np.unique(drones.tracks[order], return_index=True)
    clips = (_Clip(drones[rows], reader.frame_rate) for rows in np.split(order, starts[1:]))
    waiting = sorted(zip(tracks.tolist(), clips, strict=True), key=lambda pair: -pair[1].first)
    (folder / layout.clips).mkdir()
    running: dict[int, tuple[_Clip, VideoWriter, float]] = {}
    try:
        for frame in reader:
            while waiting and waiting[-1][1].first <= frame.index:
                track, clip = waiting.pop()
                writer = VideoWriter(folder / layout.clip(track), reader.frame_rate, reader.pixel_aspect)
                running[track] = clip, writer, frame.time
            if not running and not waiting:
                break
            image = frame.bgr() if running else frame.luma
            for track, (clip, writer, start) in list(running.items()):
                writer.write(clip.picture(frame.index, image), frame.time - start)
                if frame.index == clip.best:
                    (folder / layout.thumbnail(track)).write_bytes(clip.thumbnail(image))
                if frame.index == clip.last:
                    running.pop(track)[1].close()
    finally:
        for _, writer, _ in running.values():
            writer.close()
