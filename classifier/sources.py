"""From the paths that users give to one crop set."""

from pathlib import Path

from classifier.crop_set import CROP_SET_SUFFIX, CropSet, joined, load_crop_set
from motiondet.errors import InputError
from motiondet.files import files_under, require_file
from motiondet.labels.files import FORMAT_NAMES, READERS, read_truth, video_name
from motiondet.presets import Preset
from motiondet.terminal import counted, log, with_progress
from motiondet.video.finding import VIDEO_SUFFIXES, videos_under


def gather_crops(paths: list[Path], preset: Preset, every_frames: int, truth_offset: int) -> CropSet:
    """Load the crop sets among `paths`, and mine the labelled videos."""
    saved = [path for path in paths if path.suffix.lower() == CROP_SET_SUFFIX]
    parts = [load_crop_set(path, preset.recipe) for path in saved]
    if pairs := labelled_videos([path for path in paths if path not in saved]):
        from classifier.mining import mine_video  # training from crop sets needs no decoder

        truths = {video: read_truth(labels).shifted(truth_offset) for video, labels in pairs.items()}
        for video in with_progress(truths, "Cutting crops", len(truths)):
            parts.append(mine_video(video, truths[video], preset, every_frames))
    return joined(parts)


def labelled_videos(paths: list[Path]) -> dict[Path, Path]:
    """Each video's label file: beside it, or else anywhere among `paths`."""
    videos, given_labels = [], []
    for path in paths:
        if path.is_dir():
            videos += videos_under(path)
            given_labels += files_under(path, READERS)
        else:
            require_file(path)
            (given_labels if path.suffix.lower() in READERS else videos).append(path)
    beside = [file for folder in {video.parent for video in videos} for file in folder.iterdir()]
    candidates: dict[str, set[Path]] = {}
    for file in given_labels + [file for file in beside if file.suffix.lower() in READERS]:
        candidates.setdefault(video_name(file), set()).add(file.parent.resolve() / file.name)
    pairs, unlabelled = {}, []
    for video in {video.resolve(): video for video in videos}.values():
        named = candidates.get(video_name(video), set())
        own = {file for file in named if file.parent == video.parent.resolve()}
        # Labels that lie beside another video of this name are that video's.
        found = own or {file for file in named if not _has_video_beside(file)}
        if len(found) > 1:
            raise InputError(video, f"has several label files: {', '.join(sorted(map(str, found)))}")
        if found:
            pairs[video] = found.pop()
        else:
            unlabelled.append(video)
    if paths and not pairs:
        cause = f"no labels of the same name were found; they are {FORMAT_NAMES}"
        raise InputError(*((unlabelled[0], cause) if unlabelled else (paths[0], "no video was found")))
    if unlabelled:
        log(f"warning: left out {counted(len(unlabelled), 'video')} with no labels, such as {unlabelled[0]}")
    return pairs


def _has_video_beside(labels: Path) -> bool:
    name = video_name(labels)
    return any(
        file.suffix.lower() in VIDEO_SUFFIXES and video_name(file) == name for file in labels.parent.iterdir()
    )
