"""What a process keeps beside the database for a while, and removing it once that was killed."""

import os
import re
import socket
import time
from contextlib import suppress

# Whether a process lives cannot be asked of another machine, nor safely on Windows.
ABANDONED_SECONDS = 24 * 3600
_HOST = re.sub(r"\W", "_", socket.gethostname())


def beside(path: str, kind: str) -> str:
    """A name of this process's own: readers that shared a folder would spill over each other."""
    return f"{path}.{_HOST}.{os.getpid()}.{kind}"


def sweep(path: str) -> None:
    """Remove the spill folders and drafts of processes that have ended."""
    folder, name = os.path.split(path)
    ours = re.compile(rf"{re.escape(name)}\.(\w+)\.(\d{{1,9}})\.(tmp|new)")
    with suppress(OSError):
        for found in filter(None, map(ours.fullmatch, os.listdir(folder))):
            with suppress(OSError):
                if _has_ended(found[1], int(found[2]), left := os.path.join(folder, found[0])):
                    (remove_spill if found[3] == "tmp" else os.remove)(left)


def remove_spill(folder: str) -> None:
    """Whatever DuckDB did not write there stays, and the folder with it."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if name.startswith("duckdb_temp_"):
                os.remove(os.path.join(folder, name))
        os.rmdir(folder)


def _has_ended(host: str, process: int, left: str) -> bool:
    if host != _HOST or os.name != "posix":
        return time.time() - os.path.getmtime(left) > ABANDONED_SECONDS
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return True
    return False
