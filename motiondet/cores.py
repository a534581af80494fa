"""The one number that sizes every thread pool."""

import os


def usable_cores() -> int:
    """Cores that this process may run on, which `taskset` lowers."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
