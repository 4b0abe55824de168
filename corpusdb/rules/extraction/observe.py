"""A study's occurrences in some corpora, as a matrix of attributes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from sqlglot import exp

from corpusdb.engine.matrix import read_entries
from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import CorpusdbError
from corpusdb.learn.matrix import Incidence
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.compiler import Match
from corpusdb.request.keys import key_text
from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.rules.attributes import Predictor
from corpusdb.rules.conclusions import Variable, answerable, parse_conclusion, with_value
from corpusdb.rules.features import features_query
from corpusdb.rules.space import RESTATES_S, Key, Space
from corpusdb.rules.study import Study


@dataclass(frozen=True)
class Occurrences:
    """A row of each array per occurrence, in text order."""

    sentence: np.ndarray
    nodes: Sequence[np.ndarray]
    holds: Sequence[np.ndarray] = ()
    """For each predictor that is written as clauses."""

    @contextmanager
    def as_query(self, store: Store, q: np.ndarray | None = None, run: int = 0) -> Iterator[str]:
        """A query with the columns of `scope_matches`."""
        columns = {"occurrence": np.arange(len(self.sentence)), "sentence": self.sentence}
        columns["q"] = np.zeros(len(self.sentence), bool) if q is None else q
        columns |= {f"node{i}": values for i, values in enumerate(self.nodes)}
        columns |= {f"holds{i}": values for i, values in enumerate(self.holds)}
        nodes = ", ".join(f"node{i}" for i in range(len(self.nodes)))
        holds = "".join(f" || if(holds{i}, [{i}], [])" for i in range(len(self.holds)))
        with store.registered("observed", columns):
            yield (
                f"SELECT occurrence::INTEGER AS occurrence, sentence, q, "
                f"[{nodes}]::BIGINT[] AS nodes, []::INTEGER[]{holds} AS holds, "
                f"{run} AS run FROM observed"
            )


@dataclass(frozen=True)
class Observations:
    """All that learning needs, and all that is stored beside the rules."""

    scope: str
    conclusion: str
    answers: np.ndarray
    """Q for each occurrence: true or false, or one of several values."""
    occurrences: Occurrences
    node_names: Sequence[str]
    incidence: Incidence
    predictors: Sequence[Predictor]
    """One per column."""
    features_sql: str | None = None
    keys: Mapping[Key, Predictor] = field(default_factory=dict)
    """Which rows of `features_sql` make which column."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    unused_exclusions: Mapping[str, str] = field(default_factory=dict)
    """Each with a hint."""
    compared: Sequence[np.ndarray] = ()
    """For agreement, the values of its two sides, as numbers, with -1 for none."""

    def outcomes(self, min_count: int, most: int) -> list[tuple[str | None, str]]:
        """Each yes/no question, as its value and its conclusion."""
        if self.answers.dtype == bool or not len(self.answers):
            return [(None, self.conclusion)]
        values, counts = np.unique(self.answers, return_counts=True)
        commonest = np.argsort(-counts, kind="stable")[:most]
        kept = [i for i in commonest if counts[i] >= min_count] or commonest[:1].tolist()
        return [(str(values[i]), with_value(self.conclusion, str(values[i]))) for i in kept]

    def y(self, value: str | None) -> np.ndarray:
        return self.answers.astype(bool) if value is None else self.answers == value


def scheme_of(selection: Selection) -> str:
    schemes = {corpus.scheme for corpus in selection.corpora}
    if len(schemes) > 1:
        raise CorpusdbError(
            "UD and SUD corpora cannot be pooled: the same request means different things in "
            "each. Choose corpora of one scheme with --corpus."
        )
    return schemes.pop()


def observe(
    store: Store,
    study: Study,
    selection: Selection,
    min_count: int,
    like: Observations | None = None,
    read: Callable[[exp.Select], dict[str, np.ndarray]] | None = None,
) -> Observations:
    """With `like`, the matrix has that one's columns. `read` may choose among the occurrences."""
    scheme = scheme_of(selection)
    scope, conclusion = study.on(scheme)
    question = parse_conclusion(conclusion)
    scope = answerable(scope, conclusion)
    request = parse_request(scope)
    inventory = store.rows(
        "SELECT DISTINCT kind, name FROM inventory WHERE kind IN ('feats', 'misc') AND "
        + among("corpus", [corpus.name for corpus in selection.corpora])
    )
    space = Space(study, request, question, scheme, set(inventory))
    matches = _scope_query(selection.match(request), question, space)
    found = read(matches) if read else store.arrays(sql.to_sql(matches))
    occurrences = Occurrences(
        found["sentence"], _numbered(found, "node"), _numbered(found, "holds")
    )

    query = features_query(space.nodes, space.kinds, space.has_metadata)
    query = like.features_sql or query if like else query
    matrix = read_matrix(store, occurrences, query, lambda n: space.choose(n, min_count), like)
    return Observations(
        f"{scope}\n{selection.subcorpus}".strip(),
        conclusion,
        np.asarray(found["q"]),
        occurrences,
        space.nodes,
        matrix.incidence,
        matrix.predictors,
        query,
        matrix.keys,
        space.left_out | matrix.constant,
        space.exclusions.unused,
        _coded(_numbered(found, "side")),
    )


class AttributeMatrix(NamedTuple):
    incidence: Incidence
    predictors: list[Predictor]
    keys: dict[Key, Predictor]
    constant: dict[str, str]
    """The predictors that are left out for holding everywhere."""


def read_matrix(
    store: Store,
    occurrences: Occurrences,
    query: str,
    choose: Callable[[dict[Any, int]], dict[Key, Predictor]],
    like: Observations | None,
) -> AttributeMatrix:
    """Run a feature query. Its rows become columns as in `like`, or else as `choose` says."""
    keys: dict[Key, Predictor] = {}

    def chosen(counts: dict[Any, int]) -> list[Key]:
        keys.update(like.keys if like else choose(counts))
        return [key for key in keys if key in counts]

    with occurrences.as_query(store) as rows:
        listed = f"WITH study_scope AS ({rows}) SELECT * EXCLUDE (run) FROM ({query})"
        entries = read_entries(store, listed, chosen)
    predictors = list(dict.fromkeys(keys.values()))
    numbers = {predictor: number for number, predictor in enumerate(predictors)}
    columns = np.array([numbers[keys[key]] for key in entries.features], np.int32)
    shape = (len(occurrences.sentence), len(predictors))
    incidence = Incidence(entries.rows, columns[entries.columns], shape)
    constant = np.flatnonzero(incidence.counts == shape[0])
    return AttributeMatrix(
        incidence, predictors, keys, {predictors[i].pattern: RESTATES_S for i in constant}
    )


def _scope_query(match: Match, question: syntax.Condition | Variable, space: Space) -> exp.Select:
    columns: dict[str, exp.Expr] = {"sentence": match.home["sentence"]}
    columns |= {f"node{i}": match.node(name)["node"] for i, name in enumerate(space.nodes)}
    in_text_order = exp.Order(expressions=[sql.value(i + 1) for i in range(len(columns))])
    if isinstance(question, tuple):
        columns["q"] = match.holds(question)
        columns |= {f"side{i}": match.term(side)[0] for i, side in enumerate(_sides(question))}
    else:
        columns["q"] = key_text(match, question)
    for i, predictor in enumerate(space.clauses):
        columns[f"holds{i}"] = match.holds(parse_condition(predictor.blocks))
    query = match.select(columns)
    query.set("order", in_text_order)
    return query


def _sides(conclusion: syntax.Condition) -> list[syntax.Feature]:
    """The two features of a conclusion that is one agreement."""
    match conclusion:
        case [([syntax.Test(syntax.Feature() as a, "=", syntax.Feature() as b)], True)]:
            return [a, b]
    return []


def _numbered(found: dict[str, np.ndarray], prefix: str) -> list[np.ndarray]:
    return [values for name, values in found.items() if name.startswith(prefix)]


def _coded(sides: list[np.ndarray]) -> list[np.ndarray]:
    codes: dict[object, int] = {None: -1}
    return [
        np.array([codes.setdefault(value, len(codes) - 1) for value in side.tolist()], np.int64)
        for side in sides
    ]
