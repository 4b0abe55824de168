"""Ctrl-C during a query."""

import atexit
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from corpusdb.cancellation import Cancellation
from corpusdb.errors import CorpusdbError


class _Watcher:
    """A thread that hears of a signal while Python waits for DuckDB."""

    def __init__(self) -> None:
        self.pressed, self.noticed = False, threading.Event()
        self.queries = Cancellation()
        receiver, self.sender = socket.socketpair()
        self.sender.setblocking(False)
        threading.Thread(target=self._watch, args=[receiver], daemon=True).start()

    def notice(self, *_: object) -> None:
        self.pressed = True
        self.noticed.set()
        self.queries.interrupt()
        raise KeyboardInterrupt

    def close(self) -> None:
        self.noticed.set()
        self.sender.close()

    def _watch(self, receiver: socket.socket) -> None:
        with receiver:
            while received := receiver.recv(1):
                # Once Python has noticed, what runs is the rollback, which must finish.
                while received[0] == signal.SIGINT and not self.noticed.wait(0.05):
                    self.queries.interrupt()
                self.noticed.clear()


# Starting a thread would be a tenth of a small count, so one that heard nothing is used again.
_idle: list[_Watcher] = []


def _close_idle() -> None:
    while _idle:
        _idle.pop().sender.close()


atexit.register(_close_idle)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_close_idle)


@contextmanager
def interruptible() -> Iterator[None]:
    """Make Ctrl-C stop any query. Left alone, DuckDB first finishes the tasks it has begun."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    watcher = _idle.pop() if _idle else _Watcher()
    previous = signal.set_wakeup_fd(watcher.sender.fileno())
    signal.signal(signal.SIGINT, watcher.notice)
    try:
        with watcher.queries, _never_swallowed():
            yield
    except Exception as error:
        # Compiled code, such as matplotlib's, turns the interruption into an error of its own.
        if watcher.pressed and not isinstance(error, CorpusdbError):
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.set_wakeup_fd(previous)
        if watcher.pressed:
            watcher.close()
        else:
            _idle.append(watcher)


@contextmanager
def _never_swallowed() -> Iterator[None]:
    """Python prints and forgets a Ctrl-C that comes while it frees an object. Send it again."""
    previous, has_ended = sys.unraisablehook, False

    def send_again(has_begun: threading.Event) -> None:
        # Sent while the hook still runs, it would be lost too.
        has_begun.wait()
        time.sleep(0.02)
        if not has_ended:
            signal.raise_signal(signal.SIGINT)

    def hook(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            has_begun = threading.Event()
            threading.Thread(target=send_again, args=[has_begun]).start()
            has_begun.set()
        else:
            previous(lost)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook, has_ended = previous, True
