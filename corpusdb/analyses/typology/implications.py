"""Two measures as one of Greenberg's implications: languages and families in four cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from corpusdb.analyses.typology.joining import by_voice
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.errors import CorpusdbError
from corpusdb.result import Result, how_many
from corpusdb.rules.study import Study

Pair = tuple[Measurement, Measurement]
Cell = tuple[bool, bool]


@dataclass(frozen=True)
class Implication:
    studies: tuple[Study, Study]
    cells: dict[Cell, list[Pair]]
    """By whether each conclusion is the dominant one."""
    mixed: list[str]
    """Languages where one of the two has no dominant outcome."""
    unknown: list[str]

    @classmethod
    def of(cls, studies: Sequence[Study], found: Sequence[Measurement]) -> "Implication":
        if len(studies) != 2 or any(each.name != each.study for each in found):
            raise CorpusdbError("An implication takes two studies, each with a yes/no conclusion.")
        pools = {(each.voice, each.scheme, each.study): each for each in by_voice(found)}
        self = cls((studies[0], studies[1]), {(a, b): [] for a, b in _CELLS}, [], [])
        for voice in dict.fromkeys(voice for voice, _, _ in pools):
            # A language that has both schemes is still one language.
            for scheme in ("ud", "sud"):
                a, b = (pools.get((voice, scheme, study.name)) for study in studies)
                if a and b and a.is_measured and b.is_measured:
                    first, second = _dominant(a), _dominant(b)
                    if first is None or second is None:
                        self.mixed.append(voice)
                    else:
                        self.cells[first, second].append((a, b))
                    break
            else:
                self.unknown.append(voice)
        return self

    def outcome(self, which: int, holds: bool) -> str:
        study = self.studies[which]
        side = "holds" if holds else "fails"
        return study.outcomes.get(side) or f"{study.name} {side}"

    def families(self, cell: Cell) -> int:
        return len({a["family"] or a.voice for a, _ in self.cells[cell]})

    def names(self, cell: Cell) -> str:
        return ", ".join(a.voice for a, _ in self.cells[cell])

    def size(self, cell: Cell) -> str:
        languages, families = len(self.cells[cell]), self.families(cell)
        if not languages:
            return "no language"
        noun = "families" if families > 1 else "family"
        return f"{how_many(languages, 'languages')} in {families} {noun}"

    def is_exception(self, cell: Cell) -> bool:
        """Whether more than twice as many families go the other way."""
        return self.families((cell[0], not cell[1])) > 2 * self.families(cell)

    def notes(self) -> list[str]:
        notes = []
        for odd in self.cells:
            usual, given = (odd[0], not odd[1]), f"If {self.outcome(0, odd[0])}"
            if self.is_exception(odd):
                but = f"Exceptions: {self.names(odd)}." if self.cells[odd] else "No exception."
                notes.append(f"{given}, {self.outcome(1, usual[1])}: {self.size(usual)}. {but}")
            elif odd[1] and self.cells[odd] and not self.is_exception(usual):
                notes.append(f"{given}, nothing follows: both outcomes are common.")
        return notes + self.left_out()

    def left_out(self) -> list[str]:
        groups = {
            "No outcome is twice as frequent as the other in": self.mixed,
            "Not measurable, or no data, in": self.unknown,
        }
        return [f"{why} {', '.join(names)}." for why, names in groups.items() if names]

    def rows(self) -> Result:
        rows = [
            [
                *(self.outcome(0, cell[0]), self.outcome(1, cell[1])),
                *(len(pairs), self.families(cell), self.is_exception(cell), self.names(cell)),
            ]
            for cell, pairs in self.cells.items()
        ]
        columns = ["first", "second", "languages", "families", "is_exception", "names"]
        summary = Result([*columns[:4], "names"], [[*row[:4], row[5]] for row in rows])
        return Result(columns, rows, self.notes(), summary=summary)


_CELLS = list(product((True, False), repeat=2))


def _dominant(found: Measurement) -> bool | None:
    """Dryer's criterion, in WALS: more than twice as frequent as the other."""
    holds, fails = found.n_sq, found.n_s - found.n_sq
    return True if holds > 2 * fails else False if fails > 2 * holds else None
