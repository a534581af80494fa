"""The container of models and crop sets: a NumPy .npz with a JSON header, and never a pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from motiondet.errors import InputError
from motiondet.files import replacing, require_file

HEADER = "header"


class ArchiveKind(NamedTuple):
    name: str
    version: int
    max_megabytes: int  # unpacked


def write_archive(
    path: Path, kind: ArchiveKind, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    text = json.dumps({"kind": kind.name, "format": kind.version, **header})
    members: dict[str, Any] = {HEADER: np.frombuffer(text.encode(), np.uint8), **arrays}
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, **members)


@contextmanager
def open_archive(path: Path, kind: ArchiveKind) -> Iterator[tuple[dict[str, Any], Mapping[str, np.ndarray]]]:
    """Yield the header and the arrays. Anything missing or malformed inside the block is an InputError."""
    require_file(path, max_megabytes=kind.max_megabytes)
    try:
        with zipfile.ZipFile(path) as members:
            if sum(member.file_size for member in members.infolist()) > kind.max_megabytes * 1e6:
                raise InputError(path, f"it unpacks to over the limit of {kind.max_megabytes} MB")
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            header = json.loads(arrays[HEADER].tobytes())
            if header["kind"] != kind.name:
                raise InputError(path, f"is a {header['kind']}, not a {kind.name}")
            if header["format"] > kind.version:
                raise InputError(path, f"has format {header['format']}, which needs a newer motiondet")
            yield header, arrays
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(path, f"not a motiondet {kind.name}, or a damaged one") from error


def require_replaceable(path: Path, kind: ArchiveKind) -> None:
    """Raise InputError if writing to `path` would destroy anything but an archive of this kind."""
    if path.exists():
        try:
            with open_archive(path, kind):
                pass
        except InputError as error:
            raise InputError(path, f"exists and is not a {kind.name}, so it will not be replaced") from error
