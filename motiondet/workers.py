"""One job, done for many items in processes of their own. A process that dies costs only its item."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import Any, TypeVar

from motiondet.cores import CORES_VARIABLE, usable_cores
from motiondet.errors import MotiondetError

MIN_ITEMS_PER_PROCESS = 3  # one takes a second or two to start
TRIES = 2

Item = TypeVar("Item")
Result = TypeVar("Result")


class WorkerDiedError(MotiondetError):
    def __str__(self) -> str:
        return "the worker process died at each try, perhaps for want of memory"


def as_finished(
    job: Callable[[Item], Result], items: Sequence[Item], processes: int
) -> Generator[tuple[int, Result | Exception], None, None]:
    """Each item's place, with its result or with what it raised. `job` is sent to each process once."""
    processes = min(processes, len(items))
    waiting = deque((place, 1) for place in range(len(items)))
    busy: dict[Any, tuple[_Worker, int, int]] = {}
    idle: list[_Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < processes:
                worker = idle.pop() if idle else _Worker(job, max(usable_cores() // processes, 1))
                place, tries = waiting.popleft()
                busy[worker.pipe] = worker, place, tries
                with suppress(ConnectionError):  # its death shows below
                    worker.pipe.send(items[place])
            worker, place, tries = busy[wait(list(busy))[0]]
            try:
                result = worker.pipe.recv()
                idle.append(worker)
            except (EOFError, ConnectionError):
                result = WorkerDiedError()
                worker.end()
            del busy[worker.pipe]
            if isinstance(result, WorkerDiedError) and tries < TRIES:
                waiting.append((place, tries + 1))
            else:
                yield place, result
    finally:
        for worker in (*idle, *(worker for worker, _, _ in busy.values())):
            worker.end()


def map_on_cores(
    job: Callable[[Item], Result], items: Sequence[Item], least_each: int = MIN_ITEMS_PER_PROCESS
) -> Iterator[Result]:
    """Like `map`, with a process for each core if each then has `least_each` items."""
    processes = min(usable_cores(), len(items) // least_each)
    if processes < 2:
        yield from map(job, items)
        return
    early: dict[int, Result] = {}
    with closing(as_finished(job, items, processes)) as finished:
        for due in range(len(items)):
            while due not in early:
                place, result = next(finished)
                if isinstance(result, Exception):
                    raise result
                early[place] = result
            yield early.pop(due)


class _Worker:
    def __init__(self, job: Callable[[Any], Any], cores: int) -> None:
        context = get_context("spawn")  # a forked process would inherit the locks of the decoder's threads
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(job, cores, far_end), daemon=True)
        self._process.start()
        far_end.close()

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(job: Callable[[Any], Any], cores: int, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    os.environ[CORES_VARIABLE] = str(cores)
    Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            item = pipe.recv()
            try:
                result = job(item)
            except Exception as error:  # the parent decides what it means
                result = error
            pipe.send(result)


def _die_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
