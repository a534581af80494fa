"""From the paths that users give to a list of videos."""

from pathlib import Path

from motiondet.files import files_under

VIDEO_SUFFIXES = {
    *(".3gp", ".asf", ".avi", ".dav", ".flv", ".h264", ".h265", ".hevc", ".m2ts", ".m4v", ".mjpeg", ".mjpg"),
    *(".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".webm", ".wmv", ".y4m"),
}
ANNOTATED_SUFFIX, CLIPS_SUFFIX = ".annotated.mp4", ".clips"


def is_source_video(path: Path) -> bool:
    """Whether it is named like a video, but not like one that `detect` wrote."""
    ours = path.name.endswith(ANNOTATED_SUFFIX) or (
        path.parent.suffix == CLIPS_SUFFIX and path.stem.isdecimal()
    )
    return path.suffix.lower() in VIDEO_SUFFIXES and not ours


def videos_under(folder: Path) -> list[Path]:
    """The videos at any depth."""
    return list(filter(is_source_video, files_under(folder, VIDEO_SUFFIXES)))


def videos_beside(file: Path) -> list[Path]:
    return sorted(path for path in file.parent.iterdir() if path.suffix.lower() in VIDEO_SUFFIXES)
