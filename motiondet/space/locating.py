"""Detections of several cameras to points, with a gate and a lens model that follow the data."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motiondet.detections import Detections, centers
from motiondet.errors import InputError, MotiondetError
from motiondet.labels.sources import Reading, by_name, find_sources, read_one
from motiondet.space.association import NONE, Points, Sightings, associate, rig_of
from motiondet.space.camera import CalibratedCamera, match_names
from motiondet.terminal import log, warn

MOST_PER_VIEW = 100  # detections in one frame of one camera
TRIAL_FRAMES = 400
WIDE_GATE = 0.05  # of the focal length, about 3 degrees
GATE_MEDIANS, MIN_GATE_PX, GATE_BOX_SHARE = 4.0, 4.0, 0.25
MIN_USED_SHARE = 0.5  # of the detections that had another camera's beside them
MAX_MEDIAN_ERROR = 0.02  # of the focal length


class View(NamedTuple):
    camera: CalibratedCamera
    drones: Detections
    frame_rate: float | None
    frames: int  # that the detector saw


class Fit(NamedTuple):
    """How well the calibration explains a camera's detections."""

    used_share: float
    median_error_px: float


def load_views(paths: Sequence[Path], cameras: Sequence[CalibratedCamera], leave_out: Path) -> list[View]:
    found = (source for path in paths for source in find_sources(path, Reading()))
    sources = by_name(source for source in found if source.path.resolve() != leave_out.resolve())
    views = []
    for name, camera in match_names(cameras, sources).items():
        source, labels = read_one(sources[name], scored=True)
        warn([f"{source.path}: {note}" for note in labels.notes])
        if labels.size and labels.size != camera.size:
            sizes = ("x".join(map(str, size)) for size in (labels.size, camera.size))
            raise InputError(
                source.path, "its video is {}, and its camera is calibrated for {}".format(*sizes)
            )
        drones = labels.boxes.drones
        if np.unique(drones.frames, return_counts=True)[1].max(initial=0) > MOST_PER_VIEW:
            raise InputError(source.path, f"a frame has over {MOST_PER_VIEW} drones")
        views.append(View(camera, drones, labels.frame_rate or camera.frame_rate, labels.length))
    if (seeing := sum(bool(len(view.drones)) for view in views)) < 2:
        raise InputError(
            paths[0], f"locating needs drones seen by two cameras or more, and there are {seeing}"
        )
    return [view for view in views if len(view.drones)]


def locate_points(views: Sequence[View], gate_px: float, stride: int = 1) -> tuple[Points, list[Fit]]:
    """On every `stride`-th frame. A large box has a wider gate, since its center is less sure."""
    parts = [view.drones[view.drones.frames % stride == 0] for view in views]
    frames, boxes = (np.concatenate([getattr(part, key) for part in parts]) for key in ("frames", "boxes"))
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    columns = (
        frames,
        np.repeat(np.arange(len(views)), list(map(len, parts))),
        np.concatenate(
            [view.camera.rays(centers(part.boxes)) for view, part in zip(views, parts, strict=True)]
        ),
        sizes,
        np.maximum(gate_px, GATE_BOX_SHARE * sizes),
    )
    order = np.argsort(frames, kind="stable")
    seen = Sightings(*(column[order] for column in columns))
    facts = (
        np.array([getattr(view.camera, key) for view in views])
        for key in ("rotation", "translation", "focal_px")
    )
    points = associate(rig_of(*facts), seen)
    fits = []
    for place in range(len(views)):
        own = seen.cameras == place
        chances, used = np.isin(seen.frames[own], seen.frames[~own]).sum(), points.members[:, place] != NONE
        error = float(np.median(points.errors_px[used, place])) if used.any() else np.inf
        fits.append(Fit(float(used.sum() / max(chances, 1)), error))
    return points, fits


def try_calibration(views: Sequence[View], distortion: str) -> tuple[list[View], float]:
    """The views with or without distortion, whichever is asked for or fits better; and a gate in pixels."""
    focal_px = float(np.mean([view.camera.focal_px for view in views]))
    stride = max(len(np.unique(np.concatenate([view.drones.frames for view in views]))) // TRIAL_FRAMES, 1)
    choices = {"off": [view._replace(camera=view.camera.undistorted()) for view in views]}
    if any(view.camera.distortion.any() for view in views):
        choices = {
            key: value for key, value in {"on": list(views), **choices}.items() if distortion in (key, "auto")
        }
    trials = {key: locate_points(choice, WIDE_GATE * focal_px, stride)[1] for key, choice in choices.items()}
    errors = {key: float(np.median([fit.median_error_px for fit in fits])) for key, fits in trials.items()}
    chosen = min(errors, key=errors.__getitem__)
    figures = ", ".join(f"{error:.1f} px with distortion {key}" for key, error in errors.items())
    used = float(np.median([fit.used_share for fit in trials[chosen]]))
    if used < MIN_USED_SHARE or errors[chosen] > MAX_MEDIAN_ERROR * focal_px:
        raise MotiondetError(
            f"the calibration does not fit the detections: {used:.0%} of them agree with another "
            f"camera's, at a median of {figures}. Check that it is this recording's, and that the cameras "
            "are synchronized."
        )
    gate_px = float(np.clip(GATE_MEDIANS * errors[chosen], MIN_GATE_PX, WIDE_GATE * focal_px))
    log(f"median reprojection error: {figures}; using distortion {chosen}, and a gate of {gate_px:.0f} px")
    return choices[chosen], gate_px


def misfits(views: Sequence[View], fits: Sequence[Fit]) -> list[str]:
    return [
        f"only {fit.used_share:.0%} of the detections of {view.camera.name} agree with another camera's; "
        "it may have moved, or be out of step"
        for view, fit in zip(views, fits, strict=True)
        if fit.used_share < MIN_USED_SHARE
    ]
