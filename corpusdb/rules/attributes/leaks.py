"""Leaks that only the data shows: in a contrast of corpora, and in labels that restate Q."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from corpusdb.learn.matrix import Incidence, row_set
from corpusdb.learn.statistics import rule_statistics
from corpusdb.rules.attributes.attribute import Attribute, Context
from corpusdb.rules.attributes.labels import OfEdge
from corpusdb.rules.attributes.rivals import Rival
from corpusdb.rules.attributes.tested import Tested
from corpusdb.rules.attributes.words import Feature

_RESTATES = 0.85  # the correlation with Q
_MARKERS = ("case", "mark")
_STRAY = 0.02  # of the rate in another corpus: what is left of a feature that is not annotated
_EXPECTED = 5


def one_sided(inventory: Iterable[tuple[str, str, str, str, int]]) -> set[str]:
    """The features and labels that one corpus uses and another, in effect, does not.

    The rows are those of the table `inventory`.
    """
    counts: dict[str, Counter[str]] = {}
    sizes: Counter[str] = Counter()
    for corpus, kind, name, value, count in inventory:
        used = counts.setdefault(corpus, Counter())
        if kind in ("feats", "misc"):
            used[name] += count
        elif name == "label":
            sizes[corpus] += count
            for label in {value, re.split("[$@/]", value)[0], re.split("[:$@/]", value)[0]}:
                used[label] += count
    return {
        name
        for here in sizes
        for there in sizes
        for name, count in counts[there].items()
        if (expected := count * sizes[here] / sizes[there]) >= _EXPECTED
        and counts[here][name] < _STRAY * expected
    }


def unmarked(
    attributes: Sequence[Attribute], incidence: Incidence, answers: np.ndarray
) -> set[Attribute]:
    """The features that one side of a contrast has elsewhere, but leaves off this kind of word."""
    by_path: dict[str, list[int]] = {}
    for column, attribute in enumerate(attributes):
        if isinstance(attribute, Feature):
            by_path.setdefault(attribute.path, []).append(column)
    sides, found = [row_set(answers == value) for value in np.unique(answers)[:30]], set()
    for columns in by_path.values():
        rows = incidence.column(tuple(columns))
        rates = [(rows & side).bit_count() / side.bit_count() for side in sides]
        for rate, side in zip(rates, sides, strict=True):
            if rate < _STRAY * max(rates) and max(rates) * side.bit_count() >= 4 * _EXPECTED:
                found |= {attributes[column] for column in columns}
    return found


def harmonic(
    context: Context, attributes: Sequence[Attribute], incidence: Incidence, answers: np.ndarray
) -> set[Attribute]:
    """Dependents that stand on the same side as the one asked about: moving the head moves both."""
    found: set[Attribute] = set()
    for column, attribute in enumerate(attributes):
        if isinstance(attribute, Rival) and context.order:
            alike = answers == (attribute.name == context.order.side)
            rows = incidence.column(column)
            if (rows & row_set(alike)).bit_count() >= alike.mean() * rows.bit_count():
                found.add(attribute)
    return found


def restating(
    context: Context,
    tested: Tested,
    attributes: Sequence[Attribute],
    incidence: Incidence,
    answers: np.ndarray,
) -> set[Attribute]:
    """Where Q tells two constructions apart, so do the label that names one, and its marker.

    English `nmod:poss` is the genitive that comes first, and `iobj` the recipient that does.
    """
    outcomes = [row_set(answers == value) for value in np.unique(answers)[:30]]

    def is_restatement(column: int) -> bool:
        rows, n = incidence.column(column), len(answers)
        tables = ((q.bit_count(), rows.bit_count(), (rows & q).bit_count()) for q in outcomes)
        return any((rule_statistics(n, *table)["phi"] or 0) >= _RESTATES for table in tables)

    def may_name_it(attribute: Attribute) -> bool:
        node = attribute.node
        if node not in tested.ordered or node not in context.governors:
            return False
        # That subjects precede their verb and objects follow it is a rule, not a definition.
        return attribute.name == "label" or context.governors[node] not in tested.ordered

    labels = [(i, a) for i, a in enumerate(attributes) if isinstance(a, OfEdge)]
    named = {a.node for i, a in labels if a.place == "own" and may_name_it(a) and is_restatement(i)}
    marked = named | {
        a.node
        for i, a in labels
        if a.node in tested.labelled and a.value in _MARKERS and is_restatement(i)
    }
    return {a for _, a in labels if a.node in named and a.place == "own"} | {
        a
        for a in attributes
        if a.node in marked and a.place == "child" and (a.via or a.value) in _MARKERS
    }
