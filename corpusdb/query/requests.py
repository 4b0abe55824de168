"""A command's request as users give it: in Grew, in plain words, in a file, or several at once."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from inspect import signature
from pathlib import PurePath
from typing import Annotated, Any, NamedTuple, TypeVar, cast

from corpusdb.commands import Names, Option, Spark
from corpusdb.engine.corpora import as_list
from corpusdb.engine.source import reading_from
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, FormatError, RequestError
from corpusdb.query.search import as_request, is_plain
from corpusdb.request.parser import parse_request
from corpusdb.result import Evidence, Result

F = TypeVar("F", bound=Callable[..., Result])

_HELP = "A Grew request, words such as 'give up', a .req file, or - for standard input."
OneRequest = Annotated[str, Option(help=_HELP, stdin=True)]
Requests = Annotated[Names, Option(help=f"{_HELP} Several give a column each.", stdin=True)]

_FILE = re.compile(r'[^"{}\n]+\.(?:req|grew|pat|txt)|/dev/stdin|/dev/fd/[0-9]+', re.IGNORECASE)
_READS_FILES = ContextVar("_READS_FILES", default=True)


class Asked(NamedTuple):
    name: str
    request: str
    """In Grew."""
    notes: Sequence[str] = ()


@contextmanager
def without_files() -> Iterator[None]:
    """For requests that a visitor typed: in this thread, `a.req` is a word."""
    token = _READS_FILES.set(False)
    try:
        yield
    finally:
        _READS_FILES.reset(token)


def reads_requests(function: F) -> F:
    """Call a command once for each that its `request` holds, with that request in Grew."""

    signed = signature(function)

    @wraps(function)
    def reading(store: Store, *arguments: Any, **options: Any) -> Result:
        given = signed.bind(store, *arguments, **options).arguments
        if given.get("request") is None:
            return function(**given)
        results = {}
        for name, request, notes in read_requests(store, given["request"], given.get("spark")):
            results[name] = function(**given | {"request": request})
            results[name].notes[:0] = notes
        return _side_by_side(results) if len(results) > 1 else results.popitem()[1]

    return cast(F, reading)


def read_requests(store: Store, texts: Names, spark: Spark | None = None) -> list[Asked]:
    """Each under a name of its own. A file's is its stem, unless another file has that stem."""
    found: list[Asked] = []
    for text in dict.fromkeys(as_list(texts)):
        if _READS_FILES.get() and _FILE.fullmatch(text):
            path = os.path.expanduser(text)
            paths = [] if os.path.lexists(path) else sorted(glob.glob(path))
            found += [Asked(each, _read_file(each)) for each in paths or [path]]
        elif is_plain(text):
            with reading_from(store, spark or Spark()) as source:
                request = as_request(source, text)
            found.append(Asked(text.strip(), request, [f"In Grew:\n  {request}"]))
        else:
            found.append(Asked(" ".join(text.split()), text))
    names = [PurePath(name).stem if _FILE.fullmatch(name) else name for name, *_ in found]
    return [
        asked._replace(name=name) if names.count(name) == 1 else asked
        for asked, name in zip(found, names, strict=True)
    ]


def _read_file(path: str) -> str:
    from corpusdb.formats.source import Source

    text = re.sub(r"\r\n?", "\n", Source.of_path(path).read_text())
    if not re.sub(r"%.*", "", text).strip():
        raise FormatError(path, None, "the file holds no request")
    try:
        parse_request(text)
    except RequestError as error:
        raise RequestError(f"{path}: {error}") from None
    return text


def _side_by_side(results: Mapping[str, Result]) -> Result:
    """A row per corpus and request. Plain counts have a column per request instead."""
    first, *others = results.values()
    if any(other.columns != first.columns for other in others) or first.columns[0] != "corpus":
        raise CorpusdbError("These requests give different columns. Ask them one at a time.")
    rows: list[list[Any]] = [
        [row[0], name, *row[1:]] for name, result in results.items() for row in result.rows
    ]
    rows.sort(key=lambda row: row[0])
    notes = list(dict.fromkeys(note for result in results.values() for note in result.notes))

    def behind(row: Mapping[str, object], exceptions: bool) -> Evidence:
        if not (result := results.get(str(row.get("request")))) or not result.behind:
            raise CorpusdbError("That holds several requests. Ask one alone to see its sentences.")
        return result.behind(row, exceptions)

    columns = ["corpus", "request", *first.columns[1:]]
    if columns[2:] != ["count"]:
        return Result(columns, rows, notes, first.kinds, behind=behind)
    counts: dict[str, dict[str, int]] = {}
    for corpus, name, count in rows:
        counts.setdefault(corpus, {})[name] = count
    return Result(
        ["corpus", *(f'"{name}"' if name == "corpus" else name for name in results)],
        [[corpus, *map(by_name.get, results)] for corpus, by_name in counts.items()],
        notes,
        behind=behind,
    )
