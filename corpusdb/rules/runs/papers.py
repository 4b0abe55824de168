"""A run's rules as a table for a paper or a notebook: Markdown, LaTeX or HTML."""

import re
from collections.abc import Callable, Sequence
from html import escape

from corpusdb.result import percentage
from corpusdb.rules.runs.evidence import held_out_in_words, unit_note
from corpusdb.rules.runs.records import Line, Rule, Run
from corpusdb.rules.runs.table import in_its_place, p_in_words, quality, verdict

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
_LATEX |= {"“": "``", "”": "''", "’": "'", "–": "--"}
_LATEX |= {"└": r"$\hookrightarrow$", '"': r"\texttt{\char34}", "\xa0": r"\ \ "}
_ROWS_ON_A_PAGE = 12


def markdown(run: Run, everything: bool) -> str:
    def text(cell: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", cell).replace("\xa0", "&nbsp;")

    heading, *rows = _cells(run, run.lines(everything), text, everything)
    lines = [heading, ["--:", "---", *["--:"] * (len(heading) - 2)], *rows]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{text(_caption(run, everything))}\n" + f"\n{table}" * bool(rows)


def latex(run: Run, everything: bool) -> str:
    def text(cell: str) -> str:
        special = r'[\\~^<>|\[\]&%$#_{}“”’–└"\xa0]'
        return re.sub(special, lambda found: _LATEX.get(found[0], f"\\{found[0]}"), cell)

    cells = _cells(run, run.lines(everything), text, everything)
    heading, *rows = (" & ".join(line) + r" \\" for line in cells)
    # Text wraps, so that the table keeps to the page.
    widths = {"Rule": 0.62 - 0.16 * (len(cells[0]) - 4), "Held out": 0.18}
    columns = "".join(rf"p{{{widths[c]:.2f}\linewidth}}" if c in widths else "r" for c in cells[0])
    columns = f"{{{columns}}}"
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


def html(run: Run, lines: Sequence[Line], caption: str) -> str:
    heading, *rows = _cells(run, lines, escape)
    head = "".join(f"<th>{cell}</th>" for cell in heading)
    cells = ("".join(f'<td style="text-align:left">{cell}</td>' for cell in row) for row in rows)
    body = "".join(f"<tr>{row}</tr>" for row in cells)
    return f"<p>{escape(caption)}</p>" + f"<table><tr>{head}</tr>{body}</table>" * bool(rows)


def _cells(
    run: Run, lines: Sequence[Line], text: Callable[[str], str], stars: bool = False
) -> list[list[str]]:
    def figures(rule: Rule) -> dict[str, str]:
        shares = {"Coverage": rule.coverage, "Stability": rule.stability}
        return {
            **{name: "" if share is None else percentage(share) for name, share in shares.items()},
            "Held out": held_out_in_words(rule),
            "p": p_in_words(run, rule) + " n.s." * (rule.significant is False),
        }

    records = [
        {
            "Rank": f"{line.rule.rank}{'*' * (stars and line.rule.in_outline)}",
            "Rule": ("\xa0\xa0" * (line.depth - 1) + "└ ") * bool(line.depth)
            + _one_line(in_its_place(run, line)),
            **figures(line.rule),
        }
        for line in lines
    ]
    names = [n for n in records[0] if any(r[n] for r in records)] if records else ["Rank", "Rule"]
    rows = [names, *([record[name] for name in names] for record in records)]
    return [list(map(text, cells)) for cells in rows]


def _caption(run: Run, everything: bool) -> str:
    scope = run.scope.partition("\nglobal { ")[0] if run.part else run.scope
    said = [f"{run.title} in {run.where}.", run.tendency, verdict(run), quality(run)]
    said.append(f"The scope is {scope}, and the conclusion {run.conclusion}.")
    if shown := [rule for rule, _ in run.lines(everything)]:
        significant = sum(bool(rule.significant) for rule in run.rules)
        said.append(f"Of {len(run.rules)} rules, {significant or 'none'} significant,")
        if everything:
            said.append("all are shown" + ("; * marks the outline." if significant else "."))
        else:
            said.append(f"the table has {len(shown)}.")
        said.append("Coverage is the share of all cases with its outcome that a rule takes in.")
        said += [unit_note(run), "p is corrected for every pattern searched"]
        is_any_weak = any(rule.significant is False for rule in shown)
        said[-1] += "; n.s.: not significant." if is_any_weak else "."
    return _one_line(" ".join(said))


def _one_line(text: str) -> str:
    return " ".join(text.split())
