"""Keeping the bytecode of dataclasses, as Python keeps that of modules.

`dataclasses` writes each class's methods as text, and compiles them in every process. For DuckDB's
classes and ours, that is a tenth of a quick command.
"""

import atexit
import dataclasses
import marshal
import os
import sys
from contextlib import suppress
from importlib.util import cache_from_source
from typing import Any


def keep_dataclasses() -> None:
    """Only for the program's own process. If the file cannot be used, nothing else changes."""
    path, kept = cache_from_source(__file__).removesuffix("pyc") + "dataclasses", dict[str, bytes]()
    with suppress(OSError, EOFError, ValueError, TypeError), open(path, "rb") as file:
        kept = dict(marshal.loads(file.read()))
    known = len(kept)

    def run(source: str, *namespaces: Any) -> None:
        if source not in kept:
            kept[source] = marshal.dumps(compile(source, "<string>", "exec"))
        exec(marshal.loads(kept[source]), *namespaces)

    @atexit.register
    def save() -> None:
        if len(kept) > known and not sys.dont_write_bytecode:
            with suppress(OSError):
                with open(draft := f"{path}.{os.getpid()}", "wb") as file:
                    marshal.dump(kept, file)
                os.replace(draft, path)

    vars(dataclasses)["exec"] = run
