"""Work that goes on in a thread of its own, while a page shows its progress."""

import secrets
import threading
import time
from collections.abc import Callable

from werkzeug import Response

from corpusdb.cancellation import Cancellation
from corpusdb.progress import WATCHER

# A read that no page has asked about for so long is stopped, or its answer forgotten.
ABANDONED_SECONDS = 15
KEPT_WRITES = 50


class Job:
    def __init__(self, work: Callable[[], Response], address: str | None) -> None:
        self.id = secrets.token_hex(8)
        self.address = address
        """Of the page that it makes, if it only reads."""
        self.description = ""
        self.share: float | None = None
        self.response: Response | None = None
        self.cancellation = Cancellation()
        self.started = self.asked_about = time.monotonic()
        self._thread = threading.Thread(target=self._run, args=[work])
        self._thread.start()

    def wait(self, seconds: float | None) -> bool:
        """Whether it has ended."""
        self.asked_about = time.monotonic()
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self, work: Callable[[], Response]) -> None:
        WATCHER.set(self._note)
        with self.cancellation:
            self.response = work()

    def _note(self, description: str, done: float, total: float | None) -> None:
        self.description, self.share = description, min(done / total, 1) if total else None
        if done and not total:
            self.description += f": {done:,.0f}"


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._sweep, daemon=True).start()

    def add(self, job: Job) -> Job:
        with self._lock:
            self._jobs[job.id] = job
        return job

    def get(self, id: str) -> Job | None:
        return self._jobs.get(id)

    def reading(self, address: str) -> Job | None:
        """The job that a reload of this address takes up again."""
        return next((job for job in self._all() if job.address == address), None)

    def forget(self, job: Job) -> bool:
        """Whether it was still known."""
        with self._lock:
            return bool(self._jobs.pop(job.id, None))

    def close(self) -> None:
        self._closed.set()
        for job in self._all():
            job.cancellation.cancel()
        for job in self._all():
            job.wait(None)

    def _all(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def _sweep(self) -> None:
        while not self._closed.wait(ABANDONED_SECONDS / 5):
            jobs = self._all()
            for job in jobs:
                if job.address and time.monotonic() - job.asked_about > ABANDONED_SECONDS:
                    job.cancellation.cancel()
                    self.forget(job)
            for job in [job for job in jobs if job.response and not job.address][:-KEPT_WRITES]:
                self.forget(job)
