"""Training data as users give it: videos, label files and folders of both, paired by name."""

from pathlib import Path

from motiondet.errors import InputError
from motiondet.files import require_file
from motiondet.labels.shelf import VideoShelf
from motiondet.labels.sources import (
    FORMAT_NAMES,
    LABEL_SUFFIXES,
    Reading,
    Source,
    by_name,
    find_sources,
    read_one,
    sources_among,
    unknown_classes,
)
from motiondet.labels.video_labels import Labels
from motiondet.terminal import counted, some, warn
from motiondet.video.finding import videos_beside, videos_under


def _is_label_file(path: Path) -> bool:
    return path.suffix.lower() in LABEL_SUFFIXES and not path.is_dir()


def videos_among(paths: list[Path]) -> list[Path]:
    videos = []
    for path in paths:
        if path.is_dir():
            videos += videos_under(path)
        elif not _is_label_file(path):
            require_file(path)
            videos.append(path)
    if not videos:
        raise InputError(paths[0], "no video was found")
    return list({video.resolve(): video for video in videos}.values())


def labelled_videos(
    paths: list[Path],
    offset: int,
    drone_classes: tuple[str, ...],
    *,
    required: bool = True,
    keep_names: bool = False,
) -> dict[Path, Labels]:
    """Each video's labels: beside it, or else anywhere among `paths`.

    A detector's output counts only where its file is named, so that nothing learns its own mistakes.
    `drone_classes` are renamed "drone", unless `keep_names`.
    """
    videos = videos_among(paths)
    named_files = [path for path in paths if _is_label_file(path)]
    loose_videos = [path for path in paths if path not in named_files and not path.is_dir()]
    reading = Reading(VideoShelf(videos).size_of, drone_classes=() if keep_names else drone_classes)
    sources = [source for path in paths if path not in loose_videos for source in find_sources(path, reading)]
    for folder in {video.parent for video in loose_videos}:
        sources += sources_among(
            (file for file in folder.iterdir() if file.suffix.lower() in LABEL_SUFFIXES), reading
        )
    rivals = by_name({(source.name, source.path.resolve()): source for source in sources}.values())
    pairs, named = {}, {path.resolve() for path in named_files}
    for video in videos:
        if own := _labels_for(video, rivals.get(video.stem, []), named):
            source, labels = read_one(own, scored=False)
            if not labels.scored or source.path.resolve() in named:
                pairs[video] = labels.shifted(offset)
    unlabelled = [str(video) for video in videos if video not in pairs and required]
    if unlabelled and not pairs:
        raise InputError(unlabelled[0], f"no labels of the same name were found; they are {FORMAT_NAMES}")
    notes = unknown_classes(paths[0], pairs.values(), drone_classes)
    notes += [f"{video}: {note}" for video, labels in pairs.items() for note in labels.notes]
    notes += [f"left out {counted(len(unlabelled), 'video')} with no labels ({some(unlabelled)})"] * bool(
        unlabelled
    )
    warn(notes)
    return pairs


def _labels_for(video: Path, rivals: list[Source], named: set[Path]) -> list[Source]:
    """Labels that lie beside another video of this name are that video's."""
    beside = [source for source in rivals if source.path.parent.resolve() == video.parent.resolve()]
    free = [
        s
        for s in rivals
        if s not in beside and video.stem not in {other.stem for other in videos_beside(s.path)}
    ]
    return [source for source in beside + free if source.path.resolve() in named] or beside or free
