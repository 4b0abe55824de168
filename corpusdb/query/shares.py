"""A share with its interval, and what to say of the units behind it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from corpusdb.learn.clustering import Spread
from corpusdb.learn.statistics import wilson
from corpusdb.result import how_many

OTHER_UNITS = "--unit block or --unit none assumes more independence."


@dataclass(frozen=True)
class Share:
    """Q's share of a scope, with its 95% interval. An empty scope has none."""

    n_s: int
    n_sq: int
    spread: Spread | None = field(default=None, kw_only=True, repr=False)
    """None if occurrences count as independent."""
    unit: str | None = field(default=None, kw_only=True)
    """What the units are, in the plural."""

    @staticmethod
    def pooled(shares: Iterable["Share"]) -> "Share":
        """Of the occurrences of several corpora together."""
        parts = [share for share in shares if share.n_s]
        spreads = [share.spread for share in parts if share.spread]
        return Share(
            sum(share.n_s for share in parts),
            sum(share.n_sq for share in parts),
            spread=Spread.pooled(spreads) if spreads else None,
            unit=unit_of(share.unit for share in parts),
        )

    @property
    def share(self) -> float | None:
        return self.n_sq / self.n_s if self.n_s else None

    @property
    def design_effect(self) -> float:
        return self.spread.design_effect if self.spread else 1.0

    @property
    def share_low(self) -> float | None:
        return wilson(self.n_sq, self.n_s, self.design_effect)[0]

    @property
    def share_high(self) -> float | None:
        return wilson(self.n_sq, self.n_s, self.design_effect)[1]

    @property
    def units_s(self) -> int | None:
        """In how many units the scope occurs."""
        return self.spread.units if self.spread else None

    @property
    def units_sq(self) -> int | None:
        return self.spread.units_q if self.spread else None


def unit_of(names: Iterable[str | None]) -> str | None:
    """One name for the units of several corpora."""
    kinds = set(filter(None, names))
    return "units" if len(kinds) > 1 else next(iter(kinds), None)


def unit_notes(scopes: Mapping[str, Share], figures: str | None = "Intervals") -> list[str]:
    """Which units were used and how many there are, given the scope of each corpus by name.

    `figures` names what rests on them, if anything does.
    """
    found = {name: (s.spread, s.unit) for name, s in scopes.items() if s.spread and s.n_s}
    counted = {name: how_many(s.units, unit or "units") for name, (s, unit) in found.items()}
    if len(found) > 3:
        *kinds, last = dict.fromkeys(str(unit).split()[0] for _, unit in found.values())
        sizes = sorted({spread.units for spread, _ in found.values()})
        span = f"{sizes[0]:,} to " * (len(sizes) > 1) + f"{sizes[-1]:,}"
        listed = f"{span} {', '.join(kinds)}{' or ' * bool(kinds)}{last} per corpus"
    else:
        listed = ", ".join(
            f"{n} in {name}" if len(scopes) > 1 else n for name, n in counted.items()
        )
    if not figures:
        return [f"The matches are in {listed}."] * bool(found)
    notes = [f"{figures} take {listed} as the independent units."] * bool(found)
    if few := [f"{name} ({counted[name]})" for name, (s, _) in found.items() if s.is_too_few]:
        notes.append(
            f"Too few units in {', '.join(few)}: it cannot be told whether the figures hold "
            f"beyond them. {OTHER_UNITS}"
        )
    return notes
