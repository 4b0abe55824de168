"""Counts by unit: in how many each occurs, and the intervals of their shares."""

from collections.abc import Callable, Sequence
from typing import Any

from corpusdb.learn.clustering import Spread
from corpusdb.query.matches import Matches
from corpusdb.query.shares import Share, unit_notes
from corpusdb.query.tally import Tally
from corpusdb.query.units import Units
from corpusdb.request.syntax import Key

Cluster = tuple[Any, ...]
"""A corpus id, then the value of each key."""


def cluster_figures(
    matches: Matches, keys: Sequence[Key], with_intervals: bool
) -> tuple[dict[str, Callable[[Cluster], object]], list[str]]:
    """Columns by name, and notes. A share is of the clusters that differ by the last key only."""
    selection = matches.question.selection
    units = Units.of(matches.store, selection, keys[-1] if with_intervals else None)
    siblings: dict[Cluster, dict[Cluster, Tally]] = {}
    for cluster, [tally] in matches.tally_by(keys, units=units).items():
        siblings.setdefault(cluster[: max(len(keys), 1)], {})[cluster] = tally
    shares: dict[Cluster, Share] = {}
    wholes: dict[int, list[Tally]] = {}
    for group, parts in siblings.items():
        wholes.setdefault(group[0], []).append(whole := Tally.total(list(parts.values())))
        shares |= zip(parts, whole.shares_of(parts.values()), strict=True)
    scopes = {
        c.name: Tally.total(wholes[c.id]).share() for c in selection.corpora if c.id in wholes
    }
    notes = unit_notes(scopes, "Intervals" if with_intervals else None)
    few = {c[:-1] for c, share in shares.items() if share.spread and share.spread.is_too_few}
    if with_intervals and few and len(keys) > 1:
        notes.append(
            f"{len(few):,} of {len(siblings):,} groups have too few units to tell how their shares "
            "vary, so their intervals count each unit as one case. --unit block narrows them."
        )
    nothing = Share(0, 0, spread=Spread())

    def figure(name: str) -> Callable[[Cluster], object]:
        return lambda cluster: getattr(shares.get(cluster, nothing), name)

    figures = {name: figure(name) for name in ("share", "share_low", "share_high") * with_intervals}
    return figures | ({"units": figure("units_sq")} if units else {}), notes
