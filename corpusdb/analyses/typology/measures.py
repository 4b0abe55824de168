"""The share of a conclusion in every corpus, each counted in its own scheme."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from corpusdb.analyses.typology.described import Described
from corpusdb.engine.corpora import select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.chance import Chance
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.shares import Share
from corpusdb.rules.findings import Finding, Sight, judge
from corpusdb.rules.study import Study, for_both

BY_RELATION = "e.1"
HEAD_DIRECTION = Study(
    "head-direction",
    for_both('pattern { e: X -[1<>punct, !type]-> Y; X [form<>"__0__"] }'),
    for_both("X << Y"),
    title="Head direction",
    nodes={"X": "head", "Y": "dependent"},
    outcomes={"holds": "the head comes first", "fails": "the dependent comes first"},
    from_catalog=True,
)


@dataclass(frozen=True, kw_only=True)
class Measurement(Share, Described):
    """One study in one corpus, or in a pool of `members`."""

    study: str
    value: object = None
    """Of a conclusion with several values."""
    group: object = None
    """Of the key that the scope was split by."""
    reason: str | None = None
    """Why there is no data."""
    sight: Sight | None = None
    by_chance: Chance | None = None
    min_count: int = 0
    members: Sequence["Measurement"] = ()
    question: Question | None = field(default=None, repr=False)

    @staticmethod
    def together(members: Sequence["Measurement"]) -> "Measurement":
        """Corpora that the study does not fit are left out, unless it fits none."""
        with_data = [each for each in members if each.n_s]
        fitting = [each for each in members if each.fits]
        counted = fitting or with_data or members[:1]
        seen = [each.sight for each in counted if each.sight]
        chance = [(each.by_chance.share, each.n_s) for each in counted if each.by_chance]
        by_chance = Chance(fmean(*zip(*chance, strict=True))) if chance else None
        return replace(
            counted[0],
            **vars(Share.pooled(counted)),
            sight=Sight.pooled(seen) if seen else None,
            by_chance=by_chance if counted[1:] else counted[0].by_chance,
            members=counted,
        )

    @property
    def fits(self) -> bool:
        return bool(self.n_s) and not (self.sight and self.sight.obstacle)

    @property
    def name(self) -> str:
        group = "" if self.group is None else f"[{self.group}]"
        return self.study + group + ("" if self.value is None else f"={self.value}")

    @cached_property
    def finding(self) -> Finding:
        return judge(self, self.reason, self.sight, self.by_chance, self.min_count)

    @property
    def status(self) -> str:
        return self.finding.status

    @property
    def caveat(self) -> str | None:
        return self.finding.caveat

    @property
    def is_measured(self) -> bool:
        return self.finding.is_measured

    @property
    def misleads(self) -> bool:
        """A share that merely rests on few occurrences does not: its interval says so."""
        return not self.is_measured and (not self.fits or self.by_chance is not None)

    @property
    def chance(self) -> float | None:
        return self.by_chance.share if self.by_chance else None

    @property
    def seen(self) -> float | None:
        """The part of the study's phenomenon that its scope holds."""
        return self.sight.part if self.sight else None

    @property
    def n_phenomenon(self) -> int | None:
        return self.sight.whole if self.sight else None

    @property
    def corpora(self) -> int:
        return sum(bool(member.n_s) for member in self.members)

    @property
    def mean_share(self) -> float | None:
        shares = [member.share for member in self.members if member.share is not None]
        return fmean(shares) if shares else None

    @cached_property
    def voices(self) -> Mapping[str, float]:
        """The share in each language of a pool, where there are enough occurrences."""
        n_s, n_sq = Counter[str](), Counter[str]()
        for member in self.members:
            n_s[member.voice] += member.n_s
            n_sq[member.voice] += member.n_sq
        return {voice: n_sq[voice] / n for voice, n in n_s.items() if n >= max(1, self.min_count)}

    @property
    def languages(self) -> int:
        return len(self.voices)

    @property
    def language_share(self) -> float | None:
        return fmean(self.voices.values()) if self.voices else None

    @property
    def lowest(self) -> float | None:
        return min(self.voices.values(), default=None)

    @property
    def highest(self) -> float | None:
        return max(self.voices.values(), default=None)

    @property
    def figure(self) -> float | None:
        """The share to report, if any. In a pool, each language has one voice."""
        if not self.is_measured:
            return None
        return self.language_share if self.voices else self.share

    def matches(self, store: Store) -> Matches:
        """Its scope, with Q as a yes/no question."""
        counted = [each for each in self.members or [self] if each.question]
        question = counted[0].question if counted else None
        if question is None:
            raise CorpusdbError(f"There is nothing to show: {self.reason}.")
        corpora = select_corpora(store, [each.corpus for each in counted])
        return Matches(store, question.outcome(self.value).on(question.selection.only(*corpora)))
