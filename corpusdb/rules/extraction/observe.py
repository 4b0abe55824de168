"""Reading a study's occurrences and their attributes."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from sqlglot import exp

from corpusdb.engine.matrix import Choose, Entries, Feature, read_entries
from corpusdb.engine.store import Store
from corpusdb.learn.matrix import Incidence
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request.compiler import Match
from corpusdb.request.keys import key_text
from corpusdb.request.parser import parse_condition
from corpusdb.rules.attributes.attribute import Attribute, Key
from corpusdb.rules.attributes.space import Space
from corpusdb.rules.extraction.observations import (
    Categories,
    Observations,
    Occurrences,
    Sampler,
    Scope,
)
from corpusdb.rules.study import Study

MOST_OCCURRENCES = 10_000_000


def observe(
    store: Store,
    study: Study,
    selection: Selection,
    min_count: int,
    like: Observations | None = None,
    sampler: Sampler | None = None,
) -> Observations:
    """With `like`, the matrix has that one's columns."""
    matches = Matches(store, question := study.question(selection))
    space = like.space if like else Space.of(store, study, question)
    found = sampler.read(_scope_query(matches, space)) if sampler else _read(matches, space)
    sample = sampler if sampler and sampler.is_partial else None
    scope = _scope(question, space, found, matches.units.name(), sample)
    return observations(scope, partial(feature_entries, store, scope), min_count, like)


def scopes(store: Store, study: Study, selection: Selection) -> list[Scope]:
    """In each corpus apart, from one query. The corpora share a scheme."""
    matches = Matches(store, study.question(selection))
    questions = [matches.question.on(selection.only(corpus)) for corpus in selection.corpora]
    spaces = [Space.of(store, study, question) for question in questions]
    found, parts = _read(matches, spaces[0], by_corpus=True), []
    for corpus, question, space in zip(selection.corpora, questions, spaces, strict=True):
        rows = np.flatnonzero(found["corpus"] == corpus.id)
        own = {name: values[rows] for name, values in found.items()}
        parts.append(_scope(question, space, own, matches.units.name(corpus.id)))
    return parts


def feature_entries(store: Store, scope: Scope, choose: Choose) -> Entries:
    with scope.occurrences.as_query(store) as rows:
        listed = f"WITH study_scope AS ({rows}) SELECT * EXCLUDE (run) FROM ({scope.space.query})"
        return read_entries(store, listed, choose)


def observations(
    scope: Scope,
    read: Callable[[Choose], Entries],
    min_count: int,
    like: Observations | None = None,
) -> Observations:
    """The matrix of the attributes to search, from the rows of the feature query."""
    keys: dict[Key, Attribute] = {}

    def chosen(rows: dict[Feature, int]) -> list[Key]:
        counts = {Key(*row): count for row, count in rows.items()}
        keys.update(like.keys if like else scope.space.choose(counts, min_count))
        return [key for key in keys if key in counts]

    entries = read(chosen)
    numbers = {attribute: i for i, attribute in enumerate(dict.fromkeys(keys.values()))}
    columns = np.array([numbers[keys[Key(*key)]] for key in entries.features], np.int32)
    incidence = Incidence(entries.rows, columns[entries.columns], (scope.size, len(numbers)))
    attributes, answers = list(numbers), scope.answers.numbers
    if not like and (leaks := scope.space.leave_out_leaks(attributes, incidence, answers)):
        incidence = incidence.without(np.array([attribute in leaks for attribute in attributes]))
        attributes = [attribute for attribute in attributes if attribute not in leaks]
        keys = {key: attribute for key, attribute in keys.items() if attribute not in leaks}
    return Observations(**vars(scope), incidence=incidence, attributes=attributes, keys=keys)


def _read(matches: Matches, space: Space, by_corpus: bool = False) -> dict[str, np.ndarray]:
    query = _scope_query(matches, space, by_corpus)
    matches.refuse_past(MOST_OCCURRENCES, "for learning rules")
    return matches.store.arrays(query)


def _scope(
    question: Question,
    space: Space,
    found: Mapping[str, np.ndarray],
    unit: str | None,
    sample: Sampler | None = None,
) -> Scope:
    def numbered(prefix: str) -> Sequence[np.ndarray]:
        return [values for name, values in found.items() if name.startswith(prefix)]

    identity = {question.kind.identity: found["identity"]} if "identity" in found else {}
    occurrences = Occurrences(
        found["sentence"], numbered("node"), numbered("holds"), identity, found["unit"]
    )
    answers, sides = Categories.of(found["q"]), list(map(Categories.of, numbered("side")))
    return Scope(question, occurrences, answers, sides, space, unit=unit, sample=sample)


def _scope_query(matches: Matches, space: Space, by_corpus: bool = False) -> exp.Select:
    question, tested = matches.question, space.clauses
    names, identity, asked = question.scope.nodes, question.kind.identity, question.conclusion

    def columns(match: Match) -> dict[str, exp.Expr]:
        found = {} if identity == "node" else {"identity": match.node(names[0])[identity]}
        place: dict[str, exp.Expr] = {**found, "sentence": match.home["sentence"]}
        place |= {f"node{i}": match.node(name)["node"] for i, name in enumerate(names)}
        place |= {"corpus": match.home["corpus_id"]} if by_corpus else {}
        q = match.holds(asked) if isinstance(asked, tuple) else key_text(match, asked)
        sides = {f"side{i}": match.value(side) for i, side in enumerate(question.sides)}
        holds = {f"holds{i}": match.holds(parse_condition(a.blocks)) for i, a in enumerate(tested)}
        return place | {"q": q, "unit": matches.units.number(match)} | sides | holds

    query = matches.select(columns)
    # In the enhanced graph, parallel edges make several matches of the same words.
    telling = (
        len(query.expressions)
        if question.selection.enhanced
        else 1 + len(names) + (identity != "node")
    )
    query.set("order", exp.Order(expressions=[sql.value(i + 1) for i in range(telling)]))
    return query
