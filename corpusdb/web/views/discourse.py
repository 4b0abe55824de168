"""Discourse relations: documents, an evaluation's scores, and its confusions."""

from typing import NamedTuple

from flask import Blueprint, request
from werkzeug import Response

from corpusdb.discourse.documents import documents_of, read_document
from corpusdb.engine.text import among
from corpusdb.render.discourse import evaluation, scores_plot
from corpusdb.render.document import document_plot
from corpusdb.web.calls import Call
from corpusdb.web.pages import Page, listed, page_of
from corpusdb.web.tables import behind, table_of
from corpusdb.web.workbench import bench

pages = Blueprint("discourse", __name__)


class Confusion(NamedTuple):
    n: int
    link: str


@pages.get("/discourse")
def discourse() -> Response:
    store = bench().reader
    with page_of("discourse-page.html", annotated=[], experiments=[]) as page, store.reading():
        experiments = store.column(
            "SELECT experiment FROM experiments WHERE protocol <> 'predict' "
            "GROUP BY experiment ORDER BY max(created_at) DESC"
        )
        annotated = store.rows(
            "SELECT corpus, count(DISTINCT document), count(*) FROM relations "
            "WHERE source = 'annotated' GROUP BY corpus ORDER BY corpus"
        )
        page.show(experiments=experiments, annotated=annotated)
        if name := request.args.get("experiment") or next(iter(experiments), None):
            call = Call.of("discourse scores", experiment=name)
            scores = call.run()
            page.show(name=name, table=table_of(scores, call), notes=scores.remarks, calls=[call])
            if "accuracy" in scores.columns:
                _show_confusions(page, name)
    return page.respond()


@pages.get("/discourse/document")
def document() -> Response:
    store, corpus = bench().reader, listed("corpus")
    experiment = request.args.get("experiment") or None
    with page_of("document.html", names=[], experiments=[]) as page, store.reading():
        whose = among("corpus", corpus) if corpus else "true"
        page.show(
            experiments=store.column(
                f"SELECT DISTINCT experiment FROM experiments WHERE {whose} ORDER BY 1"
            )
        )
        page.show(names=[name for _, name in documents_of(store, corpus, experiment)])
        found = read_document(store, corpus, request.args.get("document") or None, experiment)
        call = Call.of(
            "plot",
            kind="document",
            study=experiment and [experiment],
            corpus=[found.corpus],
            document=found.name,
        )
        page.show(document=found, svg=document_plot(found).inline("document"), calls=[call])
    return page.respond()


def _show_confusions(page: Page, experiment: str) -> None:
    """Of the system that the address names, and else of the most accurate."""
    found = evaluation(bench().reader, experiment)
    systems = {matrix.title: matrix for matrix in found.matrices}
    chosen = systems.get(request.args.get("system", "")) or found.matrices[0]
    call = Call.of("discourse confusions", experiment=experiment)
    lines = {
        gold: [
            Confusion(n, behind(call, {**chosen.system, "gold": gold, "predicted": label}))
            for label, n in zip(found.labels, line, strict=True)
        ]
        for gold, line in chosen.lines.items()
    }
    page.show(systems=list(systems), system=chosen.title, confusions=lines)
    page.show(chart=scores_plot(found).inline("scores"))
    page.values["calls"].append(call)
