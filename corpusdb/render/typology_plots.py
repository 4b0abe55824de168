"""Plots of word order as a whole: head direction, entropy, length, and implications."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

from corpusdb.analyses.typology.implications import Implication
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.analyses.typology.scores import Score
from corpusdb.errors import CorpusdbError
from corpusdb.render.comparison_plots import MARKERS, Link, tip_of
from corpusdb.render.figures import GREY, INK, ORANGE, TEAL, Plot, clipped, drawing
from corpusdb.render.heat import in_cell
from corpusdb.render.marks import MarkedPlot, footnote, legend_above
from corpusdb.rules.findings import MIN_COUNT

MOST_RELATIONS = 40


def directions_plot(records: Sequence[Measurement], link: Link = None) -> Plot:
    """Labelled languages by relations, each from head-final to head-initial."""
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.patches import Rectangle

    sizes = Counter[object]()
    for record in records:
        sizes[record.group] += record.n_s
    common = {group for group, _ in sizes.most_common(MOST_RELATIONS)}
    records = [record for record in records if record.n_s and record.group in common]
    if not records:
        raise CorpusdbError("There is no dependency to draw.")

    def row(record: Measurement) -> str:
        return f"{clipped(record['label'], 28)} ({record.scheme.upper()})"

    def in_order(name: Callable[[Measurement], str]) -> dict[str, int]:
        groups: dict[str, list[Measurement]] = {}
        for record in records:
            groups.setdefault(name(record), []).append(record)
        # The schemes have other relations and other heads, so each has its own block.
        places = {
            text: (all(r.scheme == "sud" for r in some), fmean(r.n_sq / r.n_s for r in some))
            for text, some in groups.items()
        }
        return {text: i for i, text in enumerate(sorted(places, key=places.__getitem__))}

    xs, ys = in_order(lambda record: str(record.group)), in_order(row)
    shades = LinearSegmentedColormap.from_list("direction", [ORANGE, "#f4f1ec", TEAL])
    with drawing(0.27 * len(xs), 0.2 * len(ys)) as axes:
        plot = MarkedPlot(axes.figure, link)
        for record in records:
            x, y, share = xs[str(record.group)], ys[row(record)], record.n_sq / record.n_s
            is_rare = record.n_s < MIN_COUNT
            fill = "#f6f7f8" if is_rare else shades(share)
            square = Rectangle((x, y), 1, 1, facecolor=fill, edgecolor="white", in_layout=False)
            plot.mark(axes.add_artist(square), record, tip_of(row(record), record))
            ink = "#aab2b9" if is_rare else "white" if abs(share - 0.5) > 0.3 else INK
            style = {"size": 6.5, "ha": "center", "va": "center", "in_layout": False}
            text = axes.text(x + 0.5, y + 0.55, in_cell(share), color=ink, **style)
            plot.mark(text, record, tip_of(row(record), record))
        axes.set_yticks([y + 0.5 for y in ys.values()], ys, color=INK, size=8)
        axes.xaxis.tick_top()
        slant = {"rotation": 55, "ha": "left", "rotation_mode": "anchor", "size": 8, "color": INK}
        axes.set_xticks([x + 0.5 for x in xs.values()], [clipped(x, 20) for x in xs], **slant)
        axes.set(xlim=(0, len(xs)), ylim=(len(ys), 0), frame_on=False)
        key = (
            "Percent of dependents that follow their head. Grey: fewer than "
            f"{MIN_COUNT} occurrences. Blank: none."
            + f" The {MOST_RELATIONS} commonest relations."
            * (len(sizes) > MOST_RELATIONS)
        )
        footnote(axes, [key], 6, max(50, 4 * len(xs)))
    return plot


def scores_plot(
    scores: Sequence[Score], figure: str, title: str, link: Callable[[Score], str] | None = None
) -> Plot:
    """One figure in each corpus, with its baseline if it has one."""
    scores = sorted(scores, key=lambda each: (bool(each.caveat), each.figures[figure] or 0))
    with drawing(3.8, 0.19 * len(scores) + 0.2) as axes:
        plot = MarkedPlot(axes.figure, link)
        beside = {"transform": axes.get_yaxis_transform(), "size": 7.5, "va": "center"}
        for y, score in enumerate(scores):
            value, baseline = score.figures[figure], score.figures.get("baseline")
            colour = TEAL if score.scheme == "ud" else ORANGE
            figures = [f"{name} {v:.2f}" for name, v in score.figures.items() if v is not None]
            tip = f"{score.corpus}\n{score.caveat or ', '.join(figures)}"
            said = score.caveat.partition(":")[0] if score.caveat else f"n = {score.n_s:,}"
            if baseline is not None:
                axes.hlines(y, value, baseline, color="#d5dade", linewidth=1.2, zorder=1)
                axes.plot(baseline, y, "o", color=GREY, mfc="white", ms=4, label="random order")
                said = f"{score.figures['sentence_length']:.1f} words a sentence"
            if value is not None:
                style = {"color": colour, "ms": 4.5, "label": score.scheme.upper()}
                plot.mark(axes.plot(value, y, MARKERS[score.scheme], **style)[0], score, tip)
            plot.mark(axes.text(1.02, y, said, color=GREY, **beside), score, tip)
        axes.set_yticks(range(len(scores)), [clipped(s.corpus, 36) for s in scores], color=INK)
        axes.set(ylim=(len(scores) - 0.4, -0.6), xlabel=title)
        axes.set_xlim(left=1 if "baseline" in scores[0].figures else 0)
        axes.xaxis.grid(True)
        legend_above(axes)
    return plot


def implication_plot(found: Implication, link: Link = None) -> Plot:
    """The four cells, each as tall as its list of languages needs."""
    from matplotlib.patches import Rectangle

    across = 3
    lines = {
        first: max(2, *(math.ceil(len(found.cells[first, b]) / across) for b in (True, False))) + 2
        for first in (True, False)
    }
    height = sum(lines.values())
    with drawing(7.2, 0.19 * height) as axes:
        plot = MarkedPlot(axes.figure, link)
        for cell, pairs in found.cells.items():
            left, top = int(not cell[1]), 0 if cell[0] else lines[True]
            is_odd = found.is_exception(cell)
            fill = "#f6f7f8" if not pairs else "#fbe9dc" if is_odd else "#e0f0f2"
            axes.add_artist(Rectangle((left, top), 1, lines[cell[0]], fc=fill, ec="white", lw=3))
            heading = found.size(cell) + ": exceptions" * bool(is_odd and pairs)
            colour = GREY if not pairs else ORANGE if is_odd else TEAL
            axes.text(left + 0.03, top + 0.9, heading, color=colour, weight="bold", va="center")
            for i, (a, b) in enumerate(pairs):
                at = (left + 0.03 + 0.32 * (i % across), top + 2 + i // across)
                name = axes.text(*at, clipped(a.voice, 17), size=8, va="center")
                plot.mark(name, a, tip_of(f"{a.voice} ({a['family'] or 'no family'})", a, b))
        axes.xaxis.tick_top()
        first, second = ([clipped(found.outcome(i, q), 52) for q in (True, False)] for i in (0, 1))
        axes.set_xticks([0.5, 1.5], second, color=INK)
        middles = [lines[True] / 2, lines[True] + lines[False] / 2]
        axes.set_yticks(middles, [f"If {text}" for text in first], color=INK)
        axes.set(xlim=(0, 2), ylim=(height, 0), frame_on=False)
        footnote(axes, found.left_out(), 6, 125)
    return plot
