"""Flat TOML files, in which every key must be a known one."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from motiondet.errors import InputError
from motiondet.text_tables import read_text

KIND_NAMES = {str: "text in quotes", list: "a list", int: "a number", float: "a number"}


def read_toml(path: Path, kinds: Mapping[str, tuple[type, ...]]) -> dict[str, Any]:
    """Keys may be in any letter case, and have hyphens for underscores."""
    try:
        table = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(path, f"not TOML: {error}") from error
    values: dict[str, Any] = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key not in kinds:
            near = get_close_matches(key, kinds, 1)
            hint = f"did you mean {near[0]}?" if near else f"the keys are {', '.join(kinds)}"
            raise InputError(path, f"unknown key {written!r}; {hint}")
        if key in values:
            raise InputError(path, f"{key} is given twice")
        if type(value) not in kinds[key]:
            wanted = " or ".join(dict.fromkeys(KIND_NAMES[kind] for kind in kinds[key]))
            raise InputError(path, f"{written} is {wanted}, not {value!r}")
        values[key] = value
    return values
