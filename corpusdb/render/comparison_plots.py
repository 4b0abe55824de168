"""Plots across corpora."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from corpusdb.analyses.typology.joining import by_voice
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.errors import CorpusdbError
from corpusdb.render import figures
from corpusdb.render.figures import GREY, INK, PALETTE, Plot, clipped, drawing, in_percent
from corpusdb.render.marks import Labels, MarkedPlot, Spot, crowds, footnote, legend_above
from corpusdb.result import percentage

if TYPE_CHECKING:
    from corpusdb.analyses.typology.distances import Profiles

MARKERS = {"ud": "o", "sud": "D"}
_SIDE = 5.2 * 72
# More points than this in one place get one label, and their names go under the plot.
_CROWD = 14
Link = Callable[[Measurement], str] | None
"""Gives the address that a point leads to."""


def by_language(records: Sequence[Measurement]) -> list[Measurement]:
    """Pooled within a language and a scheme, under `label`. One language is left as corpora."""
    if len({record.language for record in records}) < 2:
        return [_labelled(record, record.corpus) for record in records]
    return [_labelled(record, record.voice) for record in by_voice(records)]


def _labelled(record: Measurement, label: str) -> Measurement:
    return replace(record, facts={**record.facts, "label": label})


def tip_of(heading: str, *records: Measurement) -> str:
    def said(r: Measurement) -> str:
        if not r.is_measured:
            return f"{r.status}: {r.caveat}"
        chance = "" if r.chance is None else f", {percentage(r.chance)} by chance"
        seen = f"; {r.sight}" if r.sight else ""
        return f"{percentage(r['share'])} ({r.n_sq:,} of {r.n_s:,}){chance}{seen}"

    return "\n".join([heading, *(f"{record.name}: {said(record)}" for record in records)])


def shares_plot(records: Sequence[Measurement], title: str, link: Link = None) -> Plot:
    """One measure in each corpus, with its interval, or the reason why it has none."""
    records = sorted(records, key=lambda r: (not r.is_measured, not r.n_s, -(r.figure or 0)))
    with drawing(3.8, 0.19 * len(records) + 0.2) as axes:
        plot = MarkedPlot(axes.figure, link)
        colours = dict(zip(MARKERS, PALETTE, strict=False))
        for y, r in enumerate(records):
            tip = tip_of(r.corpus, r)
            if not r.is_measured:
                why = clipped(f"{r.status}: {r.caveat}", 112)
                plot.mark(axes.text(0, y, why, color=GREY, size=7, va="center"), r, tip)
                continue
            axes.plot([r.share_low, r.share_high], [y, y], color=colours[r.scheme], linewidth=1.2)
            if r.chance is not None:
                axes.plot(r.chance, y, "|", color=GREY, ms=7, label="by chance")
            style = {"color": colours[r.scheme], "ms": 4, "label": r.scheme.upper()}
            plot.mark(axes.plot(r.share, y, MARKERS[r.scheme], **style)[0], r, tip)
            seen = "" if r.seen is None else f", {percentage(r.seen, 0)} seen"
            axes.text(1.06, y, f"n = {r.n_s:,}{seen}", color=GREY, size=7.5, va="center")
        axes.set_yticks(range(len(records)), [clipped(r.corpus, 36) for r in records], color=INK)
        in_percent(axes.xaxis)
        axes.set(ylim=(len(records) - 0.4, -0.6), xlabel=title)
        legend_above(axes)
    return plot


def scatter_plot(
    records: Sequence[Measurement],
    titles: dict[str, str],
    colour_by: str | None = None,
    link: Link = None,
) -> Plot:
    """Labelled points on the two measures that `titles` names. `link` is given the first."""
    x_name, y_name = titles
    points: dict[tuple[str, str], dict[str, Measurement]] = {}
    for record in records:
        points.setdefault((record["label"], record.scheme), {})[record.name] = record
    pairs, absent = [], dict[str, list[str]]()
    schemes = Counter(label for label, _ in points)
    for (label, scheme), point in points.items():
        name = f"{label} ({scheme.upper()})" if schemes[label] > 1 and scheme == "sud" else label
        x, y = point[x_name], point[y_name]
        if unfit := next((r for r in (x, y) if not r.is_measured), None):
            absent.setdefault(f"{unfit.status.capitalize()} ({unfit.name})", []).append(name)
        else:
            pairs.append((name, x, y))
    groups = sorted({_group(x, colour_by) for _, x, _ in pairs}, reverse=not colour_by)
    with drawing(_SIDE / 72, _SIDE / 72) as axes:
        from matplotlib import colormaps

        plot = MarkedPlot(axes.figure, link)
        palette = PALETTE if len(groups) <= len(PALETTE) else _many(colormaps["tab20"])
        colours = {group: palette[i % len(palette)] for i, group in enumerate(groups)}
        in_percent(axes.xaxis, 0.16)
        in_percent(axes.yaxis, 0.16)
        drawn = []
        for name, x, y in pairs:
            colour, at = colours[_group(x, colour_by)], (x["share"], y["share"])
            cross = [x["share_low"], x["share_high"], math.nan, at[0], at[0]]
            down = [at[1], at[1], math.nan, y["share_low"], y["share_high"]]
            axes.plot(cross, down, color=colour, linewidth=0.8, alpha=0.35)
            style = {"color": colour, "ms": 5.5, "mec": "white", "mew": 0.5, "zorder": 2.5}
            plot.mark(axes.plot(*at, MARKERS[x.scheme], **style)[0], x, tip_of(name, x, y))
            drawn.append(_Point(name, at, colour, x, tip_of(name, x, y)))
        notes = _label(plot, axes, drawn)
        for group in groups:
            marker = "s" if colour_by else MARKERS[group.lower()]
            axes.plot([], [], marker, color=colours[group], ms=5, label=clipped(group, 30))
        for scheme in sorted({x.scheme for _, x, _ in pairs}) if colour_by else ():
            axes.plot([], [], MARKERS[scheme], color=GREY, ms=5, label=scheme.upper())
        if groups and colour_by:
            axes.legend(
                loc="upper left", bbox_to_anchor=(1.06, 1), handletextpad=0, borderaxespad=0
            )
        else:
            legend_above(axes)
        axes.set(xlabel=titles[x_name], ylabel=titles[y_name])
        notes += [f"{why}: {', '.join(names)}" for why, names in absent.items()]
        footnote(axes, notes, 48, 92)
    return plot


class _Point(NamedTuple):
    name: str
    at: Spot
    colour: Any
    record: Measurement
    tip: str


def _label(plot: MarkedPlot[Measurement], axes: Any, points: Sequence[_Point]) -> list[str]:
    """Returns lines that name the points which got no label of their own."""
    spots = [((x + 0.16) / 1.32 * _SIDE, (y + 0.16) / 1.32 * _SIDE) for _, (x, y), *_ in points]
    labels, notes = Labels(axes, spots, _SIDE), []
    for crowd in crowds(spots, 12):
        left = crowd if len(crowd) > _CROWD else []
        if left:
            labels.add(f"{len(crowd)}, named below", points[crowd[0]].at, spots[crowd[0]], INK)
        for i in [] if left else crowd:
            point = points[i]
            if label := labels.add(clipped(point.name, 24), point.at, spots[i], point.colour):
                plot.mark(label, point.record, point.tip)
            else:
                left.append(i)
        if left:
            x, y = (fmean(points[i].at[axis] for i in left) for axis in (0, 1))
            notes.append(f"Near {x:.0%}, {y:.0%}: {', '.join(points[i].name for i in left)}")
    return notes


def cluster_plot(profiles: "Profiles") -> Plot:
    from scipy.cluster.hierarchy import dendrogram

    kept, merges = profiles.linkage()
    names = profiles.names
    with drawing(3.8, 0.19 * len(kept) + 0.2) as axes:
        dendrogram(
            merges,
            ax=axes,
            orientation="left",
            labels=[clipped(names[i], 36) for i in kept],
            leaf_font_size=9,
            link_color_func=lambda _: figures.TEAL,
        )
        axes.tick_params("y", labelcolor=INK)
        axes.spines["left"].set_visible(False)
        absent = [name for i, name in enumerate(names) if i not in kept]
        note = f"\nToo little data: {clipped(', '.join(absent), 60)}" * bool(absent)
        axes.set_xlabel(f"mean difference, average linkage{note}")
    return Plot(axes.figure)


def first_measures(
    records: Sequence[Measurement], titles: dict[str, str], count: int
) -> dict[str, str]:
    """The first measures by name, each with a title for its axis."""
    found = {
        r.name: titles[r.study] + ("" if r.value is None else f" = {r.value}") for r in records
    }
    if len(found) < count:
        raise CorpusdbError(f"This plot needs {count} measures. Name {count} studies.")
    return dict(list(found.items())[:count])


def _group(record: Measurement, colour_by: str | None) -> str:
    if not colour_by:
        return record.scheme.upper()
    return "unknown" if record[colour_by] is None else str(record[colour_by])


def _many(paired: Any) -> list[Any]:
    return [*paired.colors[::2], *paired.colors[1::2]]
