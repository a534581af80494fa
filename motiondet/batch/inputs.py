"""From files, folders and globs to videos and folders of frames."""

import glob
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from motiondet.errors import InputError
from motiondet.labels.names import GENERIC_NAMES
from motiondet.video.finding import CLIPS_SUFFIX, is_source_video
from motiondet.video.frame_folder import is_numbered_picture

STAMPED_BYTES = 65_536


def find_inputs(paths: Iterable[Path]) -> Iterator[Path | InputError]:
    """Each video once, and an error for each path that gives none or cannot be searched."""
    seen: set[str] = set()
    for path in paths:
        found = list(_expand(path))
        if not found:
            cause = "the folder holds no videos or numbered pictures" if path.is_dir() else "no video fits it"
            yield InputError(path, cause)
        for video in found:
            if isinstance(video, InputError):
                yield video
            elif (real := os.path.realpath(video)) not in seen:
                seen.add(real)
                yield video


def _expand(path: Path) -> Iterator[Path | InputError]:
    if os.path.isdir(path):  # noqa: PTH112  # Path.is_dir raises where a parent is forbidden
        yield from _under(path, set())
    elif os.path.lexists(path) or glob.escape(str(path)) == str(path):
        yield path
    else:
        for match in map(Path, sorted(glob.iglob(str(path), recursive=True))):  # noqa: PTH207
            yield from _under(match, set()) if match.is_dir() else [match] * is_source_video(match)


def _under(folder: Path, above: set[Path]) -> Iterator[Path | InputError]:
    """Pictures beside videos are taken for thumbnails. Links are followed, but not in circles."""
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
        folders = [entry for entry in entries if entry.is_dir()]
    except OSError as error:
        yield InputError(folder, str(error.strerror))
        return
    videos = sorted(set(filter(is_source_video, entries)) - set(folders))
    yield from videos
    if not videos and sum(map(is_numbered_picture, entries)) > 1 and folder.suffix != CLIPS_SUFFIX:
        yield folder
    above = above | {folder.resolve()}
    for inner in folders:
        if inner.resolve() not in above:
            yield from _under(inner, above)


def own_name(video: Path) -> str:
    """A file's stem. For frames, the folder's name, or in `X/img1`, X."""
    if not os.path.isdir(video):  # noqa: PTH112
        return video.stem
    folders = reversed(video.resolve().parts[1:])
    return next((name for name in folders if name.lower() not in GENERIC_NAMES), "frames")


def stamp_of(video: Path) -> str:
    """It changes when the input does. Hashing all of a video would take a share of the time to detect."""
    digest = hashlib.sha256()
    try:
        files = sorted(filter(is_numbered_picture, video.iterdir())) if video.is_dir() else [video]
        for file in files:
            status = file.stat()
            digest.update(f"{file.name!r} {status.st_size} {status.st_mtime_ns}".encode())
        if video.is_file():
            with video.open("rb") as content:
                digest.update(content.read(STAMPED_BYTES))
    except OSError:
        return ""
    return digest.hexdigest()
