"""One camera's settings, from a TOML file."""

from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from motiondet.errors import UsageError
from motiondet.ignore import Ignored
from motiondet.presets import TUNABLE
from motiondet.toml_files import read_toml

NUMBER = (int, float)
KINDS: dict[str, tuple[type, ...]] = {
    "videos": (str, list),
    "model": (str,),
    "preset": (str,),
    "device": (str,),
    "min_score": NUMBER,
    "subtractor": (str,),
    "yolo_size": (int, str),
    "ignore": (str, list),
    "fps": NUMBER,
    **dict.fromkeys(TUNABLE, NUMBER),
}
FRAME_RATES = (0.001, 10_000)


@dataclass(frozen=True)
class CameraSettings:
    options: dict[str, Any] = field(default_factory=dict)  # for `load_detector`, as plain JSON values
    frame_rate: float | None = None  # of folders of frames
    videos: tuple[str, ...] = ("*",)

    def fits(self, video: Path) -> bool:
        """Whether a pattern fits the end of its path, or of a folder's that it is in."""
        path = video.absolute().as_posix().lower()
        patterns = (pattern.lower().replace("\\", "/").strip("/") for pattern in self.videos)
        return any(fnmatch(f"{path}/", f"*/{pattern}/*") for pattern in patterns)


def camera_settings(path: Path | None, **overrides: Any) -> CameraSettings:
    """The file's settings, if there is one, and over them each of `overrides` that is not None."""
    options = _read(path) if path else {}
    options |= {key: value for key, value in overrides.items() if value is not None}
    if "model" in options:
        options["model"] = str(options["model"])
    if "ignore" in options:
        options["ignore"] = Ignored(options["ignore"]).polygons
    videos, frame_rate = options.pop("videos", "*"), options.pop("fps", None)
    if frame_rate is not None and not FRAME_RATES[0] <= frame_rate <= FRAME_RATES[1]:
        raise UsageError(f"fps is from {FRAME_RATES[0]} to {FRAME_RATES[1]:,}, not {frame_rate}")
    return CameraSettings(
        options, frame_rate, (videos,) if isinstance(videos, str) else tuple(map(str, videos))
    )


def settings_from(paths: list[Path] | None, **overrides: Any) -> list[CameraSettings]:
    """Of each file, or without any, one for every camera."""
    return [camera_settings(path, **overrides) for path in paths or []] or [
        camera_settings(None, **overrides)
    ]


def _read(path: Path) -> dict[str, Any]:
    options = read_toml(path, KINDS)
    for key in ("model", "ignore"):
        if isinstance(options.get(key), str):
            options[key] = path.parent / Path(options[key]).expanduser()
    return options
