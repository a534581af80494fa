"""From the paths that users give to one crop set."""

from pathlib import Path

from classifier.crop_set import CROP_SET_SUFFIX, CropSet, joined, load_crop_set
from motiondet.presets import Preset
from motiondet.terminal import with_progress


def gather_crops(
    paths: list[Path], preset: Preset, every_frames: int, truth_offset: int, drone_classes: tuple[str, ...]
) -> CropSet:
    """Load the crop sets among `paths`, and mine the labelled videos."""
    saved = [path for path in paths if path.suffix.lower() == CROP_SET_SUFFIX]
    parts = [load_crop_set(path, preset.recipe) for path in saved]
    if others := [path for path in paths if path not in saved]:
        from classifier.mining import mine_video  # training from crop sets needs no decoder
        from data_tools.labelled_videos import labelled_videos

        truths = labelled_videos(others, truth_offset, drone_classes)
        for video in with_progress(truths, "Cutting crops", len(truths)):
            parts.append(mine_video(video, truths[video], preset, every_frames))
    return joined(parts)
