"""Several reads at once, so that one is compiled or planned while another runs."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache, partial
from typing import ParamSpec, TypeVar

from corpusdb.cancellation import Cancellation
from corpusdb.engine.sharing import Hold
from corpusdb.engine.store import Store

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")
_THREADS = 3


class Reads:
    def __init__(self, store: Store, threads: ThreadPoolExecutor | None) -> None:
        self._store, self._threads = store, threads
        self.cancellation = Cancellation()

    def begin(self, read: Callable[P, T], *given: P.args, **named: P.kwargs) -> Callable[[], T]:
        """Gives a function that waits for the result. A read may wait for those begun before."""
        job = partial(read, *given, **named)
        if not self._threads:
            return cache(job)
        return self._threads.submit(copy_context().run, self._run, job).result

    def _run(self, job: Callable[[], T]) -> T:
        with self.cancellation, self._store.reading():
            return job()


@contextmanager
def alongside(store: Store) -> Iterator[Reads]:
    """A read sees no temporary table but those that it makes itself."""
    with store.reading(), store.holding(Hold()) as shared:
        # Where others can write, only the calling thread's cursor sees one state throughout.
        if shared.is_writable or shared.is_joined:
            yield Reads(store, None)
            return
        reads = Reads(store, threads := ThreadPoolExecutor(_THREADS))
        try:
            yield reads
        except BaseException:
            reads.cancellation.cancel()
            raise
        finally:
            threads.shutdown(cancel_futures=True)


def read_each(store: Store, read: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    """Side by side. One alone is quicker without a thread."""
    if len(items) < 2:
        return list(map(read, items))
    with alongside(store) as reads:
        return [wait() for wait in [reads.begin(read, item) for item in items]]
