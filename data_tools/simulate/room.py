"""A hall as a calibrated camera sees it. The world's z axis points up."""

import cv2
import numpy as np
from numpy.random import Generator

from data_tools.simulate.backdrops import texture
from motiondet.space.camera import CalibratedCamera

TEXTURE_PX = 1024
RAY_STEP_PX = 8  # rays between these are blended


def surfaces(random: Generator) -> np.ndarray:
    """(6, side, side, 3): four walls with panels, a floor with markings, and a ceiling with lamps."""
    size, tint = (TEXTURE_PX, TEXTURE_PX), random.uniform(110, 190) * np.exp(random.normal(0, 0.05, 3))
    sheets = np.empty((6, *size, 3), np.uint8)
    for place, sheet in enumerate(sheets):
        shading = 1 + 0.07 * texture(random, size, 300) + 0.015 * texture(random, size, 3)
        sheet[:] = (tint * random.uniform(0.8, 1.05) * shading[..., None]).clip(0, 255)
        for line in range(0, TEXTURE_PX, 128):
            cv2.line(sheet, (line, 0), (line, TEXTURE_PX), (0.6 * tint).tolist(), 2)
            if place >= 4:
                cv2.line(sheet, (0, line), (TEXTURE_PX, line), (0.6 * tint).tolist(), 2)
            if place == 5:
                cv2.circle(sheet, (line + 64, 256 + line % 256 * 4), 12, (255, 255, 255), cv2.FILLED)
        for x, width, height in random.integers(
            (0, 30, 100), (TEXTURE_PX, 160, 500), (5 * (place < 4), 3)
        ).tolist():
            color = random.uniform(50, 220) * np.exp(random.normal(0, 0.12, 3))
            cv2.rectangle(sheet, (x, 0), (x + width, height), color.tolist(), cv2.FILLED)
    return sheets


def room_picture(camera: CalibratedCamera, corners: np.ndarray, sheets: np.ndarray) -> np.ndarray:
    """`corners` is (2, 3): the room's least and greatest x, y and z, with the camera between them."""
    coarse = [-(-side // RAY_STEP_PX) for side in camera.size]
    steps = [(np.arange(count) + 0.5) * side / count for count, side in zip(coarse, camera.size, strict=True)]
    rays = camera.rays(np.dstack(np.meshgrid(*steps)).reshape(-1, 2)).reshape(coarse[1], coarse[0], 2)
    directions = cv2.resize(
        (np.dstack([rays, np.ones(rays.shape[:2])]) @ camera.rotation).astype(np.float32), camera.size
    )
    with np.errstate(divide="ignore"):
        reaches = np.abs((np.where(directions > 0, corners[1], corners[0]) - camera.position) / directions)
    axis = reaches.argmin(axis=2)[..., None]
    hits = camera.position + directions * reaches.min(axis=2, keepdims=True)
    shares = ((hits - corners[0]) / (corners[1] - corners[0])).clip(0, 1)
    places = np.take_along_axis(shares, np.array([(1, 2), (0, 2), (0, 1)])[axis[..., 0]], axis=2) * (
        TEXTURE_PX - 1
    )
    places[..., 1:] += TEXTURE_PX * (2 * axis + (np.take_along_axis(directions, axis, axis=2) > 0))
    picture = cv2.remap(sheets.reshape(-1, TEXTURE_PX, 3), places.astype(np.float32), None, cv2.INTER_LINEAR)
    return cv2.GaussianBlur(picture, (0, 0), 0.8)
