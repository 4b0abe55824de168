"""Counting studies on every corpus, each in its own scheme."""

from collections import Counter
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple

from corpusdb.analyses.typology.measures import Measurement
from corpusdb.engine.alongside import alongside
from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.query.chance import Agreement, Sides
from corpusdb.query.emptiness import why_empty
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question, having, parse_any_key
from corpusdb.query.selection import Selection
from corpusdb.query.shares import Share
from corpusdb.query.tally import Tally
from corpusdb.query.units import Units
from corpusdb.request.keys import UNDEFINED
from corpusdb.request.syntax import Key
from corpusdb.rules.findings import Sight, sights
from corpusdb.rules.study import Study


class _Cell(NamedTuple):
    """What is kept of a tally, whose counts by unit are large."""

    shares: dict[Any, Share]
    """By value."""
    other: Share
    """That of any other value, or of a yes/no conclusion."""
    sides: Sides

    @classmethod
    def of(cls, tally: Tally, is_categorical: bool) -> "_Cell":
        if not is_categorical:
            return cls({}, tally.share(), tally.sides)
        shares = {value: tally.share(value) for value in tally.answers}
        return cls(shares, tally.share(object()), tally.sides)


class _Counted(NamedTuple):
    """One wording of a study, on some corpora."""

    question: Question
    cells: dict[tuple[Any, ...], _Cell]
    reasons: dict[int, str]
    """For the corpora with no match."""


def measure(
    store: Store, studies: Sequence[Study], selection: Selection, by: str | None, min_count: int
) -> Generator[list[Measurement], None, None]:
    """For each study: one for each corpus, value of the conclusion and value of the key `by`."""
    keys = [parse_any_key(by)] if by else []
    with alongside(store) as reads:
        units = reads.begin(Units.of, store, selection)
        begun = [
            (
                [reads.begin(_count, store, q, keys, units) for q in _questions(study, selection)],
                reads.begin(sights, store, study.phenomenon, selection),
            )
            for study in studies
        ]
        for study, (wordings, seen) in zip(studies, begun, strict=True):
            counted = [wait() for wait in wordings]
            for each in () if study.from_catalog else counted:
                _diagnose(store, each, keys)
            yield _measurements(store, study, selection, counted, seen(), by, min_count)


def _questions(study: Study, selection: Selection) -> list[Question]:
    """Each wording of a study, on the corpora that it is for."""
    wordings = {scheme: study.on(scheme) for scheme in study.scope if study.is_defined(scheme)}
    parts = selection.by_scheme(wordings).items()
    return [Question.parse(*texts, some) for texts, part in parts for some in part.batches()]


def _count(
    store: Store, question: Question, keys: Sequence[Key], units: Callable[[], Units]
) -> _Counted:
    matches, part = Matches(store, question), question.selection
    tallies = matches.tally_by(keys, chance=True, units=units().within(store, part, question.key))
    matched = {number for number, *_ in tallies}
    empty = [corpus for corpus in part.corpora if corpus.id not in matched]
    cells = {group: _Cell.of(whole, question.is_categorical) for group, [whole] in tallies.items()}
    return _Counted(question, cells, why_empty(matches, empty))


def _diagnose(store: Store, counted: _Counted, keys: Sequence[Key]) -> None:
    from corpusdb.query.diagnosis import diagnose

    part = counted.question.selection
    if matched := [corpus for corpus in part.corpora if corpus.id not in counted.reasons]:
        matches = Matches(store, counted.question.on(part.only(*matched)))
        diagnose(matches, keys, {corpus.id for corpus in matched})


def _measurements(
    store: Store,
    study: Study,
    selection: Selection,
    counted: Sequence[_Counted],
    seen: dict[int, Sight],
    by: str | None,
    min_count: int,
) -> list[Measurement]:
    cells = {group: cell for each in counted for group, cell in each.cells.items()}
    wordings = {corpus.id: each for each in counted for corpus in each.question.selection.corpora}
    values, sizes = {value for cell in cells.values() for value in cell.shares}, Counter[int]()
    for (number, *_), cell in cells.items():
        sizes[number] += cell.other.n_s

    def one(corpus: Corpus, group: tuple[Any, ...], value: object) -> Measurement:
        cell, question, chance = cells.get((corpus.id, *group)), None, None
        reason = f"the study is not defined for {corpus.scheme.upper()}"
        if wording := wordings.get(corpus.id):
            question = wording.question
            reason = wording.reasons.get(corpus.id, f"the scope has no such {by}")
            if cell and (agreement := Agreement.of(question)):
                chance = agreement.chance(cell.sides, study.nodes)
            if by and group:
                question = (
                    Matches(store, question).where(having(parse_any_key(by), *group)).question
                )
        named = (UNDEFINED if group[0] is None else group[0]) if group else None
        sight = seen.get(corpus.id) if question else None
        return Measurement(
            **vars(cell.shares.get(value, cell.other) if cell else Share(0, 0)),
            study=study.name,
            value=value,
            group=named,
            facts={by: named} if by else {},
            corpus=corpus.name,
            language=corpus.language,
            scheme=corpus.scheme,
            reason=None if cell else reason,
            sight=sight and sight.seeing(sizes[corpus.id]),
            by_chance=chance,
            # A bare question claims no more than its counts and its interval say.
            min_count=min_count if study.phenomenon else 0,
            question=question,
        )

    groups = sorted({key[1:] for key in cells}, key=lambda group: (None in group, group))
    return [
        one(corpus, group, value)
        for group in groups or [()]
        for value in sorted(values) or [None]
        for corpus in selection.corpora
    ]
