"""The output folder: whose each name is, and results that appear whole or not at all."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import Any

from filelock import FileLock, Timeout

from motiondet.batch.inputs import own_name
from motiondet.results.layout import Layout
from motiondet.results.summary import read_record
from motiondet.terminal import log

WORK_FOLDER = ".motiondet"
MAX_NAME_BYTES = 200  # leaves room for suffixes in a file name of 255

Record = dict[str, Any]


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class OutputFolder:
    """Results are written in a draft folder. Its renaming commits them, and they are then moved into place.

    A run that was stopped leaves drafts, which the next one drops, and commits, which it finishes.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._drafts, self._commits = path / WORK_FOLDER / "drafts", path / WORK_FOLDER / "commits"
        self.records: dict[str, Record] = {}  # by name
        self._names_of_source: dict[str, list[str]] = {}
        self._reserved: set[str] = set()

    @contextmanager
    def opened(self) -> Iterator[None]:
        self._commits.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / WORK_FOLDER / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log(f"waiting for another run that writes to {self.path}")
            lock.acquire()
        try:
            shutil.rmtree(self._drafts, ignore_errors=True)
            for commit in list(self._commits.iterdir()):
                self._move_into_place(commit)
            for file in sorted(self.path.glob("*.json")):
                if record := read_record(file):
                    self.records[file.stem] = record
                    self._names_of_source.setdefault(record["source"], []).append(file.stem)
            yield
        finally:
            shutil.rmtree(self._drafts, ignore_errors=True)
            lock.release()

    def finished_name(self, video: Path, job: str) -> str | None:
        """The name under which this very job's files all lie, if they do."""
        for name in self._names_of_source.get(os.path.realpath(video), []):
            files = self._listed_files(name, self.records[name])
            if self.records[name].get("job") == job and all((self.path / file).exists() for file in files):
                return name
        return None

    def reserve_name(self, video: Path) -> str:
        """That of its earlier results or else its own, unless that would replace anything but those."""
        own, earlier = own_name(video), self._names_of_source.get(os.path.realpath(video), [])
        plain, with_folder = (_fitting(name) for name in (own, f"{video.absolute().parent.name}_{own}"))
        names = chain(earlier, [plain, with_folder], (f"{with_folder}_{number}" for number in count(2)))
        name = next(name for name in names if self._is_free(name, is_own=name in earlier))
        self._reserved.add(name.casefold())  # some file systems ignore case
        return name

    def _is_free(self, name: str, *, is_own: bool) -> bool:
        if name.casefold() in self._reserved:
            return False
        layout, ours = Layout(name), self._listed_files(name, self.records[name]) if is_own else {}
        if os.path.lexists(self.path / layout.record) and not is_own:
            return False
        files = [self.path / file for file in (layout.table, layout.candidates, layout.annotated)]
        clips = self.path / layout.clips
        files += clips.glob("[!.]*") if clips.is_dir() else [clips]
        return all(
            file.is_file() and ours.get(file.relative_to(self.path).as_posix(), "") == digest_of(file)
            for file in files
            if os.path.lexists(file)
        )

    @staticmethod
    def _listed_files(name: str, record: Record) -> dict[str, str]:
        """The digests of the files that were written with a record. It cannot claim any but its name's."""
        layout, files = Layout(name), record.get("files")
        return {
            file: digest
            for file, digest in (files if isinstance(files, dict) else {}).items()
            if file in (layout.table, layout.candidates, layout.annotated)
            or (str(PurePosixPath(file).parent) == layout.clips and Path(file).suffix in (".mp4", ".jpg"))
        }

    def draft_of(self, name: str) -> Path:
        return self._drafts / name

    def publish(self, name: str) -> None:
        for file in self.draft_of(name).rglob("*"):
            if file.is_file():
                with file.open("rb+") as content:
                    os.fsync(content.fileno())  # or a power cut could leave a whole name on half a file
        self._move_into_place(self.draft_of(name).rename(self._commits / name))
        self.records[name] = read_record(self.path / Layout(name).record)

    def _move_into_place(self, commit: Path) -> None:
        """The old record goes first and the new one comes last, so that one never speaks for other files."""
        record = Layout(commit.name).record
        if (commit / record).exists():
            for old in self._listed_files(commit.name, read_record(self.path / record)):
                (self.path / old).unlink(missing_ok=True)
            (self.path / record).unlink(missing_ok=True)
            files = [file for file in commit.rglob("*") if file.is_file() and file != commit / record]
            for file in (*files, commit / record):
                target = self.path / file.relative_to(commit)
                target.parent.mkdir(exist_ok=True)
                file.replace(target)
        shutil.rmtree(commit)


def _fitting(name: str) -> str:
    """Short enough for a file system, and not hidden."""
    return os.fsencode(name).lstrip(b".")[:MAX_NAME_BYTES].decode(errors="ignore") or "video"
