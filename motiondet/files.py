"""Checks and safe writes that every file format shares."""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from motiondet.errors import InputError, UsageError

MARKED_BYTES = 4096


def require_file(path: Path, *, max_megabytes: int | None = None) -> None:
    """Raise InputError unless `path` is a file with something in it, within the size limit."""
    if not path.exists():
        raise InputError(path, "no such file")
    if not path.is_file():
        raise InputError(path, "is a folder, not a file" if path.is_dir() else "is not a regular file")
    size = path.stat().st_size
    if size == 0:
        raise InputError(path, "the file is empty")
    if max_megabytes is not None and size > max_megabytes * 1e6:
        raise InputError(path, f"the file has {size / 1e6:.0f} MB, over the limit of {max_megabytes} MB")


def files_under(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files with these suffixes at any depth, sorted, less the hidden ones."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Like `replacing`, for a folder that must be new or empty."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(path, "exists and is not an empty folder, so nothing will be written there")
    path.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=path) as scratch:
        yield Path(scratch)
        for entry in Path(scratch).iterdir():
            entry.rename(path / entry.name)


def write_json(path: Path, record: dict[str, Any]) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(record, indent=2, default=repr) + "\n", encoding="utf-8")


def has_mark(path: Path, mark: str) -> bool:
    with path.open("rb") as file:
        return mark.encode() in file.read(MARKED_BYTES)


def require_replaceable_text(path: Path | None, suffix: str, mark: str) -> None:
    """Keep a slip of the hand from writing over anything but an earlier output, which holds `mark`."""
    if path is None:
        return
    if path.suffix.lower() != suffix:
        raise UsageError(f"the name {path} must end in {suffix}")
    if path.exists() and not has_mark(path, mark) and path.stat().st_size:
        raise InputError(
            path, "exists and is not an earlier output of this command, so it will not be replaced"
        )
