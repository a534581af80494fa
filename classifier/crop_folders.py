"""A crop set as pictures in a folder for each class, which users can sort by eye."""

import json
import re
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from classifier.crop_set import CropSet, require_recipe
from motiondet.classify.crops import CROP_PX, RGB_RECIPE
from motiondet.detections import DRONE
from motiondet.errors import InputError
from motiondet.files import files_under
from motiondet.labels.coco import load_json
from motiondet.labels.names import class_name
from motiondet.terminal import with_progress

INDEX = "crops.json"
FORMAT = 1
NO_FIT = [np.nan] * 4
MAX_PICTURE_BYTES = 200_000


def is_crop_folder(path: Path) -> bool:
    return (path / INDEX).is_file()


def save_crop_folder(crop_set: CropSet, folder: Path) -> None:
    """A drone class other than "drone" is a folder inside `drone`. The index holds what a picture cannot."""
    facts = {}
    for row in with_progress(range(len(crop_set)), "Writing", len(crop_set)):
        label, video, frame = str(crop_set.labels[row]), str(crop_set.videos[row]), int(crop_set.frames[row])
        name = re.sub(r"\W+", "_", video)[:50] + f"_{frame:06}_{row}.png"
        path = (folder / DRONE if label in crop_set.drone_classes else folder) / label / name
        path.parent.mkdir(parents=True, exist_ok=True)
        crop, fit = crop_set.crops[row], crop_set.fits[row].tolist()
        picture = np.dstack(list(crop[::-1])) if crop_set.recipe == RGB_RECIPE else np.hstack(list(crop))
        path.write_bytes(cv2.imencode(".png", picture)[1].tobytes())
        facts[name] = [str(crop_set.recordings[row]), video, frame, None if np.isnan(fit[0]) else fit]
    index = {"format": FORMAT, "recipe": crop_set.recipe, "crops": facts}
    (folder / INDEX).write_text(json.dumps(index), encoding="utf-8")


def load_crop_folder(folder: Path, recipe: str) -> CropSet:
    """Each picture has the class of the folder that it now lies in."""
    facts = _read_index(folder / INDEX, recipe)
    places: dict[str, Path] = {}
    for path in files_under(folder, {".png"}):
        if places.setdefault(path.name, path) != path:
            raise InputError(path, f"is also in {places[path.name].parent}; keep one of the two")
        if path.name not in facts:
            raise InputError(path, f"is not listed in {INDEX}; a crop may be moved, but keeps its name")
    paths = [places[name] for name in facts if name in places]
    if not paths:
        raise InputError(folder, "holds no crops")
    folders = [_folders_of(path, folder) for path in paths]
    recordings, videos, frames, fits = map(np.array, zip(*(facts[path.name] for path in paths), strict=True))
    return CropSet(
        recipe,
        np.stack([_read_crop(path, recipe) for path in with_progress(paths, "Reading", len(paths))]),
        np.array([names[-1] for names in folders]),
        fits,
        recordings,
        videos,
        frames,
        tuple(sorted({names[-1] for names in folders if names[0] == DRONE} - {DRONE})),
    )


def _read_index(path: Path, recipe: str) -> dict[str, tuple[Any, ...]]:
    index = load_json(path)
    try:
        if index["format"] > FORMAT:
            raise InputError(path, f"has format {index['format']}, which needs a newer motiondet")
        require_recipe(path.parent, index["recipe"], recipe)
        return {
            name: (str(recording), str(video), int(frame), np.array(fit or NO_FIT, np.float32).reshape(4))
            for name, (recording, video, frame, fit) in index["crops"].items()
        }
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError) as error:
        raise InputError(path, "not an index from `motiondet crops`, or a damaged one") from error


def _folders_of(path: Path, top: Path) -> list[str]:
    if path.parent == top:
        raise InputError(path, "is in no class's folder")
    try:
        return [class_name(part) for part in path.parent.relative_to(top).parts]
    except ValueError as error:
        raise InputError(path.parent, str(error)) from error


def _read_crop(path: Path, recipe: str) -> np.ndarray:
    in_color = recipe == RGB_RECIPE
    shape = (CROP_PX, CROP_PX, 3) if in_color else (CROP_PX, 3 * CROP_PX)
    mode = cv2.IMREAD_COLOR if in_color else cv2.IMREAD_GRAYSCALE
    plausible = 0 < path.stat().st_size < MAX_PICTURE_BYTES
    picture = cv2.imdecode(np.fromfile(path, np.uint8), mode) if plausible else None
    if picture is None or picture.shape != shape:
        raise InputError(path, f"is damaged, or no longer {shape[1]}x{shape[0]} pixels")
    return picture.transpose(2, 0, 1)[::-1] if in_color else np.stack(np.hsplit(picture, 3))
