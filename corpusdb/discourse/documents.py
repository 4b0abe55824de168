"""One document's units and relations, as annotated and as an experiment predicts them."""

from dataclasses import dataclass
from typing import NamedTuple

from corpusdb.discourse import storage
from corpusdb.engine.corpora import Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError, nearest

MOST_WORDS = 2000
Unit = tuple[int, ...]
"""Its words, as nodes."""


class Relation(NamedTuple):
    dependent: Unit
    governor: Unit
    label: str
    is_directed: bool


class Analysis(NamedTuple):
    units: list[Unit]
    relations: list[Relation]


@dataclass(frozen=True)
class DocumentAnalyses:
    """`words` spells each node, with any space after it. A long document is `cut` short."""

    corpus: str
    name: str
    words: dict[int, str]
    cut: bool
    gold: Analysis
    predicted: Analysis
    system: str | None


def documents_of(store: Store, corpus: Names, experiment: str | None) -> list[tuple[str, str]]:
    """The corpus and name of each one that has something to show: dev and test ones first.

    Sentences outside any document go by the name of their file.
    """
    own = "kind = 'unit'"
    if experiment is not None:
        storage.require(store, "experiment", experiment)
        own = f"""predicted_by = {literal(experiment)} AND kind <> 'predicted connective'
            OR span IN (SELECT span1 FROM relations
                        JOIN ({_answers(experiment)}) USING (relation))"""
    names = [each.name for each in select_corpora(store, corpus)]
    return store.rows(
        f"""SELECT corpus, coalesce(document, file) FROM sentences
            WHERE {among("corpus", names)} AND sentence IN (SELECT sentence FROM spans WHERE {own})
            GROUP BY ALL ORDER BY 1, bool_or(split = 'train') IS TRUE, min(sentence)"""
    )


def _answers(experiment: str | None, system: str | None = None) -> str:
    """A query for one prediction of each relation: the system's, or the most accurate one's."""
    only = f"lower(strategy) = lower({literal(system)})" if system else "true"
    return f"""SELECT relation, predicted, strategy FROM relation_predictions
               WHERE experiment = {literal(experiment)} AND {only}
               QUALIFY preference = min(preference) OVER (PARTITION BY relation)"""


def read_document(
    store: Store,
    corpus: Names = None,
    name: str | None = None,
    experiment: str | None = None,
    system: str | None = None,
    number: int = 1,
) -> DocumentAnalyses:
    """The document of this name, or else the one at this place in `documents_of`."""
    listed = documents_of(store, corpus, experiment)
    found = [each for each in listed if name in (None, each[1])][number - 1 :]
    if not found:
        hint = nearest(name, [each for _, each in listed]) if name else ""
        which = f"called {name}" if name else f"number {number}" if listed else "here"
        whose = f"units from {experiment}" if experiment else "annotated units"
        raise CorpusdbError(f"No document {which} has {whose}.{hint}")
    corpus_name, name = found[0]
    rows = store.rows(
        f"""SELECT node, form || if(coalesce(contains(misc, 'SpaceAfter=No'), false), '', ' ')
            FROM nodes WHERE id > 0 AND sentence IN (
                SELECT sentence FROM sentences
                WHERE corpus = {literal(corpus_name)} AND coalesce(document, file) = {literal(name)}
            ) ORDER BY node LIMIT {MOST_WORDS + 1}"""
    )
    words = dict(rows[:MOST_WORDS])
    shown = f"""FROM spans WHERE corpus = {literal(corpus_name)}
                AND nodes[1] >= {min(words)} AND nodes[-1] <= {max(words)}"""

    def analysis(units: str, label: str, relations: str) -> Analysis:
        linked = store.rows(
            f"""WITH shown AS MATERIALIZED ({shown})
                SELECT a.nodes, b.nodes, {label}, direction FROM ({relations}) r
                JOIN shown a ON a.span = span1 JOIN shown b ON b.span = span2 ORDER BY r.relation"""
        )
        drawn = [
            Relation(tuple(a), tuple(b), label, True)
            if way == "backward"
            else Relation(tuple(b), tuple(a), label, way is not None)
            for a, b, label, way in linked
            if a[0] in words and b[0] in words
        ]
        own = {tuple(each) for each in store.column(f"SELECT nodes {shown} AND {units}")}
        own.update(unit for each in drawn for unit in each[:2])
        return Analysis(sorted(unit for unit in own if unit[0] in words), drawn)

    answers = _answers(experiment, system)
    strategy = store.value(f"SELECT min(strategy) FROM ({answers})")
    if system and not strategy:
        raise CorpusdbError(f"{experiment or 'The annotation'} has no system called {system}.")
    kinds = f"""predicted_by = {literal(experiment)} AND kind = (
        SELECT min(kind) FROM spans WHERE predicted_by = {literal(experiment)})"""
    return DocumentAnalyses(
        corpus_name,
        name,
        words,
        len(rows) > MOST_WORDS,
        analysis(
            "kind = 'unit'", _label(store, experiment), "FROM relations WHERE source = 'annotated'"
        ),
        analysis(kinds, "predicted", f"FROM relations JOIN ({answers}) USING (relation)"),
        strategy,
    )


def _label(store: Store, experiment: str | None) -> str:
    """Gold labels are shown from the set that the experiment predicts."""
    chosen = store.value(
        f"""SELECT coalesce(e.parameters ->> 'labels', m.parameters ->> 'labels')
            FROM experiments e LEFT JOIN models m ON model = (e.parameters ->> 'model')
            WHERE experiment = {literal(experiment)}"""
    )
    return {"core": "coalesce(core_label, r.label)", "orig_label": "orig_label"}.get(
        chosen, "r.label"
    )
