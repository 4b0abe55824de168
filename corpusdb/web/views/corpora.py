"""The corpora: their list, loading more, and what is in each."""

import os
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import NamedTuple

from flask import Blueprint, jsonify, redirect, request
from werkzeug import Response

from corpusdb.corpus.folders import MAX_DEPTH, is_useful
from corpusdb.engine.corpora import select_corpora
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError
from corpusdb.formats.scratch import scratch_folder
from corpusdb.query.inventory import WORDS
from corpusdb.request.printer import request_text
from corpusdb.result import Result
from corpusdb.web.calls import Call
from corpusdb.web.pages import Page, listed, page_of
from corpusdb.web.tables import behind, table_of
from corpusdb.web.workbench import UPLOAD_BYTES, UPLOAD_FILES, bench

pages = Blueprint("corpora", __name__)

SHOWN_VALUES = 18
_LISTING = "FROM corpora ORDER BY corpus"


class Described(NamedTuple):
    name: str
    total: int
    link: str
    distinct: int
    values: list[tuple[str, int, str]]
    """The commonest, each with its count and the address of its sentences."""


@pages.route("/", methods=["GET", "POST"])
def corpora() -> Response:
    with page_of("corpora.html", listing=[], limits=(UPLOAD_BYTES, UPLOAD_FILES)) as page:
        page.show(listing=bench().reader.records(_LISTING))
        if request.method == "POST":
            _load(page)
            page.show(listing=bench().reader.records(_LISTING))
    return page.respond()


@pages.post("/api/useful")
def useful() -> Response:
    """Of the paths in a dropped folder, those that loading it could read: only they are sent."""
    paths = request.form.get("paths", "").splitlines()
    return jsonify([path for path in paths if is_useful(PurePosixPath(path))])


@pages.post("/demo")
def demo() -> Response:
    Call.of("demo").run()
    return redirect("/", 303)


@pages.get("/corpus")
def corpus() -> Response:
    """What a corpus holds or, with `name`, one tag, relation, feature or key in depth."""
    name = request.args.get("name", "").strip()
    with page_of("corpus.html", name=name) as page, bench().reader.reading():
        first = select_corpora(bench().reader, listed("corpus"))[0].name
        (about,) = bench().reader.records(f"FROM corpora WHERE corpus = {literal(first)}")
        page.show(about=about, every_word=request_text(WORDS))
        call = Call.of("describe", name=name, corpus=[first], limit=None if name else SHOWN_VALUES)
        result = call.run()
        if "kind" in result.columns:
            page.show(kinds=_inventory(result, call))
        else:
            page.show(table=table_of(_without_corpus(result), call))
        page.show(calls=[call], downloads={"Excel": call.at(limit=None, _format="xlsx")})
    return page.respond()


def _without_corpus(result: Result) -> Result:
    return replace(result, columns=result.columns[1:], rows=[row[1:] for row in result.rows])


def _inventory(result: Result, call: Call) -> dict[str, list[Described]]:
    values: dict[tuple[str, str], list[tuple[str, int, str]]] = {}
    for row in result.records():
        if row["value"] is not None:
            link = behind(call, {key: row[key] for key in ("kind", "name", "value")})
            values.setdefault((row["kind"], row["name"]), []).append(
                (row["value"], row["count"], link)
            )
    kinds: dict[str, list[Described]] = {}
    for row in (result.summary or result).records():
        kind, name = row["kind"], row["name"]
        link = behind(call, {"kind": kind, "name": name, "value": None})
        shown = values.get((kind, name), [])[:SHOWN_VALUES]
        kinds.setdefault(kind, []).append(Described(name, row["count"], link, row["values"], shown))
    return kinds


def _load(page: Page) -> None:
    uploads = [file for file in request.files.getlist("files") if file.filename]
    if not uploads:
        raise CorpusdbError("Choose the files to load.")
    with scratch_folder() as folder:
        places = [_place_of(file.filename or "") for file in uploads]
        for file, place in zip(uploads, places, strict=True):
            if (folder / place).exists() or not set(place.parents).isdisjoint(places):
                raise CorpusdbError(f"Two files are called {place.name}. Drop their folders.")
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            file.save(folder / place)
        paths = list(dict.fromkeys(folder / place.parts[0] for place in places))
        prefix = os.path.join(folder, "")

        def plain(message: str) -> str:
            return message.replace(prefix, "")

        try:
            result = Call.from_form("load", paths=list(map(str, paths))).run()
        except CorpusdbError as error:
            raise CorpusdbError(plain(str(error))) from None
        finally:
            page.values["warnings"][:] = map(plain, page.values["warnings"])
    with (store := bench().store).writing():
        store.execute(
            f"UPDATE corpora SET source = replace(source, {literal(prefix)}, '') "
            f"WHERE contains(source, {literal(prefix)})"
        )
    names = [str(row[0]) for row in result.rows]
    page.show(
        loaded=names,
        notes=list(map(plain, result.notes)),
        calls=[Call.from_form("load", paths=[path.name for path in paths])],
    )


def _place_of(sent: str) -> Path:
    """Where an upload goes: under the folders that it was dropped in, and never above them.

    >>> [_place_of(sent).parts for sent in ("UD_A-B/x.conllu", "../../x.conllu", "C:/a/x.conllu")]
    [('UD_A-B', 'x.conllu'), ('x.conllu',), ('x.conllu',)]
    """
    # Windows paths know both separators, and drives.
    path = PureWindowsPath(sent)
    strays = path.anchor or any(":" in part or not part.strip(". ") for part in path.parent.parts)
    parts = (path.name,) if strays else path.parts
    is_long = len(parts) > MAX_DEPTH + 2 or any(len(os.fsencode(part)) > 250 for part in parts)
    if path.name in ("", "..") or "\0" in sent or is_long:
        raise CorpusdbError(f"{sent} is not a usable file name.")
    return Path(*parts)
