"""The Spark session: the user's own if one is active, else a new one."""

import logging
import os
import shutil
import signal
import threading
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from corpusdb.cancellation import stoppable, turn
from corpusdb.errors import CorpusdbError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

DEFAULT_MASTER = "local[2]"
_in_use = threading.RLock()

# Java's regexes recurse at each repeat of a group, and a value can be a whole sentence.
_STACK = "-Xss16m"
_QUIET = Path(__file__).with_name("log4j2.properties").as_uri()
_STARTING = {
    "spark.driver.defaultJavaOptions": f"{_STACK} -Dlog4j2.configurationFile={_QUIET}",
    "spark.executor.defaultJavaOptions": _STACK,
    "spark.app.name": "corpusdb",
    "spark.ui.showConsoleProgress": "false",
}
_LOCAL = {
    "spark.ui.enabled": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.sql.shuffle.partitions": "8",
    # Spark describes each plan at length for the UI, even without one.
    "spark.sql.ui.explainMode": "simple",
}
# What a translated query rests on, whatever the session's owner has set.
_READING = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.ansi.enforceReservedKeywords": "false",
    "spark.sql.caseSensitive": "false",
    "spark.sql.groupByOrdinal": "true",
    # This rule fails on a subquery in the SELECT list, as soon as there are two exports.
    "spark.sql.optimizer.excludedRules": (
        "org.apache.spark.sql.catalyst.optimizer.PushProjectionThroughUnion"
    ),
    "spark.sql.orderByOrdinal": "true",
    "spark.sql.parser.escapedStringLiterals": "false",
    # Words compress so well that Spark would broadcast tables too large for its memory.
    "spark.sql.sources.fileCompressionFactor": "20",
    # Otherwise ${name} is replaced even inside a literal.
    "spark.sql.variable.substitute": "false",
}


@contextmanager
def using(master: str | None) -> Iterator["SparkSession"]:
    """A session, left running and with its settings as they were."""
    # The settings are the session's, so one thread at a time may change and restore them.
    with turn(_in_use), _prepared(start(master)) as session:
        yield session


@contextmanager
def _prepared(session: "SparkSession") -> Iterator["SparkSession"]:
    before = session.conf.getAll
    if not hasattr(session, "sparkContext"):
        raise CorpusdbError("--spark needs a session with a master, not one of Spark Connect.")
    session.sparkContext.addJobTag(tag := f"corpusdb-{uuid.uuid4().hex}")

    def stop() -> None:
        # On Ctrl-C, this thread is in the middle of another call to Java.
        asking = threading.Thread(target=session.sparkContext.cancelJobsWithTag, args=[tag])
        asking.start()
        asking.join(1)

    logging.getLogger().addFilter(_is_not_from_py4j)
    try:
        for name, value in _READING.items():
            session.conf.set(name, value)
        with stoppable(stop), warnings.catch_warnings():
            # Only Arrow tables pass between us.
            warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
            yield session
    except BaseException:
        session.sparkContext.cancelJobsWithTag(tag)
        raise
    finally:
        logging.getLogger().removeFilter(_is_not_from_py4j)
        session.sparkContext.removeJobTag(tag)
        for name in _READING:
            if name in before:
                session.conf.set(name, before[name])
            else:
                session.conf.unset(name)


def start(master: str | None = None) -> "SparkSession":
    try:
        from pyspark.errors import PySparkRuntimeError
        from pyspark.sql import SparkSession
    except ImportError:
        raise CorpusdbError("--spark needs PySpark: pip install 'corpusdb[spark]'.") from None
    with suppress(PySparkRuntimeError):
        # Unlike getActiveSession, this finds the session from any thread, and after Ctrl-C.
        session = SparkSession.active()
        running = session.conf.get("spark.master", None)
        if master not in (None, running):
            raise CorpusdbError(
                f"A Spark session is already running on {running}. Stop it to use {master}."
            )
        return session
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise CorpusdbError("Spark needs Java 17 or later, on the PATH or in JAVA_HOME.")
    master = master or DEFAULT_MASTER
    settings = _STARTING | {"spark.driver.memory": os.environ.get("SPARK_DRIVER_MEMORY", "4g")}
    settings |= _LOCAL if master.startswith("local") else {}
    on_interrupt = signal.getsignal(signal.SIGINT)
    session = SparkSession.builder.master(master).config(map=dict(settings)).getOrCreate()
    # PySpark's own handler calls Java in the middle of another call, and fails.
    with suppress(ValueError):  # outside the main thread
        signal.signal(signal.SIGINT, on_interrupt)
    return session


def _is_not_from_py4j(record: logging.LogRecord) -> bool:
    """Py4J logs Ctrl-C with a traceback."""
    return "py4j" not in record.pathname


def failure(error: BaseException) -> BaseException | None:
    """Spark's error without its Java stack, or None if the error is not Spark's."""
    if not type(error).__module__.startswith(("pyspark", "py4j")):
        return None
    # After Ctrl-C, Py4J's next call can fail on the connection that it is closing.
    earlier = error.__context__
    while earlier:
        if isinstance(earlier, KeyboardInterrupt):
            return KeyboardInterrupt()
        earlier = earlier.__context__
    lines = str(error).strip().splitlines() or [type(error).__name__]
    # Py4J's first line names only the method that it called. The last cause says the most.
    causes = [line.partition(": ")[2] for line in lines if line.startswith((": ", "Caused by: "))]
    return CorpusdbError(f"Spark failed: {(causes or lines[:1])[-1][:600]}")
