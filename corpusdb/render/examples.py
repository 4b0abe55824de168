"""A few examples and exceptions of many rules at once."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.query.sentences import read_sentences
from corpusdb.render.figures import clipped
from corpusdb.render.trees import Tree
from corpusdb.request.kinds import KINDS
from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.rules.marking import Mark, Pieces, Witnesses, pieces_of
from corpusdb.rules.runs.records import Rule, Run

# A sentence of about this many words shows a construction whole, and fits the page.
_BEST_LENGTH = 9
_MOST_WORDS = 60
_SPARE = 3
_MOST_UNIT_LETTERS = 500
WHOLE_SCOPE = 0
"""The rank under which the scope's own examples are listed."""
_Case = tuple[int, bool, int, list[int]]
"""A rank, whether Q holds, the sentence and the nodes."""


class Example(NamedTuple):
    q: bool
    source: str
    pieces: Pieces
    sentence: int | None = None
    is_rtl: bool = False
    tree: Tree | None = None


def examples_of(
    store: Store, run: Run, rules: Sequence[Rule], each: int
) -> dict[int, list[Example]]:
    """By rank: up to `each` where Q holds and as many where it does not, in distinct sentences."""
    if KINDS[parse_request(run.scope).opening].listing:
        return {rule.rank: list(_of_relations(store, run, rule, each)) for rule in rules}
    found = _varied(_matches(store, run, [rule.rank for rule in rules], each + _SPARE), each)
    sentences = read_sentences(store, (sentence for _, _, sentence, _ in found))
    examples: dict[int, list[Example]] = {}
    trees: dict[tuple[int, ...], Tree] = {}
    witnesses = Witnesses(run.matches(store), sentences)
    # Each further block is a query, so only the outline's other words are marked.
    predictors = {rule.rank: rule.predictor for rule, _ in run.outline}
    for rank, q, number, nodes in found:
        sentence = sentences[number]
        if (key := (number, *nodes)) not in trees:
            trees[key] = Tree(sentence, dict(zip(nodes, run.nodes, strict=True)), _MOST_WORDS)
        tree = trees[key]
        others = witnesses.of(predictors[rank], nodes) if rank in predictors else set()
        pieces = pieces_of(tree.sentence, nodes, others)
        example = Example(q, sentence.sent_id, pieces, number, tree.is_rtl, tree)
        examples.setdefault(rank, []).append(example)
    return examples


def _varied(found: Sequence[_Case], each: int) -> list[_Case]:
    """Each rule gets sentences of its own, as far as there are some."""
    chosen: list[_Case] = []
    used: set[int] = set()
    scope_last = sorted(found, key=lambda case: (case[0] == WHOLE_SCOPE, case[:2]))
    for _, cases in groupby(scope_last, lambda case: case[:2]):
        some = sorted(cases, key=lambda case: case[2] in used)[:each]
        used.update(case[2] for case in some[:1])
        chosen += some
    return chosen


def _matches(store: Store, run: Run, ranks: Collection[int], each: int) -> list[_Case]:
    here = f"run = {run.run}"
    order = f"abs(words - {_BEST_LENGTH}), sentence"
    return store.rows(
        f"""WITH chosen AS (
                SELECT rank, occurrence FROM rule_matches WHERE {here} AND {among("rank", ranks)}
                UNION ALL SELECT {WHOLE_SCOPE}, occurrence FROM scope_matches WHERE {here}
            ), firsts AS (
                SELECT rank, q, sentence, words, min(occurrence) AS occurrence
                FROM chosen JOIN scope_matches USING (occurrence) JOIN sentences USING (sentence)
                WHERE {here} GROUP BY rank, q, sentence, words
                QUALIFY row_number() OVER (PARTITION BY rank, q ORDER BY {order}) <= {each}
            )
            SELECT rank, q, sentence, nodes
            FROM firsts JOIN scope_matches USING (occurrence, q, sentence)
            WHERE {here} ORDER BY rank, {order}"""
    )


def _of_relations(store: Store, run: Run, rule: Rule, each: int) -> Iterator[Example]:
    matches = run.matches(store).where(parse_condition(rule.predictor))
    for q in (True, False):
        for row in matches.answering(q).page(each, shortest=True).records():
            first, second = (clipped(row[unit], _MOST_UNIT_LETTERS) for unit in ("unit1", "unit2"))
            pieces = [
                (f"{first} ", Mark.NONE),
                (row["label"], Mark.SCOPE),
                (f" {second}", Mark.NONE),
            ]
            yield Example(q, row["document"] or "", pieces)
