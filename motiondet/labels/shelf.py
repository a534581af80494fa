"""The videos that are at hand for a set of labels, by name."""

from collections.abc import Iterable
from pathlib import Path

from motiondet.errors import InputError
from motiondet.files import files_under
from motiondet.results.summary import read_record
from motiondet.video.finding import videos_beside, videos_under


class VideoShelf:
    """Videos are looked for in `places`, then by the `labels`. The first to have a name keeps it."""

    def __init__(
        self, places: Iterable[Path], frame_size: tuple[int, int] | None = None, *, labels: Path | None = None
    ) -> None:
        self._frame_size = frame_size
        self._paths: dict[str, Path] = {}
        self._ambiguous: dict[str, Path] = {}
        self._sizes: dict[str, tuple[int, int]] = {}
        beside = videos_beside(labels) if labels and labels.is_file() else [labels] if labels else []
        for place in (*places, *beside):
            if not place.exists():
                raise InputError(place, "no such file or folder")
            here: dict[str, Path] = {}
            for video in videos_under(place) if place.is_dir() else [place]:
                if here.setdefault(video.stem, video) != video and video.stem not in self._paths:
                    self._ambiguous[video.stem] = video
            self._paths.update((name, video) for name, video in here.items() if name not in self._paths)

    def add_sources_of_results(self, results: Path) -> None:
        """Take the videos that `motiondet detect` recorded."""
        for path in files_under(results, {".json"}) if results.is_dir() else [results.with_suffix(".json")]:
            if (record := read_record(path)).get("width"):
                self._sizes.setdefault(path.stem, (record["width"], record["height"]))
                if Path(record["source"]).is_file():
                    self._paths.setdefault(path.stem, Path(record["source"]))

    def path_of(self, name: str) -> Path | None:
        if name in self._ambiguous:
            raise InputError(
                self._ambiguous[name], f"has the name of {self._paths[name]}; choose with --videos"
            )
        return self._paths.get(name)

    def size_of(self, name: str) -> tuple[int, int] | None:
        """The upright width and height."""
        known = self._frame_size or self._sizes.get(name)
        return known or (_size_and_rate(path)[0] if (path := self.path_of(name)) else None)

    def length_of(self, name: str) -> int:
        """Frames, counted by decoding, since headers are often wrong."""
        from motiondet.video.reader import VideoReader

        with VideoReader(self._paths[name]) as reader:
            return sum(1 for _ in reader.pictures())

    def frame_rate_of(self, name: str) -> float | None:
        try:
            return _size_and_rate(path)[1] if (path := self.path_of(name)) else None
        except InputError:  # labels can be scored without their video
            return None


def _size_and_rate(path: Path) -> tuple[tuple[int, int], float]:
    from motiondet.video.reader import VideoReader

    with VideoReader(path) as reader:
        height, width = next(reader.frames_on_demand()).luma.shape
        return (width, height), reader.frame_rate
