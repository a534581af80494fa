"""The reader for a path, be it a file or a folder of frames."""

from pathlib import Path

from motiondet.video.frame_folder import FrameFolderReader
from motiondet.video.reader import VideoReader

Reader = VideoReader | FrameFolderReader


def open_video(path: Path, frame_rate: float | None = None, *, one_thread: bool = False) -> Reader:
    """`frame_rate` is for a folder, whose pictures have no times."""
    return FrameFolderReader(path, frame_rate) if path.is_dir() else VideoReader(path, one_thread=one_thread)
