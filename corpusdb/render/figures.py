"""A matplotlib figure in corpusdb's style, that saves itself and displays in Jupyter."""

import io
import os
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from corpusdb.errors import WORDING, CorpusdbError, warn, worded
from corpusdb.formats.output import new_file

INK, GREY, FAINT = "#22303c", "#6b7782", "#e3e6e8"
TEAL, ORANGE = "#0f7b8a", "#d2601a"
PALETTE = (TEAL, ORANGE, "#6a51a3", "#4d8f2f", "#c2417d", "#b08900", "#3465c0", "#7a5040")
FORMATS = ("svg", "png", "pdf")
_MOST_PIXELS = 50_000_000
_DRAWING = threading.RLock()
_FONT = "DejaVu Sans"
_STYLE: Any = {
    "font.family": "sans-serif",
    "font.sans-serif": [_FONT],
    "font.size": 9,
    # A label such as `comp$obj` is not a formula.
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": INK,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "axes.edgecolor": "#b6bdc3",
    "axes.labelcolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
}


class Plot:
    """`figure` is the matplotlib figure, which can be changed before saving."""

    def __init__(self, figure: Any, *, crop: bool = True) -> None:
        self.figure, self._crop, self._wording = figure, crop, WORDING.get()

    def save(self, path: str | os.PathLike[str], *, replace: bool = False) -> None:
        """Write SVG, PNG or PDF, as the name's ending says."""
        with worded(self._wording):
            write(path, self.render(format_of(path)), replace)

    def svg(self) -> str:
        """The text of an SVG file."""
        return self.render("svg").decode()

    def inline(self, name: str) -> str:
        """As an element of a page, in which `name` is unique."""
        text = self.render("svg", name).decode()
        text = re.sub(r"(?s)<style.*?</style>", "", text[text.index("<svg") :])
        # Only tags are touched: in text, `<` is escaped.
        return re.sub(r"\s*(<[^>]*>)", lambda tag: _shortened(tag[1]), text)

    def render(self, format: str, salt: str = "corpusdb") -> bytes:
        options: dict[str, Any] = {"bbox_inches": "tight"} if self._crop else {}
        if format == "svg":
            options["metadata"] = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        dpi = min(200, (_MOST_PIXELS / self.figure.get_size_inches().prod()) ** 0.5)
        with styled({"svg.hashsalt": salt}), io.BytesIO() as stream:
            if format != "svg":
                _choose_fonts(self.figure)
            self.figure.savefig(stream, format=format, dpi=dpi, **options)
            return stream.getvalue()

    def _repr_svg_(self) -> str:
        return self.svg()


@contextmanager
def styled(more: Any = None) -> Iterator[None]:
    """One thread draws at a time, as matplotlib requires: it shares fonts between figures, and
    reads from its one set of settings how to write them in SVG and PDF.
    """
    from matplotlib import rcParams

    # SVG keeps text as text, and `_choose_fonts` speaks for the other formats.
    harmless = "Glyph|Matplotlib currently does not support|Attempting to set identical"
    style = _STYLE | (more or {})
    with _DRAWING:
        warnings.filterwarnings("ignore", harmless, module=r"corpusdb\.render|scipy\.cluster")
        before = {key: rcParams[key] for key in style}
        try:
            rcParams.update(style)
            yield
        finally:
            rcParams.update(before)


@contextmanager
def drawing(width: float, height: float, box: Any = (0, 0, 1, 1)) -> Iterator[Any]:
    """Axes in a new figure of so many inches. pyplot and its windows are not involved."""
    from matplotlib.figure import Figure

    with styled():
        yield Figure((width, height)).add_axes(box)


def in_percent(axis: Any, margin: float = 0.04) -> None:
    axis.set_ticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    axis.axes.set(**{f"{axis.axis_name}lim": (-margin, 1 + margin)})
    axis.grid(True)


def clipped(text: str, most: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def format_of(path: str | os.PathLike[str]) -> str:
    if (format := Path(path).suffix[1:].lower()) not in FORMATS:
        raise CorpusdbError(f"The name {path} must end in .svg, .png or .pdf.")
    return format


def write(path: str | os.PathLike[str], data: bytes, replace: bool) -> None:
    with new_file(Path(path).expanduser(), replace) as draft:
        draft.write_bytes(data)


def _shortened(tag: str) -> str:
    tag = re.sub(r' (xmlns\S*|target|id(?=="[\w.]+_\d+"))="[^"]*"', "", tag)
    tag = re.sub(r' transform="rotate\(-0 [^"]*"| font-family: [^;"]*;?', "", tag)
    return re.sub(r"\s+", " ", tag if "href" in tag else re.sub(r"(\.\d\d)\d{2,}", r"\1", tag))


def _choose_fonts(figure: Any) -> None:
    from matplotlib.text import Text

    lacking = set()
    for text in figure.findobj(Text):
        fonts = {c: _font_with(c) for c in text.get_text() if c.isprintable()}
        lacking |= {c for c, font in fonts.items() if not font}
        text.set_fontfamily(list(dict.fromkeys([_FONT, *filter(None, fonts.values())])))
    if lacking:
        warn(
            f"No installed font has {' '.join(sorted(lacking)[:8])}, so boxes are drawn. "
            "Save as SVG, which keeps text as text, or install the Noto fonts."
        )


@cache
def _font_with(character: str) -> str | None:
    from matplotlib.font_manager import fontManager, get_font

    regular = [f for f in fontManager.ttflist if f.style == "normal" and f.weight == 400]
    regular.sort(key=lambda f: (f.name != _FONT, "Sans" not in f.name, f.name))
    usable = (f for f in regular if "Last Resort" not in f.name and "Emoji" not in f.name)
    return next((f.name for f in usable if get_font(f.fname).get_char_index(ord(character))), None)
