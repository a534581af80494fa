"""Which reader a label file needs, and which video it belongs to."""

from collections.abc import Callable
from pathlib import Path

from motiondet.errors import InputError
from motiondet.labels.drone_vs_bird import read_drone_vs_bird
from motiondet.labels.matlab import read_matlab
from motiondet.labels.truth import Truth
from motiondet.video.finding import VIDEO_SUFFIXES

READERS: dict[str, Callable[[Path], Truth]] = {".mat": read_matlab, ".txt": read_drone_vs_bird}
FORMAT_NAMES = "MATLAB groundTruth (.mat) or Drone-vs-Bird text (.txt)"


def read_truth(path: Path) -> Truth:
    if path.suffix.lower() not in READERS:
        raise InputError(path, f"labels are {FORMAT_NAMES}")
    return READERS[path.suffix.lower()](path)


def video_name(path: Path) -> str:
    """X, for any of `X.mp4`, `X.txt`, `X_LABELS.mat` and `X.avi.csv`. X may contain dots."""
    name = Path(path.stem)
    if name.suffix.lower() in VIDEO_SUFFIXES:
        return name.stem
    return name.name[: -len("_labels")] if name.name.lower().endswith("_labels") else name.name


def by_video_name(paths: list[Path]) -> dict[str, Path]:
    """Raise InputError where two files claim one video."""
    named: dict[str, Path] = {}
    for path in paths:
        if (other := named.setdefault(video_name(path), path)) != path:
            raise InputError(path, f"is for the same video name as {other}, so they cannot be told apart")
    return named
