"""Stopping one piece of work from another thread, or after a time, while the rest goes on."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from corpusdb.errors import CorpusdbError

_REPEAT_SECONDS = 0.02
_active: ContextVar[tuple["Cancellation", ...]] = ContextVar("cancellations", default=())


class Cancelled(CorpusdbError):
    """The work was cancelled. What it had not committed is undone."""


class TimedOut(Cancelled):
    """The work ran past its time limit."""


class Cancellation:
    """Around calls that `cancel()`, or a limit in seconds, may stop. They then raise `Cancelled`.

    >>> with Cancellation(seconds=0):
    ...     check()
    Traceback (most recent call last):
    corpusdb.cancellation.TimedOut: Stopped at the time limit of 0 s.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds
        self._deadline = float("inf")
        self._is_cancelled = False
        self._stops: list[Callable[[], object]] = []
        self._lock = threading.RLock()
        self._timer: threading.Timer | None = None

    def __enter__(self) -> "Cancellation":
        _active.set((*_active.get(), self))
        if self.seconds is not None:
            self._deadline = time.monotonic() + self.seconds
            self._timer = threading.Timer(self.seconds, self._insist)
            self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._timer:
            self._timer.cancel()
        _active.set(tuple(other for other in _active.get() if other is not self))

    def cancel(self) -> None:
        """Any thread may call this, even before the work begins. It returns at once."""
        self._is_cancelled = True
        threading.Thread(target=self._insist).start()

    def interrupt(self) -> bool:
        """Stop the queries now running, and no later one. Whether there was any."""
        with self._lock:
            for stop in list(self._stops):
                with suppress(Exception):
                    stop()
            return bool(self._stops)

    def check(self) -> None:
        if self._is_cancelled:
            raise Cancelled("Cancelled.")
        if time.monotonic() >= self._deadline:
            raise TimedOut(f"Stopped at the time limit of {self.seconds:g} s.")

    def _insist(self) -> None:
        # A timer may ring a moment early, and an interrupt is lost on a query about to begin.
        self._deadline = min(self._deadline, time.monotonic())
        while self.interrupt():
            time.sleep(_REPEAT_SECONDS)


def check() -> None:
    """Raise if the calling thread's work has been cancelled."""
    for cancellation in _active.get():
        cancellation.check()


def checker() -> Callable[[], None]:
    """`check` for the calling thread's work, to hand to the threads that help it."""
    active = _active.get()

    def check_these() -> None:
        for cancellation in active:
            cancellation.check()

    return check_these


@contextmanager
def turn(lock: "threading.RLock | threading.Lock") -> Iterator[None]:
    """Hold a lock. The wait for it can be cancelled."""
    while not lock.acquire(timeout=_REPEAT_SECONDS):
        check()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def stoppable(stop: Callable[[], object]) -> Iterator[None]:
    """Around a call that another thread can end with `stop`."""
    active = _active.get()
    try:
        for cancellation in active:
            with cancellation._lock:
                cancellation._stops.append(stop)
        check()
        yield
    except Exception:
        check()
        raise
    finally:
        for cancellation in active:
            with cancellation._lock, suppress(ValueError):
                cancellation._stops.remove(stop)
