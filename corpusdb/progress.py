"""Progress bars on standard error, for work that turns out to be long."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from corpusdb import cancellation

QUIET_SECONDS = 0.7
WATCHER: ContextVar[Callable[[str, float, float | None], None] | None] = ContextVar(
    "WATCHER", default=None
)
"""Told of each step, in place of a bar: the description, the steps done and their total."""
_one_bar = threading.Lock()


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Callable[..., None]]:
    """Yield `advance(steps=1)`. Only the outermost bar shows, and only on a terminal."""
    done, check = 0.0, cancellation.checker()
    bars: list[Any] = []
    watcher = WATCHER.get()

    def advance(steps: float = 1) -> None:
        nonlocal done
        check()
        done += steps
        if watcher:
            watcher(description, done, total)
        for bar in bars:
            bar.update(bar.task_ids[0], completed=done)

    def show() -> None:
        from rich import progress as rich
        from rich.console import Console

        bar = rich.Progress(
            rich.TextColumn("{task.description}", markup=False),
            rich.BarColumn(),
            rich.TaskProgressColumn(),
            rich.TimeElapsedColumn(),
            console=Console(stderr=True, markup=False, emoji=False),
            transient=True,
            redirect_stdout=False,
        )
        bar.add_task(description, total=total, completed=int(done))
        bar.start()
        bars.append(bar)

    if watcher:
        watcher(description, 0, total)
        inner = WATCHER.set(lambda *_: None)
        try:
            yield advance
        finally:
            WATCHER.reset(inner)
        return
    if not sys.stderr.isatty() or not _one_bar.acquire(blocking=False):
        yield advance
        return
    timer = threading.Timer(QUIET_SECONDS, show)
    timer.start()
    try:
        yield advance
    finally:
        timer.cancel()
        timer.join()
        for bar in bars:
            bar.stop()
        _one_bar.release()
