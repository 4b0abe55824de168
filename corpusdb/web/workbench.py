"""What the pages of one server share."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property

from flask import current_app

from corpusdb.engine.store import Store
from corpusdb.web.jobs import Jobs

PUBLIC_SECONDS = 10
PUBLIC_ROWS = 10_000
UPLOAD_BYTES = 2_000_000_000
UPLOAD_FILES = 500


@dataclass
class Workbench:
    store: Store
    is_public: bool = False
    is_on_loopback: bool = True
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    jobs: Jobs = field(default_factory=Jobs)
    warnings: dict[int, list[str]] = field(default_factory=dict)
    """What learning warned of, by run, for the page that shows its rules."""
    answers: dict[object, tuple[object, list[str]]] = field(default_factory=dict)
    """See kept.py."""

    @cached_property
    def reader(self) -> Store:
        """Whatever an address asks for runs here, so that following a link changes nothing."""
        return self.own_store(read_only=True)

    @property
    def can_write(self) -> bool:
        return not self.is_public and self.store.can_write

    @property
    def most_rows(self) -> int | None:
        return PUBLIC_ROWS if self.is_public else None

    def own_store(self, read_only: bool) -> Store:
        return Store(self.store.path, read_only=read_only, memory_limit=self.store.memory_limit)

    def close(self) -> None:
        self.jobs.close()
        self.reader.close()


def bench() -> Workbench:
    """The one that this request came to."""
    found: Workbench = current_app.extensions["workbench"]
    return found
