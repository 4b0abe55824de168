"""The share of a conclusion in every corpus, each counted in its own scheme."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from corpusdb.engine.corpora import Corpus, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.diagnosis import diagnose, why_empty
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question, having, parse_any_key
from corpusdb.query.selection import Selection
from corpusdb.query.shares import Share
from corpusdb.query.tally import Tally
from corpusdb.request.keys import UNDEFINED
from corpusdb.rules.study import Study


@dataclass(frozen=True, kw_only=True)
class Measurement(Share):
    """One study in one corpus, or in a pool of `members`."""

    study: str
    value: object = None
    """Of a conclusion with several values."""
    group: object = None
    """Of the key that the scope was split by."""
    corpus: str
    language: str | None
    scheme: str
    reason: str | None = None
    """Why there is no data."""
    facts: Mapping[str, object] = field(default_factory=dict)
    """Further columns: that key, and what is known of the language."""
    members: Sequence["Measurement"] = ()
    question: Question | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        group = "" if self.group is None else f"[{self.group}]"
        return self.study + group + ("" if self.value is None else f"={self.value}")

    @property
    def corpora(self) -> int:
        return sum(bool(member.n_s) for member in self.members)

    @property
    def mean_share(self) -> float | None:
        shares = [member.share for member in self.members if member.share is not None]
        return fmean(shares) if shares else None

    def __getitem__(self, column: str) -> Any:
        return self.facts[column] if column in self.facts else getattr(self, column)

    def matches(self, store: Store) -> Matches:
        """Its scope, with Q as a yes/no question."""
        counted = [each for each in self.members or [self] if each.question]
        question = counted[0].question if counted else None
        if question is None:
            raise CorpusdbError(f"There is nothing to show: {self.reason}.")
        corpora = select_corpora(store, [each.corpus for each in counted])
        return Matches(store, question.outcome(self.value).on(question.selection.only(*corpora)))


def measure(
    store: Store, study: Study, selection: Selection, by: str | None = None
) -> list[Measurement]:
    """One for each corpus, each value of the conclusion and each value of the key `by`."""
    keys = [parse_any_key(by)] if by else []
    tallies: dict[tuple[Any, ...], list[Tally]] = {}
    questions: dict[int, Question] = {}
    reasons = {c.id: f"the study is not defined for {c.scheme.upper()}" for c in selection.corpora}
    values = set()
    for question in questions_of(study, selection):
        matches, corpora = Matches(store, question), question.selection.corpora
        tallies |= (found := matches.tally_by(keys))
        questions |= {corpus.id: question for corpus in corpora}
        if question.is_categorical:
            values |= {value for (whole,) in found.values() for value in whole.answers}
        matched = {number for number, *_ in found}
        reasons |= dict.fromkeys(matched, f"the scope has no such {by}")
        reasons |= why_empty(matches, [corpus for corpus in corpora if corpus.id not in matched])
        if matched and not study.from_catalog:
            some = question.selection.only(*(c for c in corpora if c.id in matched))
            diagnose(Matches(store, question.on(some)), keys, matched)

    def one(corpus: Corpus, group: tuple[Any, ...], value: object) -> Measurement:
        [tally] = tallies.get((corpus.id, *group), [Tally()])
        question = questions.get(corpus.id)
        if question and group:
            question = Matches(store, question).where(having(keys[0], group[0])).question
        named = (UNDEFINED if group[0] is None else group[0]) if group else None
        return Measurement(
            study=study.name,
            value=value,
            group=named,
            facts={by: named} if by else {},
            corpus=corpus.name,
            language=corpus.language,
            scheme=corpus.scheme,
            n_s=tally.n,
            n_sq=tally.n_q(value),
            spread=tally.spread(value),
            unit=tally.unit,
            reason=None if tally.n else reasons[corpus.id],
            question=question,
        )

    groups = sorted({key[1:] for key in tallies}, key=lambda group: (None in group, group))
    return [
        one(corpus, group, value)
        for group in groups or [()]
        for value in sorted(values) or [None]
        for corpus in selection.corpora
    ]


def questions_of(study: Study, selection: Selection) -> list[Question]:
    """Each wording of a study, on the corpora that it is for."""
    groups: dict[tuple[str, str], list[Corpus]] = {}
    for corpus in selection.corpora:
        if is_defined(study, corpus.scheme):
            groups.setdefault(study.on(corpus.scheme), []).append(corpus)
    return [
        Question.parse(
            *texts, selection if len(some) == len(selection.corpora) else selection.only(*some)
        )
        for texts, some in groups.items()
    ]


def is_defined(study: Study, scheme: str) -> bool:
    return scheme in study.scope and scheme in study.conclusion
