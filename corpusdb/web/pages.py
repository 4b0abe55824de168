"""Pages and their addresses. A parameter that is no option of a command begins with `_`."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from typing import Any
from urllib.parse import quote, urlencode

from flask import request
from jinja2 import ChoiceLoader, Environment, PackageLoader
from markupsafe import Markup, escape
from werkzeug import Response

from corpusdb.cancellation import TimedOut
from corpusdb.engine.corpora import all_corpora
from corpusdb.errors import CorpusdbError, collected
from corpusdb.formats.languages import language_name
from corpusdb.render import markup
from corpusdb.result import Kind, Marked
from corpusdb.version import VERSION
from corpusdb.web.workbench import bench


class Refused(CorpusdbError):
    """What this workbench does not do, or not at a mere address."""


class Page:
    """A template and its values. Those set before an error are shown with its message."""

    def __init__(self, template: str, **values: object) -> None:
        self.template, self.status = template, 200
        self.values: dict[str, Any] = {"error": None, "downloads": {}}
        self.values |= {name: [] for name in ("warnings", "notes", "calls", "corpora")} | values

    def show(self, **values: Any) -> None:
        self.values |= values

    def respond(self) -> Response:
        text = environment().get_template(self.template).render(self.values)
        return Response(text, self.status, mimetype="text/html")


@contextmanager
def page_of(template: str, **values: object) -> Iterator[Page]:
    with collected() as warnings:
        page = Page(template, warnings=warnings, corpora=all_corpora(bench().reader), **values)
        try:
            yield page
        except (CorpusdbError, OSError) as error:
            page.status = status_of(error)
            page.show(error=message_of(error))


def status_of(error: Exception) -> int:
    return 403 if isinstance(error, Refused) else 503 if isinstance(error, TimedOut) else 400


def message_of(error: Exception) -> str:
    if not bench().is_public:
        return str(error)
    if isinstance(error, OSError) or " is locked by " in str(error):
        return "The database cannot be read just now. Try again in a moment."
    folder = os.path.join(os.path.dirname(bench().store.path), "")
    return str(error).replace(bench().store.path, "the database").replace(folder, "")


def address(path: str, values: Mapping[str, object] | None = None, /, **more: object) -> str:
    """
    >>> address("/search", request="a b", corpus=["x", "y"], enhanced=True, by=None, tree=False)
    '/search?request=a+b&corpus=x&corpus=y&enhanced=on'
    """
    pairs = [
        (name, "on" if one is True else one)
        for name, value in {**(values or {}), **more}.items()
        for one in (value if isinstance(value, list | tuple) else [value])
        if one is not None and one is not False and one != ""
    ]
    return quote(path) + f"?{urlencode(pairs, safe=':,*/@')}" * bool(pairs)


def here(**changes: object) -> str:
    """This page's address, with other values."""
    given = {**request.args.to_dict(flat=False), "token": None, "_total": None}
    return address(request.path, given, **changes)


def listed(name: str) -> list[str]:
    """A repeated parameter, without the blanks that a form sends."""
    return [value for value in request.values.getlist(name) if value.strip()]


def page_number() -> int:
    return min(max(request.args.get("_page", 1, type=int), 1), 10**12)


def is_browser() -> bool:
    return "text/html" in request.headers.get("Accept", "")


def prose(message: str) -> Markup:
    """
    >>> print(prose("Run `a <b>`."))
    Run <code>a &lt;b&gt;</code>.
    """
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def pieces(text: Marked, kind: Kind | None = None) -> list[tuple[str, bool]]:
    """A marked sentence without its brackets, and whether each stretch matched."""
    if kind is Kind.KEYWORD:
        return [(text, True)] * bool(text)
    found, done = [], 0
    for start, end in text.spans:
        found += [(text[done:start], False), (text[start + 1 : end - 1], True)]
        done = end
    return [*found, (text[done:], False)]


@cache
def environment() -> Environment:
    """The report's, so that its macros and filters serve here too."""
    shared = markup.environment()
    assert shared.loader
    found = shared.overlay(loader=ChoiceLoader([PackageLoader("corpusdb.web"), shared.loader]))
    found.auto_reload = False
    found.filters = {**found.filters, "prose": prose, "language": _language}
    found.filters["by_language"] = partial(sorted, key=lambda c: _language(c.language) or c.name)
    found.globals = {**found.globals, "request": request, "version": VERSION}
    found.globals |= {each.__name__: each for each in (address, here, listed, bench)}
    return found


def _language(code: str | None) -> str:
    return (code and language_name(code)) or code or ""
