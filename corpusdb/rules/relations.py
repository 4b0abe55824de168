"""A study whose scope is discourse relations: its observations, and its rules' examples."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sqlglot import exp

from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query import relations
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.keys import key_text
from corpusdb.request.parser import RelationScope, parse_condition, parse_scope
from corpusdb.result import Result
from corpusdb.rules.attributes import Predictor
from corpusdb.rules.conclusions import answerable, as_blocks, parse_conclusion
from corpusdb.rules.extraction.observe import Observations, Occurrences, read_matrix, scheme_of
from corpusdb.rules.space import EXCLUDED, GIVES_Q_AWAY, Exclusions, Key
from corpusdb.rules.study import Study

_FEATURES = f"""
    SELECT run, 'R' AS node, 'own' AS place, kind, item, list(occurrence) AS rows FROM (
        SELECT run, occurrence, name AS kind, item FROM (
            SELECT run, occurrence, {", ".join(relations.ATTRIBUTES)}
            FROM study_scope JOIN relation_attributes USING (relation)
        ) UNPIVOT (item FOR name IN ({", ".join(relations.ATTRIBUTES)}))
        UNION ALL SELECT run, occurrence, 'clause', unnest(holds)::VARCHAR FROM study_scope
    ) GROUP BY ALL"""


@dataclass(frozen=True)
class _Relations(Occurrences):
    relation: np.ndarray = field(kw_only=True)

    @contextmanager
    def as_query(self, store: Store, q: np.ndarray | None = None, run: int = 0) -> Iterator[str]:
        numbered = {"occurrence": np.arange(len(self.relation)), "relation": self.relation}
        with super().as_query(store, q, run) as rows, store.registered("numbered", numbered):
            yield f"SELECT o.*, relation FROM ({rows}) AS o JOIN numbered USING (occurrence)"


def is_about_relations(study: Study) -> bool:
    return any(isinstance(parse_scope(text), RelationScope) for text in study.scope.values())


def observe_relations(
    store: Store,
    study: Study,
    selection: Selection,
    min_count: int,
    like: Observations | None = None,
) -> Observations:
    """With `like`, the matrix has the same columns as that one."""
    scope, conclusion = study.on(scheme_of(selection))
    question = parse_conclusion(conclusion)
    scope = answerable(scope, conclusion)
    if not isinstance(question, tuple | syntax.Feature):
        raise CorpusdbError("The conclusion must be about the relation, such as R.label.")
    request = parse_scope(scope)
    asked = question if isinstance(question, tuple) else parse_condition(conclusion)
    own = [Predictor(name, as_blocks(text), name) for name, text in study.predictors.items()]
    match = relations.match_scope(selection, request)
    [node] = match.nodes
    columns: dict[str, exp.Expr] = {c: match.home[c] for c in ("relation", "sentence", "node")}
    columns["q"] = match.holds(asked) if isinstance(question, tuple) else key_text(match, question)
    columns |= {f"p{i}": match.holds(parse_condition(p.blocks)) for i, p in enumerate(own)}
    relations.check_relations(store, selection, request, asked)
    found = store.arrays(f"{sql.to_sql(match.select(columns))} ORDER BY 1")
    holds = [found[f"p{i}"] for i in range(len(own))]
    occurrences = _Relations(found["sentence"], [found["node"]], holds, relation=found["relation"])

    telling = {name for name, _ in relations.tests_of(asked)}
    for family in (relations.LABELS, relations.MARKING):
        telling.update(family if telling.intersection(family) else ())
    left_out, exclusions = {}, Exclusions(study.exclude)

    def choose(counts: dict[Any, int]) -> dict[Key, Predictor]:
        keys = {}
        for key in sorted(counts, key=_simplest_first):
            name, value = key[2:]
            if name == "clause":
                keys[key] = own[int(value)]
                continue
            pattern = f"{node}.{name}={value}"
            is_excluded = exclusions.match(pattern, f"{node}.{name}")
            if name in telling:
                left_out[pattern] = GIVES_Q_AWAY
            elif is_excluded:
                left_out[pattern] = EXCLUDED
            elif counts[key] >= min_count and (study.lemmas or not name.endswith("_lemma")):
                blocks = f"with {{ {node} [{name}={syntax.quote(value)}] }}"
                keys[key] = Predictor(pattern, blocks, f"node:{node}:own:{name}={value}")
        return keys

    matrix = read_matrix(store, occurrences, _FEATURES, choose, like)
    return Observations(
        f"{scope}\n{selection.subcorpus}".strip(),
        conclusion,
        np.asarray(found["q"]),
        occurrences,
        [node],
        matrix.incidence,
        matrix.predictors,
        _FEATURES,
        matrix.keys,
        left_out | matrix.constant,
        exclusions.unused,
    )


def _simplest_first(key: Key) -> tuple[int, str]:
    return ("clause", *relations.ATTRIBUTES).index(key[2]), key[3]


def relation_examples(
    store: Store, rule: dict[str, Any], only_exceptions: bool, limit: int | None
) -> Result:
    """A rule's relations, then its exceptions, with both units. `limit` keeps the shortest."""
    columns = ["corpus", "document", "relation", "kind", "q", "label", "unit1", "unit2"]
    is_exception = f"q <> {rule['direction'] == 'Q'}"

    def shown(most: int | None) -> list[tuple[Any, ...]]:
        order = "relation" if most is None else "length(text1 || text2), relation"
        first = f"QUALIFY row_number() OVER (PARTITION BY q ORDER BY {order}) <= {most}"
        return store.rows(
            f"""SELECT corpus, document, relation, if({is_exception}, 'exception', 'example'), q,
                       label, text1, text2
                FROM rule_matches JOIN scope_matches USING (run, occurrence)
                JOIN relation_texts USING (relation)
                WHERE run = {rule["run"]} AND rank = {rule["rank"]}
                  AND {is_exception if only_exceptions else "true"}
                {"" if most is None else first} ORDER BY 4, {order}"""
        )

    some = Result(columns, shown(10 if limit is None else limit)).records()
    return Result(
        columns, shown(limit), summary=Result.of(some, ["kind", "label", "unit1", "unit2"])
    )
