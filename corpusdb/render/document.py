"""A document as a column of units, with gold relations as arcs on the left and predicted ones on
the right."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

from corpusdb.discourse.documents import MOST_WORDS, Analysis, DocumentAnalyses, Relation, Unit
from corpusdb.render.figures import FAINT, GREY, INK, ORANGE, TEAL, Plot, clipped, drawing
from corpusdb.render.trees import arc_levels, is_right_to_left, text_width

# Sizes are in points.
_SIZE, _LINE, _PADDING, _TOP = 9, 12, 6, 46
_TEXT, _LEVEL, _MOST_LEVELS = 350, 7, 16


def document_plot(document: DocumentAnalyses) -> Plot:
    """A predicted relation is teal if the annotation has it too, and orange if it does not."""
    rows, gold = _Rows(document), set(document.gold.relations)
    left, right = _Side(rows, document.gold, -1), _Side(rows, document.predicted, 1)
    width, height = left.width + _TEXT + right.width, rows.tops[-1] + 4
    with drawing(width / 72, height / 72) as axes:
        axes.set(xlim=(-left.width, _TEXT + right.width), ylim=(height, 0))
        axes.axis("off")
        title = (
            f"{document.corpus} · {document.name}" + f" · first {MOST_WORDS:,} words" * document.cut
        )
        axes.text(_TEXT / 2, 12, clipped(title, 70), weight="bold", ha="center")
        rows.draw(axes)
        left.draw(axes, "annotated", lambda _: INK)
        right.draw(axes, "predicted", lambda each: TEAL if each in gold or not gold else ORANGE)
        if gold and document.predicted.relations:
            axes.text(_TEXT / 2 - 6, 26, "as annotated", size=8, color=TEAL, ha="right")
            axes.text(_TEXT / 2 + 6, 26, "not as annotated", size=8, color=ORANGE)
    return Plot(axes.figure, crop=False)


class _Rows:
    """The text, cut wherever a unit of either analysis begins or ends."""

    def __init__(self, document: DocumentAnalyses) -> None:
        nodes = list(document.words)
        self._place = {node: at for at, node in enumerate(nodes)}
        cuts = {0, len(nodes)}
        for unit in (*document.gold.units, *document.predicted.units):
            own = {self._place[node] for node in unit}
            cuts |= {at for at in own if at - 1 not in own} | ({at + 1 for at in own} - own)
        self._cuts, words = sorted(cuts), list(document.words.values())
        self._lines = [_wrapped(words[start:end]) for start, end in pairwise(self._cuts)]
        self.tops = list(accumulate((len(x) * _LINE + _PADDING for x in self._lines), initial=_TOP))
        self._is_rtl = is_right_to_left("".join(words))

    def of(self, unit: Unit) -> list[int]:
        return sorted({bisect_right(self._cuts, self._place[node]) - 1 for node in unit})

    def draw(self, axes: Any) -> None:
        x, side = (_TEXT - 6, "right") if self._is_rtl else (6, "left")
        axes.hlines(self.tops, 0, _TEXT, color=FAINT, linewidth=0.6)
        for top, lines in zip(self.tops, self._lines, strict=False):
            for number, line in enumerate(lines, 1):
                axes.text(x, top + number * _LINE, line, size=_SIZE, ha=side)


def _wrapped(words: list[str]) -> list[str]:
    lines = [""]
    for word in words:
        if lines[-1] and text_width(lines[-1] + word.rstrip(), _SIZE) > _TEXT - 12:
            lines.append("")
        lines[-1] += word
    return [clipped(line, 110) for line in lines]


class _Side:
    """Outward from the text: a bar along each unit, its labels, then arcs from its governor."""

    def __init__(self, rows: _Rows, analysis: Analysis, sign: int) -> None:
        self._rows, self._units, self._sign = rows, analysis.units, sign
        ends = {
            each: (rows.of(each.governor)[0], rows.of(each.dependent)[0])
            for each in analysis.relations
        }
        self._ends = dict(sorted(ends.items(), key=lambda item: abs(item[1][0] - item[1][1])))
        levels = arc_levels(list(self._ends.values()), len(rows.tops))
        self._levels = [min(level, _MOST_LEVELS) for level in levels]
        self._by_row: dict[int, list[Relation]] = defaultdict(list)
        for each, (_, row) in ends.items():
            self._by_row[row].append(each)
        widths = (text_width(_labels(each), 8) for each in self._by_row.values())
        self._arcs_from = 12 + max(widths, default=0)
        self.width = (
            max(60, self._arcs_from + _LEVEL * (max(self._levels, default=0) + 3))
            if self._units
            else 8
        )

    def _x(self, distance: float) -> float:
        return _TEXT + distance if self._sign > 0 else -distance

    def draw(self, axes: Any, title: str, colour_of: Callable[[Relation], str]) -> None:
        if not self._units:
            return
        tops, outward = self._rows.tops, "left" if self._sign > 0 else "right"
        axes.text(self._x(2), _TOP - 6, title, size=8, color=GREY, ha=outward)
        for own in map(self._rows.of, self._units):
            starts = [tops[row] + 2 * (row - 1 not in own) for row in own]
            ends = [tops[row + 1] - 2 * (row + 1 not in own) for row in own]
            axes.vlines([self._x(2)] * len(own), starts, ends, color=GREY, linewidth=2)
            if own[-1] - own[0] >= len(own):
                axes.vlines(self._x(5), starts[0], ends[-1], color=GREY, linewidth=0.7, ls=":")
        for row, relations in self._by_row.items():
            colours = [colour_of(each) for each in relations]
            style = {"size": 8, "color": ORANGE if ORANGE in colours else colours[0], "ha": outward}
            axes.text(self._x(9), tops[row] + _LINE, _labels(relations), **style)
        near = self._x(self._arcs_from)
        for (each, (start, end)), level in zip(self._ends.items(), self._levels, strict=True):
            far = self._x(self._arcs_from + _LEVEL * (level + 1))
            # An arc leaves its governor beside the one that arrives there.
            ys = [tops[start] + 9 + (4 if end > start else -4), tops[end] + 9]
            style = {"color": colour_of(each), "linewidth": 0.8}
            axes.plot([near, far, far, near], [ys[0], ys[0], ys[1], ys[1]], **style)
            if each.is_directed:
                barb = near + 4 * self._sign
                axes.plot([barb, near, barb], [ys[1] - 2, ys[1], ys[1] + 2], **style)


def _labels(relations: list[Relation]) -> str:
    return clipped(", ".join(dict.fromkeys(each.label for each in relations)), 26)
