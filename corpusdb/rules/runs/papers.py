"""A run's rules as a table for a paper or a notebook: Markdown, LaTeX or HTML."""

import re
from collections.abc import Callable, Sequence
from html import escape

from corpusdb.result import percentage
from corpusdb.rules.runs.records import Line, Run
from corpusdb.rules.runs.table import checks_of, indented, rate

_HEADINGS = {"chance": "By chance", "stability": "Stability", "held_out_precision": "Held out"}
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
_LATEX |= {"≈": r"$\approx$", "└": r"$\hookrightarrow$", '"': r"\texttt{\char34}", "\xa0": r"\ \ "}
_ROWS_ON_A_PAGE = 40


def markdown(run: Run, everything: bool) -> str:
    def text(cell: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", cell).replace("\xa0", "&nbsp;")

    heading, *rows = _cells(run.lines(everything), text, everything)
    lines = [heading, ["--:", "---", "---", *["--:"] * (len(heading) - 3)], *rows]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{text(_caption(run, everything))}\n" + f"\n{table}" * bool(rows)


def latex(run: Run, everything: bool) -> str:
    def text(cell: str) -> str:
        special = r'[\\~^<>|\[\]&%$#_{}≈└"\xa0]'
        return re.sub(special, lambda found: _LATEX.get(found[0], f"\\{found[0]}"), cell)

    cells = _cells(run.lines(everything), text, everything)
    heading, *rows = (" & ".join(line) + r" \\" for line in cells)
    # Patterns wrap, so that the table keeps to the page.
    columns = r"{rp{0.3\linewidth}l" + "r" * (len(cells[0]) - 3) + "}"
    caption = rf"\caption{{{text(_caption(run, everything))}}}"
    if len(rows) > _ROWS_ON_A_PAGE:
        lines = [r"% Needs \usepackage{longtable}.", r"{\footnotesize"]
        lines += [rf"\begin{{longtable}}{columns}", rf"\hline {heading} \hline \endhead", *rows]
        lines += [r"\hline", caption, r"\end{longtable}}"]
    else:
        lines = [r"\begin{table}", r"\centering\footnotesize", rf"\begin{{tabular}}{columns}"]
        lines += [r"\hline", heading, r"\hline", *rows, r"\hline", r"\end{tabular}"]
        lines += [caption, r"\end{table}"]
    return "\n".join(lines) + "\n"


def html(lines: Sequence[Line], caption: str) -> str:
    heading, *rows = _cells(lines, escape)
    head = "".join(f"<th>{cell}</th>" for cell in heading)
    cells = ("".join(f'<td style="text-align:left">{cell}</td>' for cell in row) for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f"<p>{escape(caption)}</p>" + f"<table><tr>{head}</tr>{body}</table>" * bool(rows)


def _cells(
    lines: Sequence[Line], text: Callable[[str], str], stars: bool = False
) -> list[list[str]]:
    checks = checks_of(lines)

    def row(line: Line) -> list[str]:
        rule, p = line.rule, line.rule.p_adjusted or 1
        shares = [getattr(rule, name) for name in ("precision", "coverage", *checks)]
        return [
            f"{rule.rank}{'*' * (stars and rule.in_outline)}",
            "\xa0\xa0" * (line.depth - 1) + _one_line(indented(line)),
            rule.direction,
            f"{rule.hits:,}/{rule.n_sp:,}",
            *("" if share is None else percentage(share) for share in shares),
            (f"{p:.0e}" if p < 0.001 else f"{p:.2g}") + " n.s." * (not rule.significant),
        ]

    figures = ["Cases", "Precision", "Coverage", *(_HEADINGS[check] for check in checks), "p"]
    rows = [["Rank", "P", "Direction", *figures], *map(row, lines)]
    return [list(map(text, cells)) for cells in rows]


def _caption(run: Run, everything: bool) -> str:
    scope = run.scope.partition("\nglobal { ")[0] if run.part else run.scope
    said = [f"{run.title} in {run.where}.", f"The scope is {scope}."]
    said.append(f"Q is {run.conclusion}, {rate(run)}.")
    shown = [rule for rule, _ in run.lines(everything)]
    if not shown:
        return _one_line(" ".join([*said, "No rule was found."]))
    significant = sum(bool(rule.significant) for rule in run.rules)
    said.append(f"Of {len(run.rules)} rules, {significant or 'none'} significant,")
    if everything:
        said.append("all are shown" + ("; * marks the outline." if significant else "."))
    else:
        said.append(
            f"the {'outline keeps' if significant else 'table has the first'} {len(shown)}."
        )
    said.append("Cases are those that go the rule’s way, out of all where P holds.")
    said.append("p is Fisher’s, corrected for every pattern searched")
    said[-1] += "." if all(rule.significant for rule in shown) else "; n.s.: not significant."
    return _one_line(" ".join(said))


def _one_line(text: str) -> str:
    return " ".join(text.split())
