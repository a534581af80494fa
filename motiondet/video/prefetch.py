"""Run an iterator ahead of its reader, in a thread."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

FRAMES_AHEAD = 4

Item = TypeVar("Item")


def prefetched(items: Iterator[Item], ahead: int) -> Generator[Item, None, None]:
    """Yield `items`, none of which may be None. Closing the generator waits for the thread."""
    pool = ThreadPoolExecutor(1, thread_name_prefix="decode")
    try:
        pending = deque(pool.submit(next, items, None) for _ in range(ahead))
        while (item := pending.popleft().result()) is not None:
            pending.append(pool.submit(next, items, None))
            yield item
    finally:
        pool.shutdown(cancel_futures=True)
