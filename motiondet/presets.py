"""Whole sets of settings: the default, and the paper's method."""

from dataclasses import dataclass
from pathlib import Path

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
        look_every_frames=1,
        dull_look_every_frames=1,
        max_looks_per_frame=PaperMotionSettings.max_regions,
        memory_looks=1,
        doubt_looks=0,
        verdict_delay_frames=0,
        delay_frames=0,
    ),
)

PRESETS = {preset.name: preset for preset in (DEFAULT, PAPER)}


def preset_named(name: str) -> Preset:
    if name not in PRESETS:
        raise UsageError(f"the preset is {' or '.join(PRESETS)}, not {name!r}")
    return PRESETS[name]


def require_fit(model: Path, recipe: str, preset: Preset) -> None:
    if recipe != preset.recipe:
        fitting = [other.name for other in PRESETS.values() if other.recipe == recipe]
        raise UsageError(f"{model} is a model for --preset {' or '.join(fitting)}, not {preset.name}")
