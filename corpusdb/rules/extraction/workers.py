"""Python processes that work beside this one.

`multiprocessing` would run the user's script again in each of them, or fork DuckDB's threads.
These import only corpusdb, and end when their pipes close, even if this process is killed.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar

from corpusdb.errors import CorpusdbError
from corpusdb.rules.extraction.tasks import Advance

T = TypeVar("T")
Task = Callable[[Advance], T]
"""It reports each share of its work as it goes, and may be stopped there."""

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_ENVIRONMENT = {
    **dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
    # glibc would give each large array back to the system, and fault the next one in.
    "MALLOC_TOP_PAD_": str(64 << 20),
}
_REPORT_SECONDS = 0.2


@contextmanager
def workers(processes: int, advance: Advance) -> Iterator[Callable[[Task[T]], Future[T]]]:
    """Yield a way to hand in tasks. With no process, a thread does them. Leaving stops them."""
    is_over, own = threading.Event(), threading.local()
    started = [process for _ in range(processes) if (process := _start())]
    unclaimed = list(started)

    def tick(share: float) -> None:
        if is_over.is_set():
            raise KeyboardInterrupt
        advance(share)

    def do(task: Task[T]) -> T:
        if not hasattr(own, "process"):
            own.process = unclaimed.pop() if started else None
            if own.process and not _is_ready(own.process):
                own.process = None
        tick(0)
        return _ask(own.process, task, tick) if own.process else task(tick)

    threads = ThreadPoolExecutor(len(started) or 1)
    try:
        yield lambda task: threads.submit(do, task)
    finally:
        is_over.set()
        for process in started:
            process.kill()
        threads.shutdown(cancel_futures=True)
        for process in started:
            with suppress(OSError), process:
                pass


def _start() -> "subprocess.Popen[bytes] | None":
    """None where Python is part of another program."""
    if not sys.executable or getattr(sys, "frozen", False):
        return None
    with suppress(OSError):
        return subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    return None


def _is_ready(process: "subprocess.Popen[bytes]") -> bool:
    # A start-up file of the user's may have printed something first.
    return any(line.endswith(b"ready\n") for line in process.stdout or ())


def _ask(process: "subprocess.Popen[bytes]", task: Task[T], tick: Advance) -> T:
    assert process.stdin and process.stdout
    try:
        _send(process.stdin, task)
        while isinstance(answer := pickle.load(process.stdout), float):
            tick(answer)
    except (OSError, EOFError, pickle.UnpicklingError):
        raise CorpusdbError(
            "A process that was learning rules was ended, perhaps for lack of memory. "
            "What was finished is stored. --cores 1 needs less."
        ) from None
    if isinstance(answer, Exception):
        raise answer
    share, found = answer
    tick(share)
    return found


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def serve() -> None:
    """The life of a worker. Ctrl-C is for its parent to act on."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    done, reported = 0.0, time.monotonic()

    def advance(share: float) -> None:
        nonlocal done, reported
        done += share
        if time.monotonic() > reported + _REPORT_SECONDS:
            _send(answers, float(done))
            done, reported = 0.0, time.monotonic()

    answers.write(b"ready\n")
    answers.flush()
    while True:
        task: Task[Any] = pickle.load(sys.stdin.buffer)
        try:
            found = task(advance)
        except Exception as error:
            if not isinstance(error, CorpusdbError):
                error.add_note(traceback.format_exc())
            _send(answers, error)
        else:
            _send(answers, (done, found))
        done = 0.0
