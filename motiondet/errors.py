"""The errors that users can put right. The command line prints them as one line."""

from pathlib import Path


class MotiondetError(Exception):
    """Base of every error that motiondet raises on purpose."""


class UsageError(MotiondetError, ValueError):
    """The call is wrong, whatever the files hold."""


class InputError(MotiondetError):
    """A file cannot be used."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"
