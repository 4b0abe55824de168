"""The `extract` command."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace as changed
from typing import Any

from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.relations import with_relations
from corpusdb.query.selection import Folders, reading_from, select
from corpusdb.result import Result
from corpusdb.rules.catalog import find_study
from corpusdb.rules.jobs import plan, run_jobs
from corpusdb.rules.relations import is_about_relations
from corpusdb.rules.rules import rules_of_runs
from corpusdb.rules.settings import DEFAULT_RESAMPLES, Settings
from corpusdb.rules.study import Study, for_both


def extract(
    store: Store,
    /,
    study: str | os.PathLike[str] | None = None,
    *,
    scope: str | None = None,
    conclusion: str | None = None,
    name: str | None = None,
    corpus: Names = None,
    split: Names = None,
    file: Names = None,
    document: Names = None,
    meta: Names | Mapping[str, Names] = None,
    pool: bool = False,
    contrast: str | None = None,
    held_out: str | None = None,
    predictor: Names = None,
    exclude: Names = None,
    lemmas: bool = False,
    weight: bool = False,
    length: bool = False,
    replace: bool = False,
    all: bool = False,
    stability: int | bool = 0,
    balance: bool = False,
    spark: Folders = None,
    master: str | None = None,
    sample: int | None = None,
    **learning: Any,
) -> Result:
    """Learn a study's rules on each corpus, store them, and give them.

    `study` is a catalog name or a YAML file; or give a `scope` and a `conclusion`. `learning`
    takes `degree`, `min_count`, `learner`, `solver`, `alpha_start`, `alpha_end`, `alpha_num`,
    `max_depth` and `seed`.
    """
    if unknown := learning.keys() - Settings.__annotations__:
        raise CorpusdbError(f"Unknown option: {', '.join(sorted(unknown))}.")
    resamples = DEFAULT_RESAMPLES if stability is True else int(stability)
    settings = Settings(**learning, stability=resamples, balance=balance or bool(contrast))
    if contrast:
        if conclusion:
            raise CorpusdbError("--contrast takes the place of a conclusion. Give only one.")
        conclusion = f"meta.{contrast.removeprefix('meta.')}"
    if sample is not None and not spark:
        raise CorpusdbError("--sample goes with --spark FOLDER.")
    with (
        reading_from(store, spark, master) if spark or master else nullcontext(store) as source,
        store.reading(writable=True, create=bool(spark)),
    ):
        asked = _define(store, study, scope, conclusion, name, contrast)
        asked = changed(
            asked,
            predictors=asked.predictors | {text: text for text in as_list(predictor)},
            exclude=asked.exclude + as_list(exclude),
            lemmas=asked.lemmas or lemmas,
            weight=asked.weight or weight,
            length=asked.length or length,
        )
        selection = select(
            source, corpus=corpus, split=split, file=file, document=document, meta=meta
        )
        if is_about_relations(asked):
            selection = with_relations(source, selection)
        is_pooled = pool or _is_about_corpora(asked)
        jobs = plan(source, asked, selection, settings, pool=is_pooled, held_out=held_out)
        if spark:
            from corpusdb.rules import spark_jobs

            runs, notes = spark_jobs.run_jobs(store, source, jobs, sample, replace)
        else:
            runs, notes = run_jobs(store, jobs, replace=replace)
        rows = rules_of_runs(store, runs, all=all)
    rows.notes = notes + rows.notes
    return rows


def _define(
    store: Store,
    study: str | os.PathLike[str] | None,
    scope: str | None,
    conclusion: str | None,
    name: str | None,
    contrast: str | None,
) -> Study:
    if study is not None:
        found = find_study(store, study)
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
            exclude=[] if conclusion else found.exclude,
        )
    if name is not None and not name.strip():
        raise CorpusdbError("A study needs a name.")
    return changed(found, name=name or found.name)


def _is_about_corpora(study: Study) -> bool:
    """Whether Q is which corpus or language an occurrence is from, which takes several at once."""
    return any(re.match(r"meta\.(corpus|language)\b", text) for text in study.conclusion.values())
