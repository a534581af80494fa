"""Snapshots and clips on disk, under a quota."""

import sqlite3
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Semaphore

from motiondet.errors import InputError
from motiondet.files import replacing
from motiondet.terminal import log

LEDGER = ".motiondet-media"
MOST_WAITING = 32  # files that a slow disk may be behind by


class MediaStore:
    """Writes in a thread. It removes only files that its ledger lists, and that have not changed since."""

    def __init__(self, folder: Path, quota_bytes: int) -> None:
        self.folder, self._quota_bytes = folder, quota_bytes
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(folder / LEDGER)) as ledger, ledger:
                ledger.execute("CREATE TABLE IF NOT EXISTS media (name TEXT, bytes INT, changed_ns INT)")
                self._make_room(ledger, 0)
        except sqlite3.Error as error:
            raise InputError(folder / LEDGER, str(error)) from error
        self._writer, self._places = ThreadPoolExecutor(1, "media"), Semaphore(MOST_WAITING)

    def save(self, name: str, content: Callable[[], bytes]) -> Future[None] | None:
        """`name` is a path inside the folder. A failure is logged, and stops nothing."""
        if self._places.acquire(blocking=False):
            return self._writer.submit(self._save, name, content)
        log(f"warning: {name} is not saved: the disk is too slow")
        return None

    def close(self) -> None:
        self._writer.shutdown()

    def _save(self, name: str, content: Callable[[], bytes]) -> None:
        path = self.folder / name
        try:
            data = content()
            if len(data) > self._quota_bytes or path.exists():
                raise OSError("a file has that name" if path.exists() else "it alone is over the quota")
            with closing(sqlite3.connect(self.folder / LEDGER)) as ledger, ledger:
                self._make_room(ledger, len(data))
                with replacing(path) as scratch:
                    scratch.write_bytes(data)
                ledger.execute("INSERT INTO media VALUES (?, ?, ?)", (name, *_stamp(path)))
        except (OSError, sqlite3.Error) as error:
            log(f"warning: {name} is not saved: {error}")
        finally:
            self._places.release()

    def _make_room(self, ledger: sqlite3.Connection, needed_bytes: int) -> None:
        (used,) = ledger.execute("SELECT total(bytes) FROM media").fetchone()
        while used + needed_bytes > self._quota_bytes:
            row, name, *stamp = ledger.execute("SELECT rowid, * FROM media ORDER BY rowid LIMIT 1").fetchone()
            path = self.folder / name
            if path.is_file() and _stamp(path) == stamp:
                path.unlink()
            ledger.execute("DELETE FROM media WHERE rowid = ?", (row,))
            used -= stamp[0]


def _stamp(path: Path) -> list[int]:
    status = path.lstat()
    return [status.st_size, status.st_mtime_ns]
