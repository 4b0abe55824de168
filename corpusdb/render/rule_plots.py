"""Plots of one run's rules."""

from corpusdb.engine.store import Store
from corpusdb.render.figures import GREY, ORANGE, TEAL, Plot, clipped, drawing, in_percent
from corpusdb.rules.runs.records import Rule, Run

COLOURS = {"Q": TEAL, "not Q": ORANGE}
_SIZE, _BOX = (5.2, 3.3), (0.115, 0.14, 0.83, 0.78)
_MOST_LABELS = 12


def path_plot(store: Store, run: Run) -> Plot | None:
    """Each rule's coefficient as the penalty falls. A decision tree has no path."""
    import numpy as np
    from matplotlib.collections import LineCollection

    rules, where = run.rules, f"WHERE run = {run.run}"
    penalties = np.array(store.column(f"SELECT penalty FROM path_steps {where} ORDER BY step"))
    found = store.arrays(f"SELECT step, rank, coefficient FROM path_coefficients {where}")
    if not len(found["step"]):
        return None
    weights = np.zeros((max(found["rank"].max(), *(r.rank for r in rules)), len(penalties)))
    weights[found["rank"] - 1, found["step"] - 1] = found["coefficient"]
    # Drawn on a linear axis, where matplotlib leaves out the points that add nothing.
    xs = -np.log10(np.maximum(penalties, 1e-12))
    on_path = [rule for rule in rules if weights[rule.rank - 1].any()]
    # A rule of the outline need not be on the path.
    named = [r for r in _foremost(run) if r in on_path] or on_path[:_MOST_LABELS]
    with drawing(*_SIZE, _BOX) as axes:
        for rule_set, width, colours in (
            ([r for r in on_path if r not in named], 0.6, ["#c9cfd4"]),
            (named, 1.5, [COLOURS[r.direction] for r in named]),
        ):
            lines = []
            for row in (weights[rule.rank - 1] for rule in rule_set):
                first = max(int((row != 0).argmax()) - 1, 0)
                lines.append(np.column_stack([xs[first:], row[first:]]))
            axes.add_collection(LineCollection(lines, linewidths=width, colors=colours))
        axes.axhline(0, color=GREY, linewidth=0.6)
        axes.autoscale()
        axes.margins(x=0.01)
        ticks = np.unique(np.linspace(xs[0], xs[-1], 5))
        axes.set_xticks(ticks, [f"{10**-tick:.2g}" for tick in ticks])
        axes.locator_params("y", nbins=5)
        axes.set(xlabel="penalty λ", ylabel="coefficient")
        lowest, highest = axes.get_ylim()
        free = lowest
        for rule in sorted(named, key=lambda rule: weights[rule.rank - 1, -1]):
            y = max(weights[rule.rank - 1, -1], free)
            free = y + (highest - lowest) * 0.045
            colour = COLOURS[rule.direction]
            axes.text(xs[-1], y, f"\u2002{rule.rank}", color=colour, size=8, va="center")
    return Plot(axes.figure, crop=False)


def precision_plot(run: Run, link: str | None = None) -> Plot:
    """Precision against coverage. With `link`, each point leads to that address and its rank."""
    rules, named, share = run.rules, _foremost(run), run.n_sq / run.n_s
    with drawing(*_SIZE, _BOX) as axes:
        for direction, colour in COLOURS.items():
            base = share if direction == "Q" else 1 - share
            axes.axhline(base, color=colour, linewidth=0.8, linestyle=(0, (4, 3)), alpha=0.7)
            for is_named, size, alpha in ((False, 12, 0.3), (True, 36, 1)):
                some = [r for r in rules if r.direction == direction and (r in named) == is_named]
                points = axes.scatter(
                    *([getattr(r, axis) for r in some] for axis in ("coverage", "precision")),
                    s=size,
                    color=colour,
                    alpha=alpha,
                    linewidths=0,
                    label=clipped(run.phrasing.outcomes[direction == "Q"], 38)
                    if is_named
                    else None,
                )
                if link:
                    points.set_urls([f"{link}{rule.rank}" for rule in some] or [""])
        taken: list[tuple[float, float]] = []
        for rule in named:
            x, y = rule.coverage or 0, rule.precision
            if all(abs(x - a) > 0.04 or abs(y - b) > 0.045 for a, b in taken):
                axes.text(x + 0.012, y + 0.016, str(rule.rank), size=8)
                taken.append((x, y))
        in_percent(axes.xaxis)
        in_percent(axes.yaxis, 0.06)
        axes.set(xlabel="coverage", ylabel="precision")
        axes.legend(
            loc="lower right",
            bbox_to_anchor=(1, 0.97),
            ncols=2,
            handletextpad=0,
            columnspacing=0.6,
            fontsize=7.5,
        )
    return Plot(axes.figure, crop=False)


def _foremost(run: Run) -> list[Rule]:
    return [line.rule for line in run.outline][:_MOST_LABELS]
