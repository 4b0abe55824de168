"""Reading a study's occurrences and their attributes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from sqlglot import exp

from corpusdb.engine.matrix import Choose, Entries, Feature, read_entries
from corpusdb.engine.store import Store
from corpusdb.learn.matrix import Incidence
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection
from corpusdb.query.units import Units
from corpusdb.request import build as sql
from corpusdb.request.compiler import Match
from corpusdb.request.keys import key_text
from corpusdb.request.parser import parse_condition
from corpusdb.request.syntax import Request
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
    query = _scope_query(matches, space, matches.units)
    found = sampler.read(query) if sampler else _read(matches, query)
    sample = sampler if sampler and sampler.is_partial else None
    scope = _scope(question, space, found, matches.units.name(), sample)
    return observations(scope, partial(feature_entries, store, scope), min_count, like)


class Scopes:
    """Reads a study's scope in several corpora of one scheme, from one query for them all."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._surveyed: dict[Selection, Units] = {}
        self._numbered: dict[str, dict[str, np.ndarray]] = {}

    def of(self, study: Study, selection: Selection) -> list[Scope]:
        store, selection = self._store, replace(selection, is_pool=False)
        question = study.question(selection)
        questions = [question.on(selection.only(corpus)) for corpus in selection.corpora]
        spaces = [Space.of(store, study, each) for each in questions]
        matches = Matches(store, question)
        found = _read(matches, _scope_query(matches, spaces[0], Units(), by_corpus=True))
        if selection not in self._surveyed:
            self._surveyed[selection] = Units.of(store, selection)
        if units := self._surveyed[selection].within(store, selection, question.key):
            found["unit"] = self._units(units, selection, found["sentence"])
        parts = []
        for corpus, each, space in zip(selection.corpora, questions, spaces, strict=True):
            rows = np.flatnonzero(found["corpus"] == corpus.id)
            own = {name: values[rows] for name, values in found.items()}
            parts.append(_scope(each, space, own, units.name(corpus.id)))
        return parts

    def _units(self, units: Units, selection: Selection, sentences: np.ndarray) -> np.ndarray:
        """Most studies share their units, which take as long to number as a scope to match."""
        if (key := repr(units)) not in self._numbered:
            match = Match.of(Request(()), selection.graph)
            query = match.select({"sentence": match.home["sentence"], "unit": units.number(match)})
            self._numbered[key] = self._store.arrays(query.order_by("1", copy=False))
        found = self._numbered[key]
        return np.asarray(found["unit"][found["sentence"].searchsorted(sentences)])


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


def _read(matches: Matches, query: exp.Select) -> dict[str, np.ndarray]:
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


def _scope_query(
    matches: Matches, space: Space, units: Units, by_corpus: bool = False
) -> exp.Select:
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
        return place | {"q": q, "unit": units.number(match)} | sides | holds

    query = matches.select(columns)
    # In the enhanced graph, parallel edges make several matches of the same words.
    telling = (
        len(query.expressions)
        if question.selection.enhanced
        else 1 + len(names) + (identity != "node")
    )
    query.set("order", exp.Order(expressions=[sql.value(i + 1) for i in range(telling)]))
    return query
