"""From the paths that users give to a list of videos."""

from pathlib import Path

from motiondet.files import files_under

VIDEO_SUFFIXES = {
    *(".3gp", ".asf", ".avi", ".dav", ".flv", ".h264", ".h265", ".hevc", ".m2ts", ".m4v", ".mjpeg", ".mjpg"),
    *(".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".webm", ".wmv", ".y4m"),
}
ANNOTATED_SUFFIX = ".annotated.mp4"


def videos_under(folder: Path) -> list[Path]:
    """The videos at any depth, less those that `--annotate` made."""
    return [path for path in files_under(folder, VIDEO_SUFFIXES) if not path.name.endswith(ANNOTATED_SUFFIX)]


def videos_beside(file: Path) -> list[Path]:
    return sorted(path for path in file.parent.iterdir() if path.suffix.lower() in VIDEO_SUFFIXES)
