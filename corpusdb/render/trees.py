"""A sentence as a row of words under the arcs of its dependencies."""

import os
import unicodedata
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from corpusdb.errors import WORDING, worded
from corpusdb.query.excerpts import MOST_WORDS, excerpt
from corpusdb.query.sentences import Sentence, Word
from corpusdb.render.figures import GREY, INK, PALETTE, Plot, drawing, format_of, write
from corpusdb.render.markup import render

# Sizes are in pixels.
FORM, SMALL = 16, 11
_GAP, _LEVEL, _CORNER = 14, 22, 7


class Box(NamedTuple):
    word: Word
    x: int
    width: int
    name: str | None
    colour: str


class Arc(NamedTuple):
    """From the governor's x to the dependent's. A root's comes straight down."""

    start: int
    end: int
    top: int
    label: str
    is_marked: bool
    dependent: int | None


class Tree:
    """A dependency tree that saves as SVG, PNG or PDF and displays in Jupyter.

    `names` gives the request's name for each node that matched. A sentence of more than `most`
    words is cropped around them.
    """

    def __init__(
        self, sentence: Sentence, names: Mapping[int, str] | None = None, most: int = MOST_WORDS
    ) -> None:
        self.names, self._wording = dict(names or {}), WORDING.get()
        self.sentence = sentence = excerpt(sentence, self.names, most)
        self.is_rtl = is_right_to_left("".join(word.form for word in sentence.words))
        words = [word for word in sentence.words if word.id is not None]
        at = {word.id: i for i, word in enumerate(words)}
        links = [(at[word.head], i) for i, word in enumerate(words) if word.head in at]
        links.sort(key=lambda link: abs(link[0] - link[1]))
        levels = arc_levels(links, len(words))
        widths = [max(text_width(w.form, FORM), text_width(w.upos or "", SMALL)) for w in words]
        xs, self.width = _spread(words, widths, links)
        xs = [self.width - x for x in xs] if self.is_rtl else xs
        self.base = (max(levels, default=0) + 1) * _LEVEL + 8
        self.height = self.base + (62 if self.names else 44)
        colours = {node: PALETTE[i % len(PALETTE)] for i, node in enumerate(self.names)}
        self.boxes = [
            Box(word, x, width + 8, self.names.get(word.node), colours.get(word.node, INK))
            for word, x, width in zip(words, xs, widths, strict=True)
        ]
        self.arcs = [
            Arc(x, x, 14, word.deprel or "", False, word.id)
            for word, x in zip(words, xs, strict=True)
            if word.head == 0
        ]
        for (governor, dependent), level in zip(links, levels, strict=True):
            # Arcs leave a word side by side, the highest nearest to its middle.
            outer = sum(
                g == governor and (d - dependent) * (dependent - governor) > 0 for g, d in links
            )
            shift = min(6 + 4 * outer, 14) * (1 if xs[dependent] > xs[governor] else -1)
            is_marked = {words[governor].node, words[dependent].node} <= self.names.keys()
            top, label = self.base - level * _LEVEL, words[dependent].deprel or ""
            start, end = xs[governor] + shift, xs[dependent]
            self.arcs.append(Arc(start, end, top, label, is_marked, words[dependent].id))

    def svg(self, *, standalone: bool = True) -> str:
        """The text of an SVG file or, if not `standalone`, of an element of a page."""
        paths = {
            is_marked: "".join(
                command + " ".join(f"{x} {y}" for x, y in points)
                for arc in self.arcs
                if arc.is_marked == is_marked
                for command, points in self._strokes(arc)
            )
            for is_marked in (False, True)
        }
        style = {"form": FORM, "small": SMALL, "ink": INK, "grey": GREY, "marked": PALETTE[0]}
        return render("tree.svg", tree=self, paths=paths, standalone=standalone, **style)

    def save(self, path: str | os.PathLike[str], *, replace: bool = False) -> None:
        """Write SVG, PNG or PDF, as the name's ending says."""
        format = format_of(path)
        data = self.svg().encode() if format == "svg" else self._plot().render(format)
        with worded(self._wording):
            write(path, data, replace)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return self.sentence.tree(dict(self.names.items()))

    def _strokes(self, arc: Arc) -> list[tuple[str, list[tuple[int, int]]]]:
        """As the commands of an SVG path."""
        start, end, top, base = arc.start, arc.end, arc.top, self.base
        turn = _CORNER if end > start else -_CORNER
        line = [
            ("M", [(start, base)]),
            ("L", [(start, top + _CORNER)]),
            ("Q", [(start, top), (start + turn, top)]),
            ("L", [(end - turn, top)]),
            ("Q", [(end, top), (end, top + _CORNER)]),
        ]
        head = [("M", [(end - 3, base - 5)]), ("L", [(end, base), (end + 3, base - 5)])]
        return [*(line if start != end else [("M", [(end, top)])]), ("L", [(end, base)]), *head]

    def _plot(self) -> Plot:
        from matplotlib.patches import PathPatch, Rectangle
        from matplotlib.path import Path

        codes = {"M": Path.MOVETO, "L": Path.LINETO, "Q": Path.CURVE3}
        # At 72 to the inch, a pixel is a point.
        with drawing(self.width / 72, self.height / 72) as axes:
            axes.set(xlim=(0, self.width), ylim=(self.height, 0))
            axes.axis("off")
            for arc in self.arcs:
                colour, width = (PALETTE[0], 2) if arc.is_marked else (GREY, 1)
                steps = [(point, codes[c]) for c, points in self._strokes(arc) for point in points]
                path = Path([point for point, _ in steps], [code for _, code in steps])
                axes.add_patch(PathPatch(path, fill=False, color=colour, linewidth=width))
                middle = (arc.start + arc.end) / 2
                axes.text(middle, arc.top - 4, arc.label, size=SMALL - 1, color=colour, ha="center")
            for word, x, width, name, colour in self.boxes:
                axes.text(x, self.base + 20, word.form, size=FORM - 1, color=colour, ha="center")
                axes.text(x, self.base + 36, word.upos, size=SMALL - 1, color=GREY, ha="center")
                if name:
                    corner = (x - width / 2, self.base + 3)
                    axes.add_patch(Rectangle(corner, width, 38, facecolor=colour, alpha=0.13))
                    axes.text(x, self.base + 55, name, color=colour, weight="bold", ha="center")
        return Plot(axes.figure, crop=False)


def is_right_to_left(text: str) -> bool:
    """
    >>> is_right_to_left("BBC قالت"), is_right_to_left("中文")
    (True, False)
    """
    classes = Counter(map(unicodedata.bidirectional, text))
    return classes["R"] + classes["AL"] > classes["L"]


def text_width(text: str, size: float) -> int:
    """A generous guess, since the reader's browser chooses the font."""

    def ems(character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Me", "Cf"):
            return 0
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%":
            return 1
        if character in "ijltfr.,:;'!|() ":
            return 0.38
        return 0.72 if character.isupper() or ord(character) > 0x8FF else 0.62

    return round(size * sum(map(ems, text)))


def arc_levels(links: list[tuple[int, int]], size: int) -> list[int]:
    """Given the shortest first, each arc goes above all that it overlaps."""
    heights, levels = [0] * size, []
    for left, right in map(sorted, links):
        levels.append(max(heights[left:right], default=0) + 1)
        heights[left:right] = [levels[-1]] * (right - left)
    return levels


def _spread(
    words: list[Word], widths: list[int], links: list[tuple[int, int]]
) -> tuple[list[int], int]:
    """The middle of each word and the whole width, with room for every label on its arc."""
    widths = [
        max(width, 28) if i in (0, len(words) - 1) else width for i, width in enumerate(widths)
    ]
    steps = [(a + b) // 2 + _GAP for a, b in zip([0, *widths], [*widths, 0], strict=True)]
    for governor, dependent in links:
        left, right = sorted((governor, dependent))
        needed = text_width(words[dependent].deprel or "", SMALL) + 18
        lack = max(0, needed - sum(steps[left + 1 : right + 1]))
        for i in range(left + 1, right + 1):
            steps[i] += -(-lack // (right - left))
    *xs, width = accumulate(steps)
    return xs, width
