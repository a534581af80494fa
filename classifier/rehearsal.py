"""Crops of many airframes and scenes, on which a model that is fine-tuned must keep its old answers."""

from pathlib import Path
from tempfile import TemporaryDirectory

from classifier.crop_set import CropSet
from classifier.sources import Mining, gather
from data_tools.simulate.casting import Wishes
from data_tools.simulate.recording import record_clips
from motiondet.presets import Preset

WISHES = Wishes(frames=24, size=(640, 512), drones=7, others=8, span_range_px=(8, 400))
SEED, EVERY_FRAMES = 1000, 4
CROPS_PER_CLIP = 65
MIN_CLIPS, MAX_CLIPS = 40, 300


def rehearsal_crops(preset: Preset, new_crops: int) -> CropSet:
    """About as many as the new ones, rendered now, since a model file holds no crops."""
    clips = min(max(new_crops // CROPS_PER_CLIP, MIN_CLIPS), MAX_CLIPS)
    with TemporaryDirectory() as folder:
        record_clips(WISHES, SEED, clips, Path(folder))
        return gather([Path(folder)], [], Mining(preset, EVERY_FRAMES)).crop_set
