"""Units of length, as headers give them."""

import re

METERS = {"mm": 0.001, "cm": 0.01, "m": 1.0}


def meters_per_unit(heading: str) -> float | None:
    """Of a heading such as `x[mm]` or `x (m)`; None if it names no length."""
    match = re.search(r"[\[(]\s*(\w+)\s*[\])]", heading.lower())
    return METERS.get(match[1]) if match else None
