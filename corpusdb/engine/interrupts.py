"""Ctrl-C during a query."""

import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from corpusdb.cancellation import Cancellation
from corpusdb.errors import CorpusdbError


@contextmanager
def interruptible() -> Iterator[None]:
    """Make Ctrl-C stop any query. Left alone, DuckDB first finishes the tasks it has begun."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    pressed, noticed, queries = threading.Event(), threading.Event(), Cancellation()
    receiver, sender = socket.socketpair()
    sender.setblocking(False)

    def notice(*_: object) -> None:
        pressed.set()
        noticed.set()
        queries.interrupt()
        raise KeyboardInterrupt

    def watch() -> None:
        with receiver:
            while received := receiver.recv(1):
                # Once Python has noticed, what runs is the rollback, which must finish.
                while received[0] == signal.SIGINT and not noticed.wait(0.05):
                    queries.interrupt()
                noticed.clear()

    threading.Thread(target=watch, daemon=True).start()
    previous = signal.set_wakeup_fd(sender.fileno())
    signal.signal(signal.SIGINT, notice)
    try:
        with queries, _never_swallowed():
            yield
    except Exception as error:
        # Compiled code, such as matplotlib's, turns the interruption into an error of its own.
        if pressed.is_set() and not isinstance(error, CorpusdbError):
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.set_wakeup_fd(previous)
        noticed.set()
        sender.close()


@contextmanager
def _never_swallowed() -> Iterator[None]:
    """Python prints and forgets a Ctrl-C that comes while it frees an object. Send it again."""
    previous, timers = sys.unraisablehook, list[threading.Timer]()

    def hook(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            timers.append(threading.Timer(0.02, signal.raise_signal, [signal.SIGINT]))
            timers[-1].start()
        else:
            previous(lost)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = previous
        for timer in timers:
            timer.cancel()
