"""Where the program starts."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress

# With one of these, the program has something to show before it needs the database.
_NO_HURRY = {"-h", "--help", "--version", "shell"}


def main() -> None:
    # Most objects here are modules that last until the end. Looking through them for cycles
    # while importing, and freeing them on exit, would take a fifth of a quick command's time.
    gc.set_threshold(500_000)
    # A thread that comes back from DuckDB would wait 5 ms for Python's lock, each time.
    sys.setswitchinterval(0.0005)
    status: list[object] = []
    atexit.register(_leave, status)
    # Idle BLAS threads spin, on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n", write_through=False)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        _run()
    except SystemExit as end:
        status.append(end.code or 0)
        raise


def _run() -> None:
    # Ctrl-C may come while the rest is still being imported.
    try:
        if sys.argv[1:] and _NO_HURRY.isdisjoint(sys.argv):
            from corpusdb.engine import early

            early.begin()
        from corpusdb.cli.program import cli
        from corpusdb.terminal.session import reporting

        with reporting(sys.exit):
            # On Windows click would expand every argument, even `--corpus 'SUD_*'`.
            sys.exit(cli.main(standalone_mode=False, windows_expand_args=False))
    except KeyboardInterrupt:
        sys.exit(130)


def _leave(status: list[object]) -> None:
    """The last of the exit handlers: threads have ended, and the database is closed."""
    # If the output cannot be written, Python's own way out says so.
    with suppress(OSError, ValueError, AttributeError):
        sys.stdout.flush()
        sys.stderr.flush()
        if status and isinstance(status[0], int):
            os._exit(status[0])
