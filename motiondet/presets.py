"""Whole sets of settings: the default, and the paper's method."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from motiondet.classify.crops import MOTION_RECIPE, RGB_RECIPE
from motiondet.classify.verdicts import VerdictSettings
from motiondet.errors import UsageError
from motiondet.motion.front_end import MotionSettings
from motiondet.motion.paper import PaperMotionSettings
from motiondet.tracks.linking import TrackSettings


@dataclass(frozen=True)
class Preset:
    name: str
    recipe: str  # the crops that its front end cuts, and so the models that fit it
    motion: MotionSettings | PaperMotionSettings
    tracks: TrackSettings
    verdicts: VerdictSettings


DEFAULT = Preset("default", MOTION_RECIPE, MotionSettings(), TrackSettings(), VerdictSettings())

# The paper judges every region on its own, so here tracks only number the boxes.
PAPER = Preset(
    "paper",
    RGB_RECIPE,
    PaperMotionSettings(),
    TrackSettings(),
    VerdictSettings(
        min_hits=1,
        min_still_hits=1,
        look_every_frames=1,
        settled_look_every_frames=1,
        dull_look_every_frames=1,
        max_looks_per_frame=PaperMotionSettings.max_regions,
        memory_looks=1,
        doubt_looks=0,
        verdict_delay_frames=0,
        lasting_frames=0,
        delay_frames=0,
    ),
)

PRESETS = {preset.name: preset for preset in (DEFAULT, PAPER)}

# What users may change for a camera: where it lies in the default preset, and its least and greatest value.
TUNABLE = {
    "min_contrast_levels": (("motion", "background"), 2, 100),
    "min_area_px": (("motion",), 1, 1_000_000),
    "join_px": (("motion",), 0, 30),
    "max_regions": (("motion",), 1, 2000),
    "max_held": (("tracks",), 0, 500),
    "max_looks_per_frame": (("verdicts",), 1, 2000),
}


def tuned(preset: Preset, values: dict[str, float]) -> Preset:
    for key, value in values.items():
        if key not in TUNABLE:
            raise UsageError(f"there is no setting {key!r}")
        if preset.recipe != MOTION_RECIPE:
            raise UsageError(f"the preset {preset.name} keeps its published values, so it takes no {key}")
        place, least, most = TUNABLE[key]
        if not least <= value <= most or value != int(value):
            raise UsageError(f"{key} is a whole number from {least} to {most:,}, not {value}")
        preset = _with(preset, (*place, key), int(value))
    return preset


def _with(settings: Any, path: tuple[str, ...], value: int) -> Any:
    inner = _with(getattr(settings, path[0]), path[1:], value) if path[1:] else value
    return replace(settings, **{path[0]: inner})


def preset_named(name: str) -> Preset:
    if name not in PRESETS:
        raise UsageError(f"the preset is {' or '.join(PRESETS)}, not {name!r}")
    return PRESETS[name]


def require_fit(model: Path, recipe: str, preset: Preset) -> None:
    if recipe != preset.recipe:
        fitting = [other.name for other in PRESETS.values() if other.recipe == recipe]
        raise UsageError(f"{model} is a model for --preset {' or '.join(fitting)}, not {preset.name}")
