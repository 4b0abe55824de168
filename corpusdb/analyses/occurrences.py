"""The `occurrences` command: a study as a table for regression."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from operator import itemgetter
from typing import Annotated, Any

from corpusdb.commands import File, Where, command
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.query.columns import Column, Columns, Field, keys_among, parse_columns
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection, select
from corpusdb.request.joins import Names
from corpusdb.request.parser import parse_condition
from corpusdb.request.syntax import META, Feature, Measure, Whether
from corpusdb.result import Result
from corpusdb.rules.catalog import find_study
from corpusdb.rules.extraction.plan import Job, plan
from corpusdb.rules.runs.records import Run, runs_of
from corpusdb.rules.settings import Options
from corpusdb.rules.study import Study
from corpusdb.rules.wording.statements import Phrasing

MOST_RULES = 20
# Ends the name of a column of FEATS, which is spread over a column for each feature.
_BUNDLE = " feats"
# A leading zero marks an identifier.
_NUMBER = r"-?(0|[1-9][0-9]{0,14})([.][0-9]+)?"


@command
def occurrences(
    store: Store,
    study: Annotated[File, "A stored study, a catalog name or a YAML file."],
    *,
    columns: Columns = (),
    where: Where,
) -> Result:
    """Give a row per occurrence of a study, with its outcome and factors, for a regression.

    Examples:
      corpusdb occurrences subject-inversion --columns 'subject=text(Y)' -o inversion.tsv
    """
    own = parse_columns(columns)
    with store.reading():
        asked, runs = find_study(store, study), runs_of(store, os.fspath(study))
        chosen = select(store, where, asked.kind)
        jobs = plan(store, asked, chosen, Options(), runs, corpora_are_named=where.names_corpora)
        metadata = _metadata(store, [c.id for job in jobs for c in job.selection.corpora])
        # Each corpus has rules of its own, which would not mean the same down a column.
        stored = [run for run in runs if [run.corpus] == [job.corpus for job in jobs]]
        rules = _rules(stored[0]) if len(stored) == 1 else {}
        pages, numeric, meanings = [], set(), set()
        for each, selection in _together(jobs):
            texts = each.on(selection.corpora[0].scheme)
            matches = Matches(store, Question.parse(*texts, selection))
            kind = matches.question.kind
            wanted = {"q": matches.question.key, **_of_nodes(matches)}
            wanted |= {name: Whether(parse_condition(p)) for name, (p, _) in rules.items()}
            names = Names(*map(str.lower, [*kind.headings, *kind.contents, *wanted, "sentence"]))
            about = {names.fresh(_plain(key)): key for key in metadata if key not in kind.headings}
            numeric |= {name for name, key in about.items() if metadata[key] and name not in own}
            wanted = {name: Feature(META, (key,)) for name, key in about.items()} | wanted
            bundles = {_plain(n) + _BUNDLE: _bundles(matches, n) for n in matches.question.words}
            pages.append(_spread(matches.page(columns=wanted | own), bundles))
            if not matches.question.is_categorical:
                meanings.add(Phrasing(each, *texts).outcomes[True])
            if own:
                diagnose(matches, keys_among(own), names=not asked.from_catalog)
    last = pages[0].columns[-1]
    header = [*dict.fromkeys(name for page in pages for name in page.columns[:-1]), last]
    notes = [f"q is Yes where {meaning}." for meaning in sorted(meanings)]
    notes += [f"{name}: {pattern}" for name, (_, pattern) in rules.items()]
    return Result(header, _rows(pages, header, numeric), notes, kinds=pages[0].kinds)


def _together(jobs: Sequence[Job]) -> Iterator[tuple[Study, Selection]]:
    """Neighbours that ask the same make one query, if their text is stored in that order."""
    runs: list[tuple[object, Study, Selection]] = []
    for job in jobs:
        selection = replace(job.selection, subcorpus=job.subcorpus)
        first = selection.corpora[0]
        asked = job.study, first.scheme, selection.subcorpus, selection.enhanced
        if runs and runs[-1][0] == asked and runs[-1][2].corpora[-1].id < first.id:
            selection = selection.only(*runs.pop()[2].corpora, *selection.corpora)
        runs.append((asked, job.study, selection))
    return ((study, some) for _, study, selection in runs for some in selection.batches())


def _metadata(store: Store, corpus_ids: Sequence[int]) -> dict[str, bool]:
    """The keys that group sentences, unlike a translation, and whether their values are numbers."""
    chosen = among("corpus_id", corpus_ids)
    attached = f"FROM attached_metadata JOIN corpora USING (corpus) WHERE {chosen}"
    found = store.rows(f"""
        SELECT name, bool_and(full_match(value, '{_NUMBER}'))
        FROM (
            SELECT unnest(map_keys(metadata)) AS name, unnest(map_values(metadata)) AS value
            FROM sentences WHERE {chosen}
        )
        WHERE NOT full_match(name, 'corpus|document|sent_id|text(_.*)?|new(doc|par).*|global[.].*')
        GROUP BY name
        HAVING 2 * count(DISTINCT value) <= count(*) OR 2 * count_if(value LIKE '% %') < count(*)
            OR name LIKE 'speaker%'
            OR name IN (SELECT name {attached})
        ORDER BY name
    """)
    return {"document": False, "file": False} | dict(found)


def _of_nodes(matches: Matches) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for node, kind in matches.question.kinds.items():
        name = _plain(node)
        if node not in matches.question.words:
            columns |= {f"{name}_{each}": Feature(node, (each,)) for each in kind.attributes}
            continue
        columns[f"{name}_id"] = Field(node, "id")
        columns |= {f"{name}_{each}": Feature(node, (each,)) for each in ("form", "lemma", "upos")}
        columns[f"{name}_deprel"] = Field(node, "deprel")
        columns[f"{name}_weight"] = Measure("proj_size", (node,))
        columns[f"{name}{_BUNDLE}"] = Field(node, "feats")
    for pair in combinations(matches.question.words, 2):
        columns[_plain("_".join([*pair, "distance"]))] = Measure("length", pair)
    return columns | {"sentence_words": Field(META, "words")}


def _bundles(matches: Matches, node: str) -> dict[str | None, dict[str, str]]:
    """Each FEATS that the node has anywhere in the scope, with its values by column."""
    query = matches.select(lambda match: {"feats": match.node(node)["feats"]})
    return {
        bundle: {
            _plain(f"{node}_{name.replace('[', '__')}"): value
            for name, value in reversed(re.findall(r"(?:^|\|)([^|=]+)=([^|]+)", bundle or ""))
        }
        for bundle in matches.store.column(query.distinct(copy=False))
    }


def _spread(page: Result, bundles: Mapping[str, Mapping[str | None, Mapping[str, str]]]) -> Result:
    """Splitting each distinct FEATS here takes a third of the time that the query would."""
    columns, steps = list(page.columns), []
    for column, found in bundles.items():
        names = sorted({name for values in found.values() for name in values} - {*columns})
        place = columns.index(column)
        columns[place : place + 1] = names
        steps.append((place, {b: list(map(values.get, names)) for b, values in found.items()}))

    def rows() -> Iterator[list[Any]]:
        for row in map(list, page.rows):
            for place, cells in steps:
                row[place : place + 1] = cells[row[place]]
            yield row

    return replace(page, columns=columns, rows=rows())


def _rules(run: Run) -> dict[str, tuple[str, str]]:
    rules = [rule for rule in run.rules if rule.in_outline][:MOST_RULES]
    return {f"rule_{rule.rank}": (rule.predictor, rule.pattern) for rule in rules}


def _rows(
    pages: Sequence[Result], header: Sequence[str], numeric: set[str]
) -> Iterator[Sequence[Any]]:
    for page in pages:
        places = {name: place for place, name in enumerate(page.columns)}
        numbers = [places[name] for name in numeric & places.keys()]
        # A column that this page lacks is read from one more cell, which is empty.
        in_order = itemgetter(*(places.get(name, -1) for name in header))
        for row in map(list, page.rows):
            for place in numbers:
                row[place] = _number(row[place])
            row.append(None)
            yield in_order(row)


def _number(text: str | None) -> float | None:
    return None if text is None else float(text) if "." in text else int(text)


def _plain(name: str) -> str:
    """A name that a model's formula can hold."""
    return re.sub(r"\W+", "_", name).strip("_") or "key"
