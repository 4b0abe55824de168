"""The `extract` command."""

import hashlib
import json
import re
from contextlib import nullcontext
from dataclasses import replace as changed
from functools import partial
from typing import Annotated

from corpusdb.commands import File, Files, Option, Spark, Where, command
from corpusdb.engine.source import reading_from
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.selection import select
from corpusdb.result import Result
from corpusdb.rules.catalog import (
    catalog_names,
    catalog_study,
    find_study,
    several_studies,
    study_names,
)
from corpusdb.rules.extraction.jobs import run_jobs
from corpusdb.rules.extraction.plan import plan, repeated
from corpusdb.rules.rules import LeftOut, show_runs
from corpusdb.rules.runs.records import runs_of
from corpusdb.rules.settings import Options
from corpusdb.rules.study import Study, for_both


@command(writes=True)
def extract(
    store: Store,
    study: Annotated[Files, "A stored study, a catalog name or a YAML file; or a glob."] = None,
    *,
    scope: Annotated[str | None, Option("REQUEST", "The cases to count, in Grew.")] = None,
    conclusion: Annotated[
        str | None, Option("CLAUSES", "What is asked of each, or a key such as Y.Case.")
    ] = None,
    contrast: Annotated[
        str | None,
        Option("KEY", "Learn what sets corpora, languages or the values of any key apart."),
    ] = None,
    name: Annotated[str | None, "The name to store the rules under."] = None,
    where: Where,
    pool: Annotated[bool | None, "Learn from the corpora together."] = None,
    options: Options,
    fresh: Annotated[bool, "Start from the defaults, not from the stored settings."] = False,
    replace: Annotated[bool, "Delete rules that answer another question under this name."] = False,
    cores: Annotated[
        int | None, Option("N", "Processes that learn at once (one per core).", least=1, most=256)
    ] = None,
    spark: Spark,
    all: Annotated[bool, "Show every rule, not only the outline."] = False,
    left_out: LeftOut = False,
) -> Result:
    """Learn and store the rules of a study: a catalog name, or a YAML file of ours or Grex's.

    A study that is stored already repeats its settings and its choice of sentences, except for
    those that you give. Given a glob or several studies, it skips those that are up to date, and
    gives a row per study and corpus.

    Examples:
      corpusdb extract subject-inversion
      corpusdb extract adjective-order --lemmas --held-out test --stability 50
      corpusdb extract --scope 'pattern { V -[comp:obj]-> O }' --conclusion 'O << V' --name clitics
      corpusdb extract '*'
    """
    if options.sample is not None and not spark.spark:
        raise CorpusdbError("--sample goes with --spark FOLDER.")
    if names := several_studies(store, study):
        of_one: dict[str, object] = {"scope": scope, "conclusion": conclusion, "name": name}
        of_one |= {"contrast": contrast, "all": all, "left-out": left_out}
        of_one["spark"] = spark.spark or spark.master
        for flag in filter(of_one.get, of_one):
            raise CorpusdbError(f"--{flag} goes with one study, not with a glob or several.")
        from corpusdb.rules.survey import survey

        return survey(
            store, names, where, options, pool=pool, fresh=fresh, replace=replace, cores=cores
        )
    study = next(iter(study_names(study, [])), None)
    if contrast:
        if conclusion:
            raise CorpusdbError("--contrast takes the place of a conclusion. Give only one.")
        is_bare_name = re.fullmatch(r"\w[\w:-]*(\[.*\])?", contrast)
        conclusion = f"meta.{contrast}" if is_bare_name else contrast
        options = changed(options, balance=options.balance is not False)
    exports = reading_from(store, spark)
    with (
        exports if spark.spark or spark.master else nullcontext(store) as source,
        store.reading(writable=True, create=bool(spark.spark)),
    ):
        asked = _define(store, study, scope, conclusion, name, contrast, fresh)
        selection = select(source, where, asked.kind)
        earlier = [] if scope or conclusion else runs_of(store, str(study))
        if fresh and earlier and asked.from_catalog and study in catalog_names():
            asked = changed(catalog_study(str(study)), name=asked.name)
        earlier, asked = ([], changed(asked, recipe=None)) if fresh else (earlier, asked)
        jobs = plan(
            source,
            asked,
            selection,
            options,
            earlier,
            pool=pool,
            corpora_are_named=where.names_corpora,
            adds_corpora=asked.from_catalog and study in catalog_names(),
        )
        work = None
        if spark.spark:
            from corpusdb.rules.extraction.spark import work_on_spark

            work = partial(work_on_spark, source)
        runs, notes = run_jobs(store, jobs, replace=replace, cores=cores, work=work)
        rows = show_runs(store, runs, all, left_out=left_out)
    rows.notes[:0] = repeated(jobs, selection, options, asked) + notes
    return rows


def _define(
    store: Store,
    study: File | None,
    scope: str | None,
    conclusion: str | None,
    name: str | None,
    contrast: str | None,
    fresh: bool,
) -> Study:
    if study is not None:
        found = find_study(store, study, renewing=fresh)
    elif scope and conclusion:
        found = Study("study", {}, {})
    else:
        raise CorpusdbError("Name a study, or give both --scope and --conclusion.")
    if scope or conclusion:
        # Another question gets another name, so that it never takes the place of the first.
        mark = hashlib.sha256(json.dumps([scope, conclusion]).encode()).hexdigest()[:6]
        found = changed(
            found,
            name=f"{found.name}-by-{contrast}"
            if contrast and not scope
            else f"{found.name}-{mark}",
            scope=for_both(scope) if scope else found.scope,
            conclusion=for_both(conclusion) if conclusion else found.conclusion,
            title=None,
            description=None,
            topic=None,
            wals=None,
            nodes={} if scope else found.nodes,
            outcomes={},
            phenomenon=None,
            from_catalog=False,
            exclude=[] if conclusion else found.exclude,
        )
    return changed(found, name=name or found.name)
