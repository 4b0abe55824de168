"""Where the program starts."""

import atexit
import gc
import io
import os
import sys


def main() -> None:
    # Most objects here are modules that last until the end. Looking through them for cycles,
    # while importing and again on exit, would take a fifth of a quick command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Idle BLAS threads spin, on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n", write_through=False)
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Ctrl-C may come while the rest is still being imported.
    try:
        from corpusdb.cli.program import cli
        from corpusdb.terminal.session import reporting

        with reporting(sys.exit):
            # On Windows click would expand every argument, even `--corpus 'SUD_*'`.
            sys.exit(cli.main(standalone_mode=False, windows_expand_args=False))
    except KeyboardInterrupt:
        sys.exit(130)
