"""The one number that sizes every thread pool."""

import os
from functools import cache

from motiondet.errors import UsageError

CORES_VARIABLE = "MOTIONDET_CORES"


def usable_cores() -> int:
    """What the affinity mask, a container's quota and the environment variable all allow."""
    wish = os.environ.get(CORES_VARIABLE, "").strip()
    if wish and not (wish.isdecimal() and int(wish) > 0):
        raise UsageError(f"{CORES_VARIABLE} is a number of cores, not {wish!r}")
    return min(int(wish), _allowed_cores()) if wish else _allowed_cores()


@cache
def _allowed_cores() -> int:
    from loky import cpu_count

    return cpu_count()
