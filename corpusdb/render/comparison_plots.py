"""Plots across corpora."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from corpusdb.analyses.typology.joining import pool
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.formats.languages import language_name
from corpusdb.render import figures
from corpusdb.render.figures import GREY, INK, PALETTE, Plot, clipped, drawing, in_percent
from corpusdb.render.trees import text_width
from corpusdb.rules.runs.records import Rule, Run

if TYPE_CHECKING:
    from corpusdb.analyses.typology.distances import Profiles

MARKERS = {"ud": "o", "sud": "D"}
# The fill of a cell and the colour of its number.
VERDICT_COLOURS = {
    "source": (INK, "white"),
    "shared": (figures.TEAL, "white"),
    "reversed": (figures.ORANGE, "white"),
    "own": ("#f1d9a0", INK),
    "no variation": ("#d9d0ea", INK),
    "unclear": ("#cfd6db", INK),
    "too rare": ("#eef0f2", None),
    "other scheme": ("white", None),
    "no data": ("white", None),
}
_SIGNS = {"other scheme": "×", "no data": "–"}
_SIDE = 5.2 * 72
Frame = tuple[float, float, float, float]


def by_language(records: Sequence[Measurement]) -> list[Measurement]:
    """Pooled within a language and a scheme, under `label`. One language is left as corpora."""
    languages = {record.language for record in records}
    if len(languages) < 2:
        return [_labelled(record, record.corpus) for record in records]
    names = {code: language_name(code) for code in languages if code}
    labelled = [_labelled(r, names.get(r.language or "", r.corpus)) for r in records]
    return pool(labelled, "label")[0]


def _labelled(record: Measurement, label: str) -> Measurement:
    return replace(record, facts={**record.facts, "label": label})


def shares_plot(records: Sequence[Measurement], title: str) -> Plot:
    """One measure in each corpus, with its interval."""
    records = sorted(records, key=lambda r: (r["share"] is None, -(r["share"] or 0)))
    with drawing(3.8, 0.19 * len(records) + 0.2) as axes:
        for scheme, colour in zip(MARKERS, PALETTE, strict=False):
            some = [(y, r) for y, r in enumerate(records) if r.scheme == scheme and r.n_s]
            if some:
                ys = [y for y, _ in some]
                low, share, high = (
                    [r[key] for _, r in some] for key in ("share_low", "share", "share_high")
                )
                axes.hlines(ys, low, high, color=colour, linewidth=1.2)
                style = {"color": colour, "markersize": 4, "label": scheme.upper()}
                axes.plot(share, ys, MARKERS[scheme], **style)
        for y, record in enumerate(records):
            size = f"n = {record.n_s:,}" if record.n_s else "no data"
            axes.text(1.06, y, size, color=GREY, size=7.5, va="center")
        axes.set_yticks(range(len(records)), [clipped(r.corpus, 36) for r in records], color=INK)
        in_percent(axes.xaxis)
        axes.set(ylim=(len(records) - 0.4, -0.6), xlabel=title)
        if any(record.n_s for record in records):
            axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
    return Plot(axes.figure)


def scatter_plot(
    records: Sequence[Measurement], titles: dict[str, str], colour_by: str | None = None
) -> Plot:
    """Labelled points on the two measures that `titles` names, with their intervals."""
    x_name, y_name = titles
    points: dict[tuple[str, str], dict[str, Measurement]] = {}
    for record in records:
        points.setdefault((record["label"], record.scheme), {})[record.name] = record
    pairs = [(p[x_name], p[y_name]) for p in points.values()]
    absent = [x["label"] for x, y in pairs if not (x.n_s and y.n_s)]
    pairs = [(x, y) for x, y in pairs if x.n_s and y.n_s]
    groups = sorted({_group(x, colour_by) for x, _ in pairs}, reverse=not colour_by)
    with drawing(_SIDE / 72, _SIDE / 72) as axes:
        from matplotlib import colormaps

        palette = PALETTE if len(groups) <= len(PALETTE) else _many(colormaps["tab20"])
        colours = {group: palette[i % len(palette)] for i, group in enumerate(groups)}
        in_percent(axes.xaxis, 0.16)
        in_percent(axes.yaxis, 0.16)
        spots = [tuple((r["share"] + 0.16) / 1.32 * _SIDE for r in pair) for pair in pairs]
        taken: list[Frame] = [(x - 3, y - 3, x + 3, y + 3) for x, y in spots]
        for (x, y), spot in zip(pairs, spots, strict=True):
            colour, at = colours[_group(x, colour_by)], (x["share"], y["share"])
            cross = [x["share_low"], x["share_high"], math.nan, at[0], at[0]]
            down = [at[1], at[1], math.nan, y["share_low"], y["share_high"]]
            axes.plot(cross, down, color=colour, linewidth=0.8, alpha=0.35)
            axes.plot(*at, MARKERS[x.scheme], color=colour, ms=5.5, mec="white", mew=0.5)
            label = clipped(x["label"], 24)
            if offset := _free_place(spot, text_width(label, 8), taken):
                line = {"arrowstyle": "-", "color": "#b6bdc3", "lw": 0.5, "shrinkA": 0}
                axes.annotate(
                    label,
                    at,
                    offset,
                    textcoords="offset points",
                    arrowprops=line | {"patchA": None, "relpos": (offset[0] < 0, 0.5)},
                    ha="right" if offset[0] < 0 else "left",
                    va="center",
                    size=8,
                    color=colour,
                )
        for group in groups:
            marker = "s" if colour_by else MARKERS[group.lower()]
            axes.plot([], [], marker, color=colours[group], ms=5, label=clipped(group, 30))
        for scheme in sorted({x.scheme for x, _ in pairs}) if colour_by else ():
            axes.plot([], [], MARKERS[scheme], color=GREY, ms=5, label=scheme.upper())
        if groups:
            where = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
            above = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": 2}
            axes.legend(**(where if colour_by else above), handletextpad=0, borderaxespad=0)
        note = f"\nNo data: {clipped(', '.join(absent), 70)}" * bool(absent)
        axes.set(xlabel=titles[x_name] + note, ylabel=titles[y_name])
    return Plot(axes.figure)


def heat_map(store: Store, run: Run, rules: Sequence[Rule]) -> Plot | None:
    """Rules by corpora, from the stored recounts: the verdict, and the precision in percent."""
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import Patch

    counts = store.records(
        f"""SELECT r.* FROM rule_counts AS r JOIN corpora USING (corpus) WHERE run = {run.run}
            ORDER BY same_scheme DESC, language, corpus"""
    )
    if not counts:
        return None
    counts = [vars(rule) | {"verdict": "source"} for rule in rules] + counts
    xs = {name: x for x, name in enumerate(dict.fromkeys(cell["corpus"] for cell in counts))}
    ys = {rule.rank: y for y, rule in enumerate(rules)}
    cells = [(xs[cell["corpus"]], ys[cell["rank"]], cell) for cell in counts if cell["rank"] in ys]
    with drawing(0.3 * len(xs), 0.27 * len(ys)) as axes:
        squares = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y, _ in cells]
        fills = [VERDICT_COLOURS[cell["verdict"]][0] for _, _, cell in cells]
        axes.add_collection(PolyCollection(squares, facecolors=fills, edgecolors="white"))
        for x, y, cell in cells:
            ink = VERDICT_COLOURS[cell["verdict"]][1]
            text = _in_cell(cell["precision"]) if ink else _SIGNS.get(cell["verdict"], "")
            style = {"size": 7.5, "ha": "center", "va": "center", "in_layout": False}
            axes.text(x + 0.5, y + 0.53, text, color=ink or "#aab2b9", **style)
        names = [f"{r.rank}. {clipped(r.pattern, 46)} → {r.direction}" for r in rules]
        axes.set_yticks([y + 0.5 for y in ys.values()], names, color=INK, size=8.5)
        axes.xaxis.tick_top()
        slant = {"rotation": 50, "ha": "left", "rotation_mode": "anchor", "size": 8}
        axes.set_xticks([x + 0.5 for x in xs.values()], [clipped(n, 30) for n in xs], **slant)
        axes.set(xlim=(0, len(xs)), ylim=(len(ys), 0), frame_on=False)
        seen = {cell["verdict"] for _, _, cell in cells}
        keys = [
            Patch(color=fill, label=f"{_SIGNS.get(verdict, '')} {verdict}".strip())
            for verdict, (fill, _) in VERDICT_COLOURS.items()
            if verdict in seen
        ]
        spacing = {"handlelength": 1, "columnspacing": 1, "handletextpad": 0.4}
        axes.legend(handles=keys, loc="upper right", bbox_to_anchor=(1, 0), ncols=9, **spacing)
    return Plot(axes.figure)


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


def _in_cell(share: float) -> str:
    """
    >>> [_in_cell(share) for share in (0, 0.001, 0.5, 0.999, 1)]
    ['0', '<1', '50', '>99', '100']
    """
    return "<1" if 0 < share < 0.01 else ">99" if 0.99 < share < 1 else f"{100 * share:.0f}"


def _group(record: Measurement, colour_by: str | None) -> str:
    if not colour_by:
        return record.scheme.upper()
    return "unknown" if record[colour_by] is None else str(record[colour_by])


def _many(paired: Any) -> list[Any]:
    return [*paired.colors[::2], *paired.colors[1::2]]


def _free_place(spot: Sequence[float], width: int, taken: list[Frame]) -> tuple[int, int] | None:
    """The nearest offset at which a label covers nothing, if there is one. It is then taken."""
    for dx, dy in _offsets():
        left, bottom = spot[0] + dx - width * (dx < 0), spot[1] + dy - 4.5
        right, top = left + width, bottom + 9
        is_inside = min(left, bottom) > 0 and max(right - 30, top) < _SIDE
        if is_inside and not any(
            left < c and a < right and bottom < d and b < top for a, b, c, d in taken
        ):
            taken.append((left, bottom, right, top))
            return dx, dy
    return None


def _offsets() -> Iterator[tuple[int, int]]:
    grid = [(x, y) for x in (6, -6, 16, -16, 32, -32, 56, -56) for y in range(-90, 91, 5)]
    return iter(sorted(grid, key=lambda offset: math.hypot(*offset)))
