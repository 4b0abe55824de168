"""Rules recounted on other corpora: as a heat map, and as tables that fit any page."""

from collections.abc import Sequence
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.render import figures
from corpusdb.render.figures import GREY, INK, Plot, clipped, drawing
from corpusdb.rules.runs.records import Rule, Run

MOST_HEAT_ROWS = 40
_RULES_IN_A_TABLE = 10
# The fill of a cell and the colour of its number.
VERDICT_COLOURS = {
    "source": (INK, "white"),
    "shared": (figures.TEAL, "white"),
    "reversed": (figures.ORANGE, "white"),
    "own": ("#f1d9a0", INK),
    "no variation": ("#d9d0ea", INK),
    "unclear": ("#cfd6db", INK),
    "too few units": ("#e3e6e8", INK),
    "too rare": ("#eef0f2", None),
    "other scheme": ("white", None),
    "no data": ("white", None),
}
_SIGNS = {"other scheme": "×", "no data": "–"}


class Cell(NamedTuple):
    corpus: str
    rank: int
    verdict: str
    precision: float | None

    @property
    def fill(self) -> str:
        return VERDICT_COLOURS[self.verdict][0]

    @property
    def ink(self) -> str:
        return VERDICT_COLOURS[self.verdict][1] or GREY

    @property
    def text(self) -> str:
        if self.precision is not None and VERDICT_COLOURS[self.verdict][1]:
            return in_cell(self.precision)
        return _SIGNS.get(self.verdict, "")


class Recounts(NamedTuple):
    """A column for each rule, since a page has room for any number of lines."""

    rules: Sequence[Rule]
    lines: Sequence[Sequence[Cell]]


def recount_tables(store: Store, run: Run, rules: Sequence[Rule]) -> list[Recounts]:
    cells = {(cell.corpus, cell.rank): cell for cell in _recounted(store, run, rules)}
    corpora, tables = dict.fromkeys(corpus for corpus, _ in cells), []
    for first in range(0, len(rules) if cells else 0, _RULES_IN_A_TABLE):
        some = rules[first : first + _RULES_IN_A_TABLE]
        lines = [
            [cells.get((c, rule.rank)) or Cell(c, rule.rank, "no data", None) for rule in some]
            for c in corpora
        ]
        tables.append(Recounts(some, lines))
    return tables


def _recounted(store: Store, run: Run, rules: Sequence[Rule]) -> list[Cell]:
    """The source first. None unless the rules were recounted."""
    if not (ranks := {rule.rank for rule in rules}):
        return []
    found = store.rows(
        "SELECT corpus, rank, verdict, precision FROM rule_counts JOIN corpora USING (corpus) "
        f"WHERE run = {run.run} ORDER BY same_scheme DESC, language, corpus"
    )
    own = [Cell(run.corpus, rule.rank, "source", rule.precision) for rule in rules if found]
    return own + [Cell(*row) for row in found if row[1] in ranks]


def heat_map(store: Store, run: Run, rules: Sequence[Rule]) -> Plot | None:
    """Rules by corpora, from the stored recounts: the verdict, and the precision in percent."""
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import Patch

    if not (counts := _recounted(store, run, rules)):
        return None
    xs = {name: x for x, name in enumerate(dict.fromkeys(cell.corpus for cell in counts))}
    ys = {rule.rank: y for y, rule in enumerate(rules)}
    cells = [(xs[cell.corpus], ys[cell.rank], cell) for cell in counts]
    with drawing(0.3 * len(xs), 0.34 * len(ys)) as axes:
        squares = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y, _ in cells]
        fills = [cell.fill for _, _, cell in cells]
        axes.add_collection(PolyCollection(squares, facecolors=fills, edgecolors="white"))
        for x, y, cell in cells:
            style = {"size": 7.5, "ha": "center", "va": "center", "in_layout": False}
            axes.text(x + 0.5, y + 0.53, cell.text, color=cell.ink, **style)
        say = run.phrasing
        names = [
            f"{r.rank}. When {clipped(say.condition(r.predictor), 44)},\n"
            + clipped(say.outcomes[r.direction == "Q"], 50)
            for r in rules
        ]
        axes.set_yticks([y + 0.5 for y in ys.values()], names, color=INK, size=8)
        axes.xaxis.tick_top()
        slant = {"rotation": 50, "ha": "left", "rotation_mode": "anchor", "size": 8}
        axes.set_xticks([x + 0.5 for x in xs.values()], [clipped(n, 30) for n in xs], **slant)
        axes.set(xlim=(0, len(xs)), ylim=(len(ys), 0), frame_on=False)
        seen = {cell.verdict for _, _, cell in cells}
        keys = [
            Patch(color=fill, label=f"{_SIGNS.get(verdict, '')} {verdict}".strip())
            for verdict, (fill, _) in VERDICT_COLOURS.items()
            if verdict in seen
        ]
        spacing = {"handlelength": 1, "columnspacing": 1, "handletextpad": 0.4}
        axes.legend(handles=keys, loc="upper right", bbox_to_anchor=(1, 0), ncols=9, **spacing)
    return Plot(axes.figure)


def in_cell(share: float) -> str:
    """
    >>> [in_cell(share) for share in (0, 0.001, 0.5, 0.999, 1)]
    ['0', '<1', '50', '>99', '100']
    """
    return "<1" if 0 < share < 0.01 else ">99" if 0.99 < share < 1 else f"{100 * share:.0f}"
