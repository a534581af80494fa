"""Random changes to batches of motion crops, made on the training device.

Each one takes away something that names a site or a camera rather than an object.
"""

import math
from collections.abc import Callable

import torch
from torch.nn import functional

MAX_TILT_RADIANS = math.radians(25)
ZOOM_RANGE = (0.7, 1.3)
MAX_STRETCH = 1.2
MAX_SHIFT = 0.12  # of half a crop
CONTRAST_RANGE = (0.35, 1.6)
MAX_NOISE_LEVELS = 2.5
SCENERY_SHARE, BLUR_SHARE, ABSORBED_SHARE = 0.2, 0.3, 0.05

Augmentation = Callable[[torch.Tensor, torch.Tensor], tuple[torch.Tensor, torch.Tensor]]


def augment_motion(crops: torch.Tensor, fits: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """(n, 3, 32, 32) uint8 crops to floats in gray levels, with their boxes moved along."""
    levels = crops.float()
    levels, fits = _warp(levels - levels[:, 1:2].mean((2, 3), keepdim=True), fits)
    # A drone may be lighter or darker than the sky, and thermal cameras show either.
    levels = levels * _signs(levels) * _log_uniform(levels, *CONTRAST_RANGE)
    return _add_noise(_blur(_absorb(_add_scenery(levels)))).round() + 128, fits


def _uniform(batch: torch.Tensor, low: float, high: float) -> torch.Tensor:
    """One number for each crop, shaped to broadcast over it."""
    return torch.empty((len(batch), 1, 1, 1), device=batch.device).uniform_(low, high)


def _log_uniform(batch: torch.Tensor, low: float, high: float) -> torch.Tensor:
    return _uniform(batch, math.log(low), math.log(high)).exp()


def _chance(batch: torch.Tensor, share: float) -> torch.Tensor:
    return (_uniform(batch, 0, 1) < share).float()


def _signs(batch: torch.Tensor) -> torch.Tensor:
    return 2 * _chance(batch, 0.5) - 1


def _warp(levels: torch.Tensor, fits: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    tilt = _uniform(levels, -MAX_TILT_RADIANS, MAX_TILT_RADIANS)
    down = 1 / _log_uniform(levels, *ZOOM_RANGE)
    across = down * _signs(levels) * _log_uniform(levels, 1 / MAX_STRETCH, MAX_STRETCH)
    shift_x, shift_y = (_uniform(levels, -MAX_SHIFT, MAX_SHIFT) for _ in range(2))
    rows = [across * tilt.cos(), -across * tilt.sin(), shift_x, down * tilt.sin(), down * tilt.cos(), shift_y]
    to_source = torch.cat(rows, 1).view(-1, 2, 3)
    grid = functional.affine_grid(to_source, list(levels.shape), align_corners=False)
    to_crop = torch.linalg.inv_ex(to_source[:, :, :2]).inverse
    centers = (to_crop * (fits[:, :2] - to_source[:, :, 2] / 2)[:, None]).sum(dim=2)
    sides = (to_crop * fits[:, None, 2:]).norm(dim=2)  # of an ellipse, since a box's corners are mostly empty
    warped = functional.grid_sample(levels, grid, padding_mode="border", align_corners=False)
    return warped, torch.cat([centers, sides], dim=1)


def _add_scenery(levels: torch.Tensor) -> torch.Tensor:
    """Lay another crop's background under this one, so that trees do not mean "no drone"."""
    scenery = levels[:, 1:2].roll(1, 0) * _chance(levels, SCENERY_SHARE) * _uniform(levels, 0.1, 0.7)
    moved = torch.where(_chance(levels, 0.5) > 0, scenery.flip(3), scenery)  # as behind a fast object
    return levels + torch.cat([scenery, scenery, moved], dim=1)


def _absorb(levels: torch.Tensor) -> torch.Tensor:
    """Let the background take in part of the object, as it does under a hovering one."""
    now, background, earlier = levels.split(1, dim=1)
    share = _chance(levels, ABSORBED_SHARE) * _uniform(levels, 0, 0.5)
    return torch.cat([now, background.lerp(earlier, share), earlier], dim=1)


def _blur(levels: torch.Tensor) -> torch.Tensor:
    blurred = levels
    for _ in range(2):
        blurred = functional.avg_pool2d(blurred, 3, stride=1, padding=1, count_include_pad=False)
    return levels.lerp(blurred, _chance(levels, BLUR_SHARE) * _uniform(levels, 0, 1))


def _add_noise(levels: torch.Tensor) -> torch.Tensor:
    noise = torch.randn_like(levels[:, :, ::2, ::2])  # most crops are enlarged, and so is their noise
    noise[:, 1] *= 0.3  # the background is a mean of many frames
    strength = MAX_NOISE_LEVELS * _uniform(levels, 0, 1).square()
    return levels + functional.interpolate(noise, scale_factor=2, mode="bilinear") * strength
