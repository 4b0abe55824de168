"""Counts by one or two keys, as lines of a chart or of a cross-table."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from corpusdb.query.question import Question
from corpusdb.request import syntax
from corpusdb.request.keys import UNDEFINED
from corpusdb.result import Result
from corpusdb.web.calls import Call
from corpusdb.web.pages import page_number
from corpusdb.web.tables import PAGE_ROWS, Paging, behind

MOST_COLOURS = 7
MOST_COLUMNS = 40


class Part(NamedTuple):
    label: str
    n: int
    share: float
    link: str


class Line(NamedTuple):
    whole: Part
    parts: list[Part]
    """For each of the values shown."""

    @property
    def rest(self) -> int:
        return self.whole.n - sum(part.n for part in self.parts)


@dataclass
class Groups:
    values: list[str]
    """Of the last key. Empty if each is a line, there being nothing to cross it with."""
    lines: list[Line]
    paging: Paging
    has_more_values: bool = False


def groups_of(counted: Result, call: Call, keys: list[str], most: int) -> Groups:
    """From the rows of `count`: the corpus, each key and the count."""
    rows = [row[: len(keys) + 2] for row in counted.rows if row[len(keys) + 1]]
    names, link = ["corpus", *keys], partial(behind, call)
    has_corpora = len({row[0] for row in rows}) > 1
    is_crossed = has_corpora or len(keys) > 1
    lines: dict[tuple[Any, ...], Counter[Any]] = {}
    across: Counter[Any] = Counter()
    for *group, n in rows:
        lines.setdefault(tuple(group[:-1] if is_crossed else group), Counter())[group[-1]] = n
        across[group[-1]] += n
    values = [value for value, _ in across.most_common(most * is_crossed)]
    if all(isinstance(value, int | float) for value in values):
        values.sort()
    places, start = list(lines), (page_number() - 1) * PAGE_ROWS
    if len(keys) > 1 and all(isinstance(place[1], str) for place in places):
        places.sort(key=lambda place: (place[0], -lines[place].total()))
    shown, total = [], across.total()
    for place in places[start : start + PAGE_ROWS]:
        row, counts = dict(zip(names, place, strict=False)), lines[place]
        n, label = counts.total(), " · ".join(map(in_words, place[not has_corpora :]))
        parts = [
            Part(in_words(v), counts[v], counts[v] / n, link(row | {keys[-1]: v})) for v in values
        ]
        shown.append(Line(Part(label, n, n / total, link(row)), parts))
    paging = Paging(page_number(), PAGE_ROWS, start + PAGE_ROWS < len(places), len(places))
    return Groups(list(map(in_words, values)), shown, paging, len(across) > len(values) > 0)


def in_words(value: object) -> str:
    """
    >>> [in_words(value) for value in ("S << V", "S << V << O", UNDEFINED)]
    ['S before V', 'S V O', '(none)']
    """
    if re.fullmatch(r"\w+( << \w+)+", text := str(value)):
        return text.replace(" << ", " before " if text.count("<<") == 1 else " ")
    return "(none)" if value in (None, UNDEFINED) else text


def likely_keys(question: Question, features: list[str]) -> list[str]:
    """What a request's matches could be grouped by, the likeliest first."""
    scope, nodes = question.scope, question.words[:4]
    ordered = {frozenset((c.left, c.right)) for c in scope.pattern if isinstance(c, syntax.Order)}
    edges = [clause.name for clause in scope.pattern if isinstance(clause, syntax.Edge)]
    fixed = {
        f"{clause.name}.{test.term.names[0]}"
        for clause in scope.pattern
        if isinstance(clause, syntax.Node) and len(clause.brackets) == 1
        for test in syntax.tests_in(clause)
        if isinstance(test.term, syntax.Feature) and isinstance(test.operand, syntax.Values)
        if test.operator == "=" and len(test.operand.values) == 1
    }
    keys = [
        *(f"{node}.label" for node in scope.nodes if node not in question.words),
        *(f"{a}#{b}" for a, b in combinations(nodes, 2) if {a, b} not in ordered),
        *(f"{edge}.label" for edge in edges if edge),
        *(f"{node}.{name}" for name in ("upos", "lemma", "form", *features) for node in nodes),
        "meta.document",
        "meta.split",
    ]
    return [key for key in keys if key not in fixed]
