"""The cores that may be used, and work spread over them."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

from motiondet.errors import MotiondetError

MIN_ITEMS_PER_PROCESS = 3  # one takes a second or two to start

Item = TypeVar("Item")
Result = TypeVar("Result")

_jobs: list[Callable[[Any], Any]] = []  # in a worker, the one that it was given


def usable_cores() -> int:
    """Cores that this process may run on, which `taskset` lowers. It sizes every pool."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_on_cores(job: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`job` of each item, in order, with a process for each core. `job` is sent to each process once."""
    workers = min(usable_cores(), len(items) // MIN_ITEMS_PER_PROCESS)
    if workers < 2:
        yield from map(job, items)
        return
    # A forked process would inherit the locks of the decoder's threads.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _take_job, (job,))
    try:
        yield from pool.map(_do_job, items)
    except BrokenExecutor as error:
        raise MotiondetError("a worker process died, perhaps for want of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _take_job(job: Callable[[Any], Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    _jobs.append(job)


def _do_job(item: Any) -> Any:
    return _jobs[0](item)
