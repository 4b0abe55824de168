"""A study's matrix for other learners, and its rules for other readers."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from corpusdb.engine.corpora import Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError
from corpusdb.formats.delimited import lines_of
from corpusdb.learn.matrix import explicit
from corpusdb.learn.statistics import grex_statistics
from corpusdb.query.selection import Selection, select
from corpusdb.result import Result
from corpusdb.rules.catalog import find_study
from corpusdb.rules.observe import observe
from corpusdb.rules.rules import Record, find_runs, one_run, rules_of_runs

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FORMATS = ("grex", "csv", "markdown", "latex", "npz", "parquet")
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}


@dataclass(frozen=True)
class Matrix:
    """A row per occurrence, in the order of the table `occurrences`. Unpacks as `X, y, columns`."""

    X: Any
    """A SciPy CSC matrix of zeros and ones."""
    y: np.ndarray
    columns: list[str]
    sentence: np.ndarray

    def __iter__(self) -> Any:
        return iter((self.X, self.y, self.columns))

    def to_arrow(self) -> "pa.Table":
        """The columns `sentence` and `q`, then one of booleans per predictor."""
        import pyarrow as pa

        columns = [self.X[:, [i]].toarray().ravel() > 0 for i in range(len(self.columns))]
        return pa.table([self.sentence, self.y, *columns], ["sentence", "q", *self.columns])

    def to_pandas(self) -> "pd.DataFrame":
        return self.to_arrow().to_pandas()

    def save_npz(self, path: Path) -> None:
        """`scipy.sparse.load_npz` reads X, and `numpy.load` the other fields."""
        sparse = {name: getattr(self.X, name) for name in ("data", "indices", "indptr", "shape")}
        y = self.y if self.y.dtype == bool else self.y.astype(str)
        named: dict[str, Any] = {
            "y": y,
            "columns": np.array(self.columns, str),
            "sentence": self.sentence,
        }
        with path.open("wb") as file:
            np.savez_compressed(file, format=b"csc", **sparse, **named)


def matrix(
    store: Store, study: str | os.PathLike[str], *, corpus: Names = None, degree: int = 1
) -> Matrix:
    """X, y and column names of a study on one corpus. Above degree 1, columns are conjunctions."""
    if degree not in (1, 2, 3):
        raise CorpusdbError(f"The degree is 1 or 2 or 3, not {degree}.")
    with store.reading():
        asked, min_count = find_study(store, study, stored_first=True), 5
        names = store.column(f"SELECT corpus FROM runs WHERE study = {literal(os.fspath(study))}")
        if names and (
            not corpus or any(name == corpus or (name,) == tuple(corpus) for name in names)
        ):
            runs = find_runs(store, os.fspath(study), corpus)
            run = one_run(store, os.fspath(study), corpus, runs[0]["value"])
            asked, parameters = asked.from_json(run["definition"]), json.loads(run["parameters"])
            selection = Selection(
                tuple(select_corpora(store, run["pooled"])), parameters["subcorpus"]
            )
            min_count = parameters["min_count"]
        else:
            selection = select(store, corpus=corpus)
            if len(selection.corpora) > 1:
                raise CorpusdbError("A matrix is of one corpus. Choose it with --corpus.")
        seen = observe(store, asked, selection, min_count)
    x, conjunctions = explicit(seen.incidence, degree, min_count)
    columns = [", ".join(seen.predictors[i].pattern for i in parts) for parts in conjunctions]
    return Matrix(x, seen.answers, columns, seen.occurrences.sentence)


def export_study(
    store: Store,
    study: str,
    *,
    format: str,
    output: Path | None,
    corpus: Names = None,
    value: str | None = None,
) -> Result:
    """Without an `output`, give a text format as rows."""
    if format in ("npz", "parquet"):
        if output is None:
            raise CorpusdbError(f"The {format} format needs --output.")
        found = matrix(store, study, corpus=corpus)
        if format == "npz":
            found.save_npz(output)
        else:
            from pyarrow.parquet import write_table

            write_table(found.to_arrow(), output)
        return Result(["study", "rows", "columns"], [[study, *found.X.shape]])
    if format not in FORMATS:
        raise CorpusdbError(f"A study exports as {', '.join(FORMATS)}, not {format}.")
    with store.reading():
        if format == "grex":
            text = _grex(store, one_run(store, study, corpus, value))
        else:
            runs = find_runs(store, study, corpus, value)
            rows = rules_of_runs(store, [run["run"] for run in runs])
            records = rows.records()
            tables = [(run, [r for r in records if r["run"] == run["run"]]) for run in runs]
            if format == "csv" and output is None:
                return rows
            if format == "csv":
                text = "".join(lines_of(rows, format))
            else:
                text = "\n".join(
                    (_markdown if format == "markdown" else _latex)(*t) for t in tables
                )
    if output is None:
        return Result([format], [[text]])
    output.write_text(text, encoding="utf-8", newline="\n")
    return Result(["study", "format"], [[study, format]])


def _grex(store: Store, run: Record) -> str:
    rules = []
    for rule in store.records(f"FROM rules WHERE run = {run['run']} ORDER BY rank"):
        fields = grex_statistics(*(rule[count] for count in ("n_s", "n_sq", "n_sp", "n_spq")))
        if rule["penalty"] is not None:
            fields |= {"lambda": rule["penalty"], "coef": rule["coefficient"]}
        else:
            fields["ratio_coverage_in_p"] = fields.pop("ratio")
        rules.append({"pattern": rule["grex_pattern"], **fields})
    steps = store.rows(
        f"SELECT penalty, intercept FROM path_steps WHERE run = {run['run']} ORDER BY step"
    )
    document = {"scope": run["scope"], "conclusion": run["conclusion"]}
    document |= {"s_occs": run["n_s"], "q_occs": run["n_sq"]} | (
        {"intercepts": steps} if steps else {}
    )
    return json.dumps(document | {"rules": rules}, ensure_ascii=False, indent=3) + "\n"


def _cells(rule: Record) -> list[str]:
    shares = [f"{100 * rule[share]:.1f}" for share in ("coverage", "precision")]
    penalty = "" if rule["penalty"] is None else f"{rule['penalty']:.3g}"
    return [str(rule["rank"]), rule["pattern"], rule["direction"], penalty, *shares]


def _caption(run: Record) -> str:
    return (
        f"{run['title'] or run['study']} in {run['corpus']}. Q is {run['conclusion']}, true of "
        f"{run['n_sq']:,} of {run['n_s']:,} occurrences. Coverage and precision are percentages."
    )


def _markdown(run: Record, rules: Sequence[Record]) -> str:
    def text(cell: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", " ".join(cell.split()))

    lines = [
        ["Rank", "P", "Direction", "λ", "Coverage", "Precision"],
        ["--:", "---", "---", *["--:"] * 3],
    ]
    lines += [list(map(text, _cells(rule))) for rule in rules]
    return f"{text(_caption(run))}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _latex(run: Record, rules: Sequence[Record]) -> str:
    def text(cell: str) -> str:
        plain = " ".join(cell.split())
        return re.sub(r"[\\~^<>|\[\]&%$#_{}]", lambda c: _LATEX.get(c[0], f"\\{c[0]}"), plain)

    lines = [
        r"\begin{table}",
        r"\centering",
        r"\begin{tabular}{rllrrr}",
        r"\hline",
        r"Rank & P & Direction & $\lambda$ & Coverage & Precision \\",
        r"\hline",
        *(" & ".join(map(text, _cells(rule))) + r" \\" for rule in rules),
        r"\hline",
        r"\end{tabular}",
        rf"\caption{{{text(_caption(run))}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
