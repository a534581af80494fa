"""One camera's settings, from a TOML file."""

import tomllib
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from motiondet.errors import InputError, UsageError
from motiondet.ignore import Ignored
from motiondet.presets import TUNABLE
from motiondet.text_tables import read_text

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
KIND_NAMES = {str: "text in quotes", list: "a list", int: "a number", float: "a number"}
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


def _read(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(path, f"not TOML: {error}") from error
    options: dict[str, Any] = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in KINDS:
            near = get_close_matches(key, KINDS, 1)
            hint = f"did you mean {near[0]}?" if near else f"the keys are {', '.join(KINDS)}"
            raise InputError(path, f"unknown key {written!r}; {hint}")
        if key in options:
            raise InputError(path, f"{key} is given twice")
        if type(value) not in KINDS[key]:
            kinds = " or ".join(dict.fromkeys(KIND_NAMES[kind] for kind in KINDS[key]))
            raise InputError(path, f"{written} is {kinds}, not {value!r}")
        is_path = key in ("model", "ignore") and isinstance(value, str)
        options[key] = path.parent / Path(value).expanduser() if is_path else value
    return options
