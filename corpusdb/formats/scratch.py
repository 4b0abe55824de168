"""Folders for work in progress, which the next command removes if this one is killed."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = ".corpusdb-"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """An empty folder that only this user can read. By default, it is in the temporary folder."""
    from filelock import FileLock

    parent = parent or Path(tempfile.gettempdir())
    _remove_abandoned(parent)
    with ExitStack() as stack:
        outer = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent)))
        # Some network drives have no locks. With no mark, the folder is never taken for abandoned.
        with suppress(OSError, NotImplementedError):
            stack.enter_context(FileLock(outer / "lock", timeout=0, thread_local=False))
            (outer / "locked").touch()
        (outer / "work").mkdir()
        yield outer / "work"


def _remove_abandoned(parent: Path) -> None:
    """The system frees a lock when its process ends, however it ends."""
    from filelock import FileLock

    for outer in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError, NotImplementedError):
            if os.path.isfile(outer / "locked") and not outer.is_symlink():
                FileLock(outer / "lock", timeout=0).acquire().lock.release()
                shutil.rmtree(outer)
