"""Working ahead of a loop on another thread."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
_END: Any = object()


@contextmanager
def ahead(items: Iterator[T], count: int) -> Iterator[Iterator[T]]:
    """The same items and errors in the same order, up to `count` of them made in advance."""

    def made() -> Iterator[T]:
        while (item := waiting.popleft().result()) is not _END:
            waiting.append(thread.submit(next, items, _END))
            yield item

    thread = ThreadPoolExecutor(1)
    try:
        waiting = deque(thread.submit(next, items, _END) for _ in range(count))
        yield made()
    finally:
        thread.shutdown(cancel_futures=True)
