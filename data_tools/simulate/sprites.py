"""One object in one frame: drawing a mesh, and laying the result on a picture."""

from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from data_tools.simulate.mesh import Material, Mesh
from motiondet.jit import kernel

MASK_SHARE = 0.25  # of the object's greatest opacity; thinner cover is outside its mask
SAMPLED_PX = 110  # an object is drawn at about this size, or at twice its own, and then shrunk
LAMP_LEVEL = 320  # past white, so that it glares
BLUR = int(Material.BLUR)


class Pose(NamedTuple):
    """Angles are radians. At a yaw of 0 the object faces right."""

    x: float
    y: float
    span_px: float
    yaw: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0
    elevation: float = 0.0  # of the line of sight; above 0 shows the underside


class Sprite(NamedTuple):
    pixels: np.ndarray  # (height, width, 4) float32: BGR times opacity, then opacity from 0 to 1
    left: int
    top: int

    def padded(self, margin: int) -> "Sprite":
        pixels = cv2.copyMakeBorder(self.pixels, margin, margin, margin, margin, cv2.BORDER_CONSTANT)
        return Sprite(pixels, self.left - margin, self.top - margin)

    def within(self, shape: tuple[int, ...]) -> "Sprite":
        left, top = max(self.left, 0), max(self.top, 0)
        rows = slice(top - self.top, max(shape[0] - self.top, 0))
        return Sprite(self.pixels[rows, left - self.left : max(shape[1] - self.left, 0)], left, top)


class Paint(NamedTuple):
    colors: np.ndarray  # BGR for each Material, in full light
    sun: np.ndarray  # toward it; its length is its share of the light
    shade: float  # how much darker than the top the underside is, 0 to 1


class Mask(NamedTuple):
    """Tight: its array is the object's box."""

    covered: np.ndarray
    left: int
    top: int


def draw(mesh: Mesh, pose: Pose, paint: Paint, blur_opacities: np.ndarray) -> Sprite:
    """`blur_opacities` has an entry for each triangle, and counts for those of Material.BLUR."""
    turned = mesh.corners @ Rotation.from_euler("ZYX", pose[3:6]).as_matrix().T
    sine, cosine = np.sin(pose.elevation), np.cos(pose.elevation)
    view = np.array([(1, 0, 0), (0, sine, -cosine), (0, cosine, sine)])  # rows: right, down, away
    points = turned @ (view.T * pose.span_px) + (pose.x, pose.y, 0)
    flat = points.reshape(-1, 3)
    left, top = (int(np.floor(flat[:, axis].min())) for axis in range(2))
    width, height = int(flat[:, 0].max() - left) + 1, int(flat[:, 1].max() - top) + 1
    samples = int(np.clip(SAMPLED_PX / pose.span_px, 2, 6))
    colors = paint.colors[mesh.materials] * _light(turned, view[2], paint)[:, None]
    colors[mesh.materials == Material.LAMP] = LAMP_LEVEL
    opacities = np.where(mesh.materials == BLUR, blur_opacities, 1)
    canvas = np.zeros((height * samples, width * samples, 4), np.float32)
    order = np.argsort(mesh.materials == BLUR, kind="stable")
    _rasterize((points - (left, top, 0)) * samples, colors, opacities, order, canvas)
    return Sprite(cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA), left, top)


def _light(corners: np.ndarray, away: np.ndarray, paint: Paint) -> np.ndarray:
    """How brightly the side of each triangle that faces the camera is lit."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.copysign(np.linalg.norm(normals, axis=1) + 1e-12, -normals @ away)[:, None]
    sky = (1 - paint.shade * (1 - normals[:, 2]) / 2) * (1 - np.linalg.norm(paint.sun) / 2)
    return sky + np.maximum(normals @ paint.sun, 0)


@kernel
def _rasterize(
    points: np.ndarray, colors: np.ndarray, opacities: np.ndarray, order: np.ndarray, canvas: np.ndarray
) -> None:
    """With a depth buffer. Solid triangles come first in `order`."""
    height, width = canvas.shape[:2]
    depths = np.full((height, width), np.inf, np.float32)
    for index in order:
        (ax, ay, az), (bx, by, bz), (cx, cy, cz) = points[index, 0], points[index, 1], points[index, 2]
        area, opacity = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax), opacities[index]
        if abs(area) < 1e-9:
            continue
        for y in range(max(int(min(ay, by, cy)), 0), min(int(max(ay, by, cy)) + 1, height)):
            for x in range(max(int(min(ax, bx, cx)), 0), min(int(max(ax, bx, cx)) + 1, width)):
                of_b = ((x + 0.5 - ax) * (cy - ay) - (y + 0.5 - ay) * (cx - ax)) / area
                of_c = ((bx - ax) * (y + 0.5 - ay) - (by - ay) * (x + 0.5 - ax)) / area
                depth = az + of_b * (bz - az) + of_c * (cz - az)
                if of_b >= 0 and of_c >= 0 and of_b + of_c <= 1 and depth < depths[y, x]:
                    if opacity == 1:
                        depths[y, x] = depth
                    for channel in range(4):
                        value = colors[index, channel] if channel < 3 else 1.0
                        canvas[y, x, channel] += opacity * (value - canvas[y, x, channel])


def mask_of(sprite: Sprite, shape: tuple[int, ...]) -> Mask | None:
    """The part of the object that is in a picture of this shape."""
    shown = sprite.within(shape)
    covered = shown.pixels[..., 3] > MASK_SHARE * sprite.pixels[..., 3].max()
    if not covered.any():
        return None
    x, y, w, h = cv2.boundingRect(covered.astype(np.uint8))
    return Mask(covered[y : y + h, x : x + w], shown.left + x, shown.top + y)


def blurred(sprite: Sprite, lens_px: float, smear_px: np.ndarray) -> Sprite:
    """Through a lens, while the object moves by `smear_px`, (x, y)."""
    reach = int(abs(smear_px).max() / 2) + 1
    sprite = sprite.padded(reach + int(3 * lens_px))
    pixels = cv2.GaussianBlur(sprite.pixels, (0, 0), lens_px) if lens_px else sprite.pixels
    if np.hypot(*smear_px) > 1:
        path = np.rint(reach + np.linspace(-0.5, 0.5, 8 * reach)[:, None] * smear_px).astype(int)
        weights = np.zeros((2 * reach + 1,) * 2, np.float32)
        np.add.at(weights, (path[:, 1], path[:, 0]), 1 / len(path))
        pixels = cv2.filter2D(pixels, -1, weights, borderType=cv2.BORDER_CONSTANT)
    return sprite._replace(pixels=pixels)


def paste(image: np.ndarray, sprite: Sprite, clearness: float = 1.0) -> None:
    """With `clearness` under 1, haze lets the background through. Over 1, the object glares."""
    pixels, left, top = sprite.within(image.shape)
    patch = image[top : top + pixels.shape[0], left : left + pixels.shape[1]]
    patch[:] = (patch + clearness * (pixels[..., :3] - patch * pixels[..., 3:]) + 0.5).clip(0, 255)
