"""Ctrl-C during a query."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from corpusdb.engine.store import Store


@contextmanager
def interruptible(store: "Store") -> Iterator[None]:
    """Make Ctrl-C stop any query. Left alone, DuckDB first finishes the tasks it has begun."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    noticed = threading.Event()
    receiver, sender = socket.socketpair()
    sender.setblocking(False)

    def notice(*_: object) -> None:
        noticed.set()
        store.interrupt()
        raise KeyboardInterrupt

    def watch() -> None:
        with receiver:
            while received := receiver.recv(1):
                # Once Python has noticed, what runs is the rollback, which must finish.
                while received[0] == signal.SIGINT and not noticed.wait(0.05):
                    store.interrupt()
                noticed.clear()

    threading.Thread(target=watch, daemon=True).start()
    previous = signal.set_wakeup_fd(sender.fileno())
    signal.signal(signal.SIGINT, notice)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.set_wakeup_fd(previous)
        noticed.set()
        sender.close()
