"""Whether a share stands for what its study names, and if not, why."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from corpusdb.engine.corpora import all_corpora
from corpusdb.engine.store import Store
from corpusdb.query.chance import Agreement, Chance
from corpusdb.query.emptiness import lacked, why_empty
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection
from corpusdb.query.shares import Share
from corpusdb.query.tally import Tally
from corpusdb.query.units import NONE
from corpusdb.request.parser import parse_request
from corpusdb.result import how_many, percentage
from corpusdb.rules.catalog import as_revised
from corpusdb.rules.study import Phenomenon

if TYPE_CHECKING:
    from corpusdb.rules.runs.records import Run

MEASURED, NO_DATA = "measured", "no data"
NOT_MEASURABLE, NO_AGREEMENT = "not measurable here", "no agreement"
MIN_COUNT = 10
# Cohen's kappa: how much of the way from chance to 100% a share has gone.
_LEAST_KAPPA, _CLEAR_KAPPA = 0.1, 0.5
# With fewer mismatches expected by chance, agreement would have no way to show.
_FEWEST_CONTRASTS = 5


class Finding(NamedTuple):
    status: str
    caveat: str | None = None
    """Why, unless it is measured."""
    sight: Sight | None = None
    chance: float | None = None

    @property
    def is_measured(self) -> bool:
        return self.status == MEASURED

    @property
    def sentence(self) -> str:
        """What stands in place of the share, if anything does."""
        return f"{self.status.capitalize()}: {self.caveat}." * (not self.is_measured)


@dataclass(frozen=True)
class Sight:
    """How much of its phenomenon a study sees in a corpus."""

    phenomenon: Phenomenon
    seen: int
    whole: int
    lacks: str | None = None
    """What the conclusion needs and the corpus does not have."""

    @staticmethod
    def pooled(sights: Sequence[Sight]) -> Sight:
        seen, whole = sum(each.seen for each in sights), sum(each.whole for each in sights)
        return replace(sights[0], seen=seen, whole=whole)

    def seeing(self, seen: int) -> Sight:
        # A scope may count a few things that the phenomenon's request does not know.
        return replace(self, seen=seen, whole=max(self.whole, seen))

    @property
    def part(self) -> float | None:
        return self.seen / self.whole if self.whole else None

    @property
    def obstacle(self) -> str | None:
        """What more text of the same kind would not mend."""
        if self.lacks and self.seen:
            return f"{self.lacks}, which the conclusion looks for"
        if self.part is None or self.part >= self.phenomenon.least:
            return None
        return (
            f"{self}; it misses {self.phenomenon.unseen}" if self.phenomenon.unseen else f"{self}"
        )

    def __str__(self) -> str:
        seen = f"{self.seen:,}" if self.seen else "none"
        return f"the study sees {seen} of {self.whole:,} {self.phenomenon.name}"


def sights(store: Store, phenomenon: Phenomenon | None, selection: Selection) -> dict[int, Sight]:
    """By corpus id, with nothing seen yet."""
    if phenomenon is None:
        return {}
    wholes: dict[int, int] = {}
    lacks: dict[int, str] = {}
    for matches in _of_each_wording(store, phenomenon.scope, selection):
        counts = matches.count()
        wholes |= {c.id: counts.get((c.id,), 0) for c in matches.question.selection.corpora}
    for matches in _of_each_wording(store, phenomenon.needs, selection):
        lacks |= lacked(matches, matches.question.selection.corpora)
    return {number: Sight(phenomenon, 0, n, lacks.get(number)) for number, n in wholes.items()}


def _of_each_wording(store: Store, texts: Mapping[str, str], selection: Selection) -> list[Matches]:
    parts = selection.by_scheme(texts).items()
    return [Matches(store, Question(parse_request(text), (), part)) for text, part in parts]


@dataclass(frozen=True, kw_only=True)
class RunShare(Share):
    """With the interval that was found when the run was learned."""

    run: Run

    @property
    def design_effect(self) -> float:
        return self.run.design_effect or 1.0


def finding_of(store: Store, run: Run) -> Finding:
    """With what the run sees of its phenomenon, and its chance agreement."""
    return findings_of(store, [run])[0]


def findings_of(store: Store, runs: Sequence[Run]) -> list[Finding]:
    """The runs of one question are judged together, from one query for all their corpora."""
    known = {corpus.name: corpus for corpus in all_corpora(store)}
    alike: dict[object, list[Run]] = {}
    for run in runs:
        question = run.scope, run.conclusion, run.scheme, run.enhanced
        pool = len(run.pooled) > 1 and run.corpus
        alike.setdefault((run.study, *question, pool, repr(_phenomenon(run))), []).append(run)
    findings: dict[int, Finding] = {}
    wholes: dict[object, dict[int, Sight]] = {}
    for group in alike.values():
        matches, phenomenon = group[0].matches(store), _phenomenon(group[0])
        corpora = dict.fromkeys(known[name] for run in group for name in run.pooled)
        matches = matches.on(selection := matches.question.selection.only(*corpora))
        # Several studies are about subjects.
        asked = phenomenon and (repr((phenomenon.scope, phenomenon.needs)), selection)
        wholes[asked] = wholes.get(asked) or sights(store, phenomenon, selection)
        empty = [known[run.pooled[0]] for run in group if not run.n_s]
        reasons = why_empty(matches, empty) if empty else {}
        agreement = Agreement.of(matches.question) if len(empty) < len(group) else None
        tallies = matches.by_unit(NONE).tally(chance=True) if agreement else {}
        for run in group:
            ids, sight, chance = [known[name].id for name in run.pooled], None, None
            if phenomenon and (seen := [wholes[asked][i] for i in ids if i in wholes[asked]]):
                sight = replace(Sight.pooled(seen), phenomenon=phenomenon).seeing(run.n_s)
            if agreement and run.n_s:
                sides = Tally.total([tallies[i][0] for i in ids]).sides
                chance = agreement.chance(sides, run.definition.nodes)
            share, least = RunShare(run.n_s, run.n_sq, run=run), MIN_COUNT if phenomenon else 0
            found = judge(share, reasons.get(ids[0]), sight, chance, least)
            findings[id(run)] = found._replace(sight=sight, chance=chance.share if chance else None)
    return [findings[id(run)] for run in runs]


def _phenomenon(run: Run) -> Phenomenon | None:
    """A run that was stored before its study stated one is judged by today's."""
    return run.definition.phenomenon or as_revised(run.definition).phenomenon


def judge(
    share: Share, reason: str | None, sight: Sight | None, chance: Chance | None, min_count: int
) -> Finding:
    obstacle = sight.obstacle if sight else None
    if not share.n_s:
        if sight and not sight.whole:
            obstacle = f"no {sight.phenomenon.name} are annotated"
        return Finding(NO_DATA, f"{obstacle} ({reason})" if obstacle else reason)
    if obstacle:
        return Finding(NOT_MEASURABLE, obstacle)
    if share.n_s < min_count:
        found = how_many(share.n_s, "occurrences")
        return Finding(NOT_MEASURABLE, f"only {found}, where {min_count} are needed")
    return _of_agreement(share, chance) if chance else Finding(MEASURED)


def _of_agreement(share: Share, chance: Chance) -> Finding:
    observed, room = share.n_sq / share.n_s, 1 - chance.share
    low, high = share.share_low or 0.0, share.share_high or 0.0
    is_slight = observed - chance.share < _LEAST_KAPPA * room
    if low > chance.share and not is_slight:
        return Finding(MEASURED)
    said = f"{percentage(observed)} match, and {percentage(chance.share)} would by chance"
    said += f"; {chance.constant}" if chance.constant else ""
    is_ruled_out = chance.constant or high - chance.share < _CLEAR_KAPPA * room
    if is_slight and is_ruled_out and share.n_s * room >= _FEWEST_CONTRASTS:
        return Finding(NO_AGREEMENT, said)
    return Finding(NOT_MEASURABLE, f"too few contrasts to tell: {said}")
