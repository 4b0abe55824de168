"""Ctrl-C during a query."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from corpusdb.cancellation import Cancellation


@contextmanager
def interruptible() -> Iterator[None]:
    """Make Ctrl-C stop any query. Left alone, DuckDB first finishes the tasks it has begun."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    noticed, queries = threading.Event(), Cancellation()
    receiver, sender = socket.socketpair()
    sender.setblocking(False)

    def notice(*_: object) -> None:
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
        with queries:
            yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.set_wakeup_fd(previous)
        noticed.set()
        sender.close()
