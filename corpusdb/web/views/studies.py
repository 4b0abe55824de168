"""Asking why: rules learned from a search, each with its sentences, and learned again."""

import re
from dataclasses import asdict

from flask import Blueprint, redirect, request
from werkzeug import Response

from corpusdb.commands import Where
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError, collected
from corpusdb.query.matches import Matches
from corpusdb.query.question import parse_any_key
from corpusdb.render.examples import examples_of
from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.rules.catalog import find_studies
from corpusdb.rules.findings import finding_of
from corpusdb.rules.runs.names import require_study
from corpusdb.rules.runs.records import Run, read_runs
from corpusdb.rules.runs.table import details, in_its_place, quality, verdict
from corpusdb.web.calls import Call
from corpusdb.web.pages import Page, address, listed, page_of
from corpusdb.web.sides import SHOWN, search_for
from corpusdb.web.workbench import bench

pages = Blueprint("studies", __name__)

# For each study and value: its largest run, and its corpora, cases and rules in all.
_STORED = """
SELECT arg_max(run, n_s), count(*), sum(n_s), coalesce(sum(lines), 0) FROM runs
LEFT JOIN (SELECT run, count(*) AS lines FROM rules WHERE in_outline GROUP BY run) USING (run)
WHERE n_s > 0 GROUP BY study, value
"""


@pages.get("/studies")
def studies() -> Response:
    with page_of("studies.html", runs=[], catalog=[]) as page:
        sizes = {run: rest for run, *rest in bench().reader.rows(_STORED)}
        runs = read_runs(bench().reader, among("run", sizes))
        runs.sort(key=lambda run: run.definition.from_catalog)
        page.show(runs=[(run, title_of(run), address_of(run), *sizes[run.run]) for run in runs])
        page.show(catalog=find_studies(bench().reader, None))
    return page.respond()


@pages.post("/study/new")
def learn() -> Response:
    """From a study's name, or from a search with a key and the one of its values to explain."""
    if "study" in request.form:
        return _extracted(Call.from_form("extract"))
    where = Where(listed("corpus"), enhanced="enhanced" in request.form)
    scope, key = parse_request(request.form["request"]), parse_any_key(request.form["key"])
    question = Matches.of(bench().reader, scope, where, key).question.outcome(request.form["value"])
    return _extracted(
        Call.from_form("extract", scope=question.scope_text, conclusion=question.conclusion_text)
    )


@pages.route("/study", methods=["GET", "POST"])
def study() -> Response:
    with page_of("study.html") as page:
        run = _run(page)
        lines = [(line, in_its_place(run, line)) for line in run.lines("_all" in request.args)]
        page.show(run=run, lines=lines, attributes=_attributes(run))
        used = re.findall(r"\w+(?:\.\w+)+", " ".join(rule.pattern for rule, _ in run.outline))
        page.show(used=[name for name in dict.fromkeys(used) if name in page.values["attributes"]])
        page.show(title=title_of(run), verdict=verdict(run), quality=quality(run))
        page.show(finding=finding_of(bench().reader, run))
        page.values["warnings"] += bench().warnings.get(run.run, [])
        if request.method == "POST":
            return _extracted(_again(run), run.value)
        which = {"study": run.study, "corpus": [run.corpus], "value": run.value}
        page.show(
            scope=search_for(run.matches(bench().reader), by=run.conclusion),
            calls=[_learning(run), Call.of("rules", **which)],
        )
        page.show(downloads={"Excel": page.values["calls"][1].at(_format="xlsx")})
        if not bench().is_public:
            for label, ending in (("Markdown", "md"), ("LaTeX", "tex"), ("YAML", "yaml")):
                call = Call.of("export", format=label.lower(), **which)
                page.values["downloads"][label] = call.at(_format=ending)
    return page.respond()


@pages.get("/study/rule")
def rule() -> Response:
    with page_of("rule.html") as page, bench().reader.reading():
        run = _run(page)
        found = run.rule(request.args.get("rank", 1, type=int))
        matches = run.matches(bench().reader).where(parse_condition(found.predictor))
        is_q = found.direction == "Q"
        examples = examples_of(bench().reader, run, [found], SHOWN).get(found.rank, [])
        sides = [
            (search_for(matches.answering(q), _view="trees"), [e for e in examples if e.q == q])
            for q in (is_q, not is_q)
        ]
        page.show(language=matches.question.selection.corpora[0].language or "")
        page.show(title=title_of(run), rule=found, sides=sides, details=details(run, found))
    return page.respond()


def title_of(run: Run) -> str:
    if not run.definition.title:
        return f"When {run.phrasing.outcomes[True]}"
    return run.title if run.value is None else f"{run.title}: {run.value}"


def address_of(run: Run) -> str:
    return address("/study", study=run.study, corpus=run.corpus, value=run.value)


def _run(page: Page) -> Run:
    """The first that the address can mean. The page offers the study's others."""
    store, study = bench().reader, request.args.get("study", "")
    require_study(store, study)
    stored = store.rows(
        f"SELECT run, corpus, value, n_s > 0 FROM runs WHERE study = {literal(study)} "
        "ORDER BY corpus, run"
    )
    page.show(others=[(run, corpus, value) for run, corpus, value, has in stored if has])
    corpus, value = request.args.get("corpus"), request.args.get("value")
    chosen = [row for row in stored if corpus in (None, row[1]) and value in (None, row[2])]
    if not chosen:
        raise CorpusdbError(f"{study} has no rules for that corpus or value.")
    return read_runs(store, f"run = {max(chosen, key=lambda row: row[3])[0]}")[0]


def _attributes(run: Run) -> list[str]:
    return bench().reader.column(
        "SELECT DISTINCT regexp_replace(attribute, '[<>]?=.*', '') FROM attributes "
        f"WHERE run = {run.run} AND left_out IS NULL ORDER BY 1"
    )


def _learning(run: Run) -> Call:
    """A stored study repeats its own settings."""
    return Call.of("extract", study=run.study, corpus=list(run.pooled))


def _again(run: Run) -> Call:
    """With the form's predictors, under the form's name."""
    exclude, predictor = listed("exclude"), listed("predictor")
    given = {**_learning(run).given, "exclude": exclude, "predictor": predictor}
    if (run.settings.exclude and not exclude) or (run.settings.predictor and not predictor):
        # An empty list means "as stored", so start afresh and give all the rest.
        if run.subcorpus:
            raise CorpusdbError("To empty that list, run `corpusdb extract` with --fresh.")
        given = asdict(run.settings) | given
        given |= {"fresh": True, "enhanced": run.enhanced, "pool": len(run.pooled) > 1 or None}
    return Call.of("extract", **given, name=request.form.get("name", "").strip())


def _extracted(call: Call, value: str | None = None) -> Response:
    last = bench().reader.value("SELECT coalesce(max(run), 0) FROM runs")
    with collected() as warnings:
        call.run()
    new = read_runs(bench().reader, f"run > {last}")
    if not new:
        raise CorpusdbError("Nothing was learned: no corpus has a match of the scope.")
    bench().warnings |= {run.run: warnings for run in new}
    return redirect(address_of(max(new, key=lambda run: run.value == value)), 303)
