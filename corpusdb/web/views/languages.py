"""Measures across corpora, the sentences behind a point, and rules recounted elsewhere."""

from collections.abc import Sequence

from flask import Blueprint, request
from werkzeug import Response

from corpusdb.analyses.typology.comparison import compare_measures
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.analyses.typology.verdicts import VERDICTS
from corpusdb.commands import Where
from corpusdb.errors import CorpusdbError
from corpusdb.query.selection import select
from corpusdb.render import comparison_plots as plots
from corpusdb.render.sections import axis_titles
from corpusdb.rules.catalog import catalog_names, find_study
from corpusdb.rules.runs.names import stored_names
from corpusdb.rules.runs.records import one_run
from corpusdb.rules.study import Study
from corpusdb.web import kept
from corpusdb.web.calls import Call
from corpusdb.web.pages import Page, address, listed, page_of
from corpusdb.web.sides import side_of
from corpusdb.web.tables import behind
from corpusdb.web.views.studies import address_of, title_of
from corpusdb.web.workbench import bench

pages = Blueprint("languages", __name__)

_FIRST = ["nominal-object-order", "adposition-order"]


@pages.get("/languages")
def languages() -> Response:
    names = list(dict.fromkeys(listed("study")))[:2] or _FIRST
    with page_of("languages.html", names=names) as page, bench().reader.reading():
        page.show(offered=[_study(name) for name in _known()])
        if page.values["corpora"]:
            studies, found = _measured(page, names)
            lines: dict[str, list[Measurement]] = {}
            for each in sorted(found, key=lambda each: (not each.is_measured, -(each.share or 0))):
                lines.setdefault(each.name, []).append(each)
            order = list(dict.fromkeys(each.name for each in found))
            page.show(measures=[lines[name] for name in order], link=_examples_of)
            if len(studies) == 2:
                titles = plots.first_measures(found, axis_titles(studies), 2)
                plot = plots.scatter_plot(plots.by_language(found), titles, link=_point)
                page.show(svg=plot.inline("languages"))
    return page.respond()


@pages.get("/languages/examples")
def examples() -> Response:
    store, value = bench().reader, request.args.get("value")
    with page_of("language.html") as page, store.reading():
        _, found = _measured(page, listed("study")[:2] or _FIRST)
        shown = []
        for each in found:
            if each.n_s and value in (None, str(each.value)):
                words = page.values["studies"][each.study].outcomes
                named = ("It holds", "It fails") if each.value is None else (each.value, "Others")
                matches = each.matches(store)
                sides = [
                    side_of(words.get("holds", named[0]), matches.answering(True), each.n_sq),
                    side_of(
                        words.get("fails", named[1]), matches.answering(False), each.n_s - each.n_sq
                    ),
                ]
                shown.append((each, sides))
        page.show(shown=shown)
    return page.respond()


@pages.get("/recount")
def recount() -> Response:
    with page_of("recount.html", verdicts=VERDICTS) as page:
        name, value = request.args.get("study", ""), request.args.get("value")
        run = one_run(bench().reader, name, listed("source"), value)
        page.show(run=run, title=title_of(run), back=address_of(run))
        call = Call.from_form("compare", rules=True, source=[run.corpus])
        found: dict[int, dict[str, list[tuple[dict[str, object], str]]]] = {}
        for row in call.run().records():
            if row["value"] == run.value:
                there = Call(call.command, {**call.given, "corpus": [row["corpus"]]})
                link = behind(there, {key: row[key] for key in ("value", "rank", "corpus")})
                found.setdefault(row["rank"], {}).setdefault(row["verdict"], []).append((row, link))
        page.show(found=found, calls=[call], downloads={"Excel": call.at(_format="xlsx")})
    return page.respond()


def _known() -> list[str]:
    return list(dict.fromkeys([*catalog_names(), *stored_names(bench().reader)]))


def _study(name: str) -> Study:
    """Never a file's."""
    if name not in _known():
        raise CorpusdbError(f"No study is called {name}.")
    return find_study(bench().reader, name)


def _measured(page: Page, names: Sequence[str]) -> tuple[list[Study], Sequence[Measurement]]:
    store, studies = bench().reader, list(map(_study, names))
    call = Call.of("compare", study=list(names), corpus=listed("corpus"))
    found = kept.answer(
        call,
        lambda: compare_measures(store, studies, select(store, Where(listed("corpus") or None))),
        lambda compared: len(compared.measurements),
    )
    page.show(studies={study.name: study for study in studies}, notes=found.notes, calls=[call])
    page.show(downloads={"Excel": call.at(_format="xlsx"), "TSV": call.at(_format="tsv")})
    return studies, found.measurements


def _examples_of(found: Measurement) -> str:
    return address("/languages/examples", study=found.study, corpus=found.corpus, value=found.value)


def _point(found: Measurement) -> str:
    corpora = [member.corpus for member in found.members or [found]]
    return address("/languages/examples", study=listed("study"), corpus=corpora)
