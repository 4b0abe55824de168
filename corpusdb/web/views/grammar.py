"""A corpus's sketch from the catalog: the report, under the workbench's bar."""

from functools import lru_cache

from flask import Blueprint, redirect, request
from werkzeug import Response

from corpusdb.engine.corpora import select_corpora
from corpusdb.engine.store import Store
from corpusdb.render.contents import Contents, contents
from corpusdb.render.sketch import NotExtracted, current_runs, sketched
from corpusdb.rules.catalog import find_studies
from corpusdb.shell.vocabulary import file_state
from corpusdb.web.calls import Call
from corpusdb.web.pages import Page, address, listed, page_of
from corpusdb.web.workbench import bench

pages = Blueprint("grammar", __name__)


@pages.route("/grammar", methods=["GET", "POST"])
def grammar() -> Response:
    store = bench().store if request.method == "POST" else bench().reader
    with page_of("sketches.html", sketched=[], missing=None) as page, store.reading():
        studies = find_studies(store, None)
        page.show(sketched=[c.name for c in sketched(store, page.values["corpora"], studies)])
        chosen = select_corpora(store, listed("corpus")) if listed("corpus") else []
        if len(chosen) == 1 and request.method == "POST":
            current_runs(store, [(study, chosen[0]) for study in studies])
            return redirect(address("/grammar", corpus=chosen[0].name), 303)
        if len(chosen) == 1:
            try:
                found = _sketch(store, chosen[0].name, file_state(store))
            except NotExtracted:
                page.show(missing=chosen[0].name)
            else:
                call = Call.of("report", corpus=[chosen[0].name])
                return Page("sketch.html", **vars(found), calls=[call]).respond()
    return page.respond()


@lru_cache(maxsize=4)
def _sketch(store: Store, corpus: str, _state: object) -> Contents:
    return contents(store, corpus=[corpus])
