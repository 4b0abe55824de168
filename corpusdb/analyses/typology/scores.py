"""Figures of a corpus that are not shares: word-order entropy and dependency length."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from corpusdb.analyses.typology.described import Described
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.result import Result
from corpusdb.rules.findings import NO_DATA, NOT_MEASURABLE


@dataclass(frozen=True, kw_only=True)
class Score(Described):
    """Of one corpus, or of a pool of `members`."""

    study: str
    group: object = None
    n_s: int
    figures: Mapping[str, float | None]
    caveat: str | None = None
    """Why there are no figures."""
    members: Sequence["Score"] = ()

    @property
    def name(self) -> str:
        return self.study if self.group is None else f"{self.study}[{self.group}]"

    @property
    def fits(self) -> bool:
        return not self.caveat

    @property
    def corpora(self) -> int:
        return sum(not member.caveat for member in self.members)

    @property
    def languages(self) -> int:
        return len({member.voice for member in self.members if not member.caveat})

    @staticmethod
    def together(members: Sequence["Score"]) -> "Score":
        """A language's corpora weigh by their size, and each language weighs the same."""
        voices: dict[str, list[Score]] = {}
        for member in members:
            if not member.caveat:
                voices.setdefault(member.voice, []).append(member)
        if not voices:
            return replace(members[0], members=members)
        figures = {
            name: fmean(
                fmean([each.figures[name] or 0.0 for each in some], [each.n_s for each in some])
                for some in voices.values()
            )
            for name in members[0].figures
        }
        n_s = sum(each.n_s for some in voices.values() for each in some)
        return replace(members[0], n_s=n_s, figures=figures, caveat=None, members=members)


def entropy(counts: Iterable[int]) -> float:
    """In bits.

    >>> entropy([5, 5]), entropy([7, 0]), entropy([1, 1, 1, 1])
    (1.0, 0.0, 2.0)
    """
    counts = list(filter(None, counts))
    total = sum(counts)
    return sum(n / total * math.log2(total / n) for n in counts)


def entropies(found: Sequence[Measurement], apart: bool) -> list[Score]:
    """Of each study's conclusion: within each group if `apart`, and otherwise given the group."""
    cells: dict[tuple[object, ...], dict[object, list[Measurement]]] = {}
    for each in found:
        row = (each.study, each.group if apart else None, each.corpus)
        cells.setdefault(row, {}).setdefault(each.group, []).append(each)
    scores = []
    for (_, group, _), groups in cells.items():
        sizes = [values[0].n_s for values in groups.values()]
        bits = [entropy(_answers(values)) for values in groups.values()]
        largest = max((values[0] for values in groups.values()), key=lambda each: each.n_s)
        is_unknown = largest.status in (NO_DATA, NOT_MEASURABLE)
        score = Score(
            study=largest.study,
            group=group,
            corpus=largest.corpus,
            language=largest.language,
            scheme=largest.scheme,
            facts=largest.facts,
            n_s=sum(sizes),
            figures={"entropy": None if is_unknown else fmean(bits, sizes)},
            caveat=f"{largest.status}: {largest.caveat}" if is_unknown else None,
        )
        scores.append(score)
    return scores


def _answers(values: Sequence[Measurement]) -> list[int]:
    counts = [each.n_sq for each in values]
    return [*counts, values[0].n_s - sum(counts)]


def score_rows(found: Sequence[Score], keys: Sequence[str], joined: Sequence[str]) -> Result:
    before = ["study", *keys, *["corpora", "languages"] * bool(found[0].members), "n_s"]
    records = [
        {column: each[column] for column in before}
        | {**each.figures}
        | {column: each[column] for column in (*joined, "caveat")}
        for each in found
    ]
    shown = [*before, *found[0].figures, *joined, *["caveat"] * any(e.caveat for e in found)]
    return Result.of(records, summary=Result.of(records, shown))
