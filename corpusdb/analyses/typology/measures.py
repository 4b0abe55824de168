"""The share of a conclusion in every corpus, each counted in its own scheme."""

import os
from collections.abc import Sequence
from typing import Any

from corpusdb.analyses.stats import shares
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.query.diagnosis import diagnose, why_empty
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection
from corpusdb.query.tally import Tally
from corpusdb.rules.study import Study

Record = dict[str, Any]
Studies = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
SHARES = ["share", "share_low", "share_high"]


def measure(store: Store, study: Study, selection: Selection) -> list[Record]:
    """A record per corpus, and per value if the conclusion has several."""
    tallies: dict[int, Tally] = {}
    reasons = {c.id: f"the study is not defined for {c.scheme.upper()}" for c in selection.corpora}
    values: set[Any] = set()
    for (scope, conclusion), part in by_question(study, selection).items():
        matches = Matches(store, Question.parse(scope, conclusion, part))
        found = {number: whole for number, (whole,) in matches.tally().items()}
        tallies |= found
        if matches.question.is_categorical:
            values.update(*(whole.answers for whole in found.values()))
        reasons |= why_empty(matches, [c for c in part.corpora if not found[c.id].n])
        if (matched := [c for c in part.corpora if found[c.id].n]) and not study.from_catalog:
            some = Matches(store, matches.question.on(part.only(*matched)))
            diagnose(some, matched=[corpus.id for corpus in matched])
    return [
        place(corpus)
        | {"study": study.name, "value": value}
        | shares((tally := tallies.get(corpus.id, Tally())).n, tally.n_q(value))
        | {"reason": None if tally.n else reasons[corpus.id]}
        for value in sorted(values) or [None]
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


def is_defined(study: Study, scheme: str) -> bool:
    return scheme in study.scope and scheme in study.conclusion
