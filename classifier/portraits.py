"""More crops from a crop set: simulated objects over its scenery, and its own objects further away."""

from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from classifier.crop_set import NOT_A_DRONE, CropSet, joined
from classifier.scenery import disturbed, random_scenery
from data_tools.simulate.cutouts import Cutout, matte
from data_tools.simulate.portraits import CELLS, Sheet, cell_at, render_sheet
from motiondet.classify.crops import WINDOW_MARGIN_PX, WINDOW_SCALE, fits_of, motion_crops
from motiondet.detections import BACKGROUND, centers
from motiondet.motion.levels import UNIT
from motiondet.terminal import with_progress
from motiondet.workers import map_on_cores

CROPS_PER_JOB = 1500
MOST_SOURCES, MOST_CUTOUTS = 12_000, 4000  # each worker gets a copy
CLUTTER_PER_SHEET = 14
THRESHOLD_LEVELS = (9, 22)  # a front end's tolerance, from a calm pixel to a restless one
UNREST_FACTOR = 4  # an object that is lost in moving scenery would teach that such scenery is one
MIN_AREA_PX = 4
PIECE_SHARE = 0.1  # of the boxes hold only the strongest part of their object
NAME = "portraits"


def portrait_crops(source: CropSet, count: int, seed: int) -> CropSet:
    random = np.random.default_rng(seed)
    source = source[random.permutation(len(source))]
    is_clutter = np.isin(source.labels, [BACKGROUND, NOT_A_DRONE])
    cutouts = _cutouts_of(source[~is_clutter & np.isnan(source.fits[:, 0])])
    job = partial(_render, source[:MOST_SOURCES], is_clutter[:MOST_SOURCES], cutouts, count, seed)
    jobs = range(-(-count // CROPS_PER_JOB))
    return joined(list(with_progress(map_on_cores(job, jobs), "Rendering portraits", len(jobs))))[:count]


def _cutouts_of(objects: CropSet) -> list[Cutout]:
    cutouts = []
    for crop, label in zip(objects.crops, objects.labels.tolist(), strict=True):
        now, background, earlier = crop.astype(np.float32)
        # What lay behind the earlier moment is not in a crop, but is much the same under a plain sky.
        moved = background + np.median(earlier - background)
        pairs = (earlier, moved), (now, background)
        pictures = [matte(cv2.cvtColor(gray, cv2.COLOR_GRAY2BGR), gray, behind, 5) for gray, behind in pairs]
        if pictures[0] is not None and pictures[1] is not None:
            cutouts.append(Cutout(label, [pictures[0], pictures[1]], frame_rate=1))
        if len(cutouts) == MOST_CUTOUTS:
            break
    return cutouts


def _render(
    source: CropSet, is_clutter: np.ndarray, cutouts: list[Cutout], count: int, seed: int, job: int
) -> CropSet:
    random = np.random.default_rng([seed, job])
    parts: list[CropSet] = []
    while sum(map(len, parts)) < min(count - job * CROPS_PER_JOB, CROPS_PER_JOB):
        scenery = np.stack([random_scenery(source.crops, is_clutter, random) for _ in range(CELLS)])
        crops, kinds, fits = _crops_of(render_sheet(scenery, cutouts, random), random)
        clutter = [disturbed(source.crops, random) for _ in range(CLUTTER_PER_SHEET)]
        crops, labels = np.concatenate([crops, clutter]), np.array(kinds + [BACKGROUND] * len(clutter))
        fits = np.concatenate([fits, np.full((len(clutter), 4), np.nan)], dtype=np.float32)
        names, frames = np.full(len(crops), NAME), np.zeros(len(crops), np.int64)
        parts.append(CropSet(source.recipe, crops, labels, fits, names, names, frames, source.drone_classes))
    return joined(parts)


def _crops_of(sheet: Sheet, random: Generator) -> tuple[np.ndarray, list[str], np.ndarray]:
    """Of the objects that a front end would find, in the boxes that it would give them."""
    rows, labels = [], []
    for index, portrait in enumerate(sheet.portraits):
        down, across = cell = cell_at(index)
        change = sheet.change[cell]
        threshold = THRESHOLD_LEVELS[0] + np.ptp(THRESHOLD_LEVELS) * random.random() ** 3
        unrest = cv2.absdiff(cv2.absdiff(sheet.now[cell], sheet.background[cell]), change).mean()
        threshold = max(threshold, UNREST_FACTOR * unrest)
        if random.random() < PIECE_SHARE:
            threshold = max(threshold, random.uniform(0.3, 0.6) * change.max())
        mask = (change > threshold).view(np.uint8)
        if np.count_nonzero(mask) < MIN_AREA_PX or portrait.box[2] == portrait.box[0]:
            continue
        x, y, width, height = cv2.boundingRect(mask)
        box = np.array([x, y, x + width, y + height], float) + np.tile([across.start, down.start], 2)
        # A crop's margin is in the camera's pixels, so it shrinks with the object.
        inset = min(WINDOW_MARGIN_PX * (1 - portrait.shrinking) / WINDOW_SCALE, max(width, height)) / 2
        rows.append([box + np.array([inset, inset, -inset, -inset]), portrait.box])
        labels.append(portrait.label)
    boxes, true_boxes = np.reshape(rows, (-1, 2, 4)).transpose(1, 0, 2).copy()
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1, keepdims=True)
    earlier_centers = centers(boxes) + random.normal(0, 1, (len(boxes), 2)) * (0.3 + 0.02 * sizes)
    background = sheet.background.astype(np.int16) * np.int16(UNIT)
    crops = motion_crops(sheet.now, background, sheet.earlier, boxes, earlier_centers)
    return crops, labels, fits_of(true_boxes, boxes)
