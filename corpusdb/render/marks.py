"""Tooltips and links on the marks of a plot, and labels that cover nothing."""

import html
import math
import re
from collections.abc import Callable, Sequence
from textwrap import fill
from typing import Any, Generic, TypeVar

from corpusdb.render.figures import GREY, Plot
from corpusdb.render.trees import text_width

T = TypeVar("T")
Spot = tuple[float, float]
Frame = tuple[float, float, float, float]
_OFFSETS = sorted(
    ((x, y) for x in (6, -6, 16, -16, 32, -32, 56, -56, 84, -84) for y in range(-120, 121, 5)),
    key=lambda offset: math.hypot(*offset),
)


class MarkedPlot(Plot, Generic[T]):
    """In SVG each mark has a tooltip, and a link if there is a `link` to make one."""

    def __init__(self, figure: Any, link: Callable[[T], str] | None = None) -> None:
        super().__init__(figure)
        self._link, self._tips = link, list[str]()

    def mark(self, artist: Any, record: T, tip: str) -> None:
        artist.set_gid(f"tip-{len(self._tips)}")
        artist.set_url(self._link(record) if self._link else None)
        self._tips.append("".join(c if c.isprintable() or c == "\n" else " " for c in tip))

    def render(self, format: str, salt: str = "corpusdb") -> bytes:
        def titled(tag: re.Match[bytes]) -> bytes:
            return f"<g><title>{html.escape(self._tips[int(tag[1])])}</title>".encode()

        drawn = super().render(format, salt)
        return re.sub(rb'<g id="tip-(\d+)">', titled, drawn) if format == "svg" else drawn


def footnote(axes: Any, lines: Sequence[str], below: float, width: int) -> None:
    """Wrapped at `width` characters, `below` points under the axes."""
    text = "\n".join(fill(line, width, subsequent_indent="   ") for line in lines)
    place = {"xycoords": "axes fraction", "textcoords": "offset points", "va": "top"}
    if lines:
        axes.annotate(text, (0, 0), (0, -below), color=GREY, size=7.5, **place)


def legend_above(axes: Any) -> None:
    """With each label once."""
    handles, labels = axes.get_legend_handles_labels()
    if keys := dict(sorted(zip(labels, handles, strict=True), key=lambda key: key[0])):
        above = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
        axes.legend(keys.values(), keys, ncols=3, handletextpad=0, **above)


def crowds(spots: Sequence[Spot], radius: float) -> list[list[int]]:
    """The spots by index, in groups that each lie around one of them. The largest come first."""
    near = [{j for j, other in enumerate(spots) if math.dist(at, other) <= radius} for at in spots]
    left, groups = set(range(len(spots))), []
    while left:
        group = max((near[i] & left for i in sorted(left)), key=len)
        groups.append(sorted(group))
        left -= group
    return groups


class Labels:
    """Places labels in a square of `side` points, clear of the spots and of one another."""

    def __init__(self, axes: Any, spots: Sequence[Spot], side: float) -> None:
        self._axes, self._side = axes, side
        self._taken: list[Frame] = [(x - 3, y - 3, x + 3, y + 3) for x, y in spots]

    def add(self, text: str, at: Spot, spot: Spot, colour: Any) -> Any:
        """The annotation, or None if there is no room. `at` is in the data's units."""
        if not (offset := self._free_place(spot, text_width(text, 8))):
            return None
        line = {"arrowstyle": "-", "color": "#b6bdc3", "lw": 0.5, "shrinkA": 0, "patchA": None}
        place = {"textcoords": "offset points", "size": 8}
        # The lines pass under every label.
        leader = line | {"relpos": (0.5, 0.5)}
        self._axes.annotate("", at, offset, arrowprops=leader, zorder=1, **place)
        side = "right" if offset[0] < 0 else "left"
        return self._axes.annotate(text, at, offset, ha=side, va="center", color=colour, **place)

    def _free_place(self, spot: Spot, width: int) -> tuple[int, int] | None:
        for dx, dy in _OFFSETS:
            left, bottom = spot[0] + dx - width * (dx < 0), spot[1] + dy - 4.5
            right, top = left + width, bottom + 9
            is_inside = min(left, bottom) > 0 and max(right - 30, top) < self._side
            if is_inside and not any(
                left < c and a < right and bottom < d and b < top for a, b, c, d in self._taken
            ):
                self._taken.append((left - 2, bottom, right + 2, top))
                return dx, dy
        return None
