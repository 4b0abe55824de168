"""The share of a conclusion in every corpus, each counted in its own scheme."""

import os
from collections.abc import Sequence
from typing import Any

from corpusdb.analyses.count import count_query
from corpusdb.analyses.stats import count_rules, shares, warn_of_gaps
from corpusdb.analyses.typology.reasons import why_empty
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.relations import check_relations, with_relations
from corpusdb.query.selection import Selection
from corpusdb.query.vocabulary import warn_of_unknown
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.parser import RelationScope, parse_scope
from corpusdb.rules.conclusions import Variable, parse_conclusion
from corpusdb.rules.study import Study

Record = dict[str, Any]
Studies = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
SHARES = ["share", "share_low", "share_high"]
Counts = dict[str | None, dict[int, list[int]]]
"""n_s and n_sq by the value of the conclusion, if it has several, and by corpus id."""


def measure(store: Store, study: Study, selection: Selection) -> list[Record]:
    """A record per corpus, and per value if the conclusion has several."""
    counts: Counts = {}
    reasons: dict[int, str] = {}
    for (scope, conclusion), part in by_question(study, selection).items():
        request, question = parse_scope(scope), parse_conclusion(conclusion)
        if isinstance(request, RelationScope):
            with_relations(store, selection)
        found = _count(store, part, request, question)
        for value, by_corpus in found.items():
            counts.setdefault(value, {}).update(by_corpus)
        matched = {i for by_corpus in found.values() for i, (n_s, _) in by_corpus.items() if n_s}
        empty = [corpus for corpus in part.corpora if corpus.id not in matched]
        needs = [syntax.Test(question, "present")] if isinstance(question, syntax.Feature) else []
        reasons |= why_empty(store, request, empty, needs)
        # A catalog study names more labels than any one treebank uses.
        if matched and not study.from_catalog:
            _warn(store, part.only(*(c for c in part.corpora if c not in empty)), request, question)
    reasons |= {
        corpus.id: f"the study is not defined for {corpus.scheme.upper()}"
        for corpus in selection.corpora
        if not is_defined(study, corpus.scheme)
    }
    sizes = {i: n_s for by_corpus in counts.values() for i, (n_s, _) in by_corpus.items()}
    return [
        place(corpus)
        | {"study": study.name, "value": value}
        | shares(*by_corpus.get(corpus.id, [sizes.get(corpus.id, 0), 0]))
        | {"reason": reasons.get(corpus.id)}
        for value, by_corpus in (counts or {None: {}}).items()
        for corpus in selection.corpora
    ]


def by_question(study: Study, selection: Selection) -> dict[tuple[str, str], Selection]:
    """The corpora that each wording of a study is for."""
    groups: dict[tuple[str, str], list[Corpus]] = {}
    for corpus in selection.corpora:
        if is_defined(study, corpus.scheme):
            groups.setdefault(study.on(corpus.scheme), []).append(corpus)
    return {
        question: selection if len(group) == len(selection.corpora) else selection.only(*group)
        for question, group in groups.items()
    }


def place(corpus: Corpus) -> Record:
    return {"corpus": corpus.name, "language": corpus.language, "scheme": corpus.scheme}


def measure_name(record: Record) -> str:
    return record["study"] + ("" if record["value"] is None else f"={record['value']}")


def _count(
    store: Store,
    selection: Selection,
    scope: syntax.Request,
    question: syntax.Condition | Variable,
) -> Counts:
    if isinstance(question, tuple):
        return {None: count_rules(store, selection, scope, question, [])}
    if isinstance(scope, RelationScope):
        raise CorpusdbError("To compare relations, give one value, as in `R [label=causal]`.")
    found = store.rows(sql.to_sql(count_query(selection, scope, {"value": question})))
    found = [row for row in found if row[1] is not None]
    totals = {corpus_id: 0 for corpus_id, _, _ in found}
    for corpus_id, _, n in found:
        totals[corpus_id] += n
    counts: Counts = {}
    for corpus_id, value, n in sorted(found, key=lambda row: row[1]):
        counts.setdefault(str(value), {})[corpus_id] = [totals[corpus_id], n]
    return counts


def _warn(
    store: Store,
    selection: Selection,
    scope: syntax.Request,
    question: syntax.Condition | Variable,
) -> None:
    if not isinstance(question, tuple):
        return
    if isinstance(scope, RelationScope):
        check_relations(store, selection, scope, question)
    else:
        matched = [corpus.id for corpus in selection.corpora]
        warn_of_unknown(store, selection, scope, [syntax.Whether(question)], matched)
    warn_of_gaps(store, selection, scope, question)


def is_defined(study: Study, scheme: str) -> bool:
    return scheme in study.scope and scheme in study.conclusion
