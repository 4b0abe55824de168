"""A study's matrix for other learners, and its rules for other readers."""

import json
import os
from dataclasses import dataclass
from dataclasses import replace as changed
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from corpusdb.commands import Corpora, File, Option, Where, command
from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.learn.matrix import explicit
from corpusdb.learn.statistics import grex_statistics
from corpusdb.query.selection import select
from corpusdb.result import Kind, Result
from corpusdb.rules.catalog import find_study
from corpusdb.rules.extraction.plan import plan
from corpusdb.rules.extraction.tasks import observed
from corpusdb.rules.runs import papers
from corpusdb.rules.runs.records import Run, find_runs, one_run, runs_of
from corpusdb.rules.runs.table import rule_rows
from corpusdb.rules.settings import Options

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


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
        """The columns of `to_arrow`."""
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


@command(python_only=True)
def matrix(
    store: Store,
    study: Annotated[File, "A stored study, a catalog name or a YAML file."],
    *,
    corpus: Corpora = None,
    degree: Annotated[int, Option("N", "Above 1, columns are conjunctions.", least=1, most=3)] = 1,
) -> Matrix:
    """X, y and column names of a study on one corpus. A stored study gives its run's matrix."""
    with store.reading():
        asked, earlier = find_study(store, study), runs_of(store, os.fspath(study))
        names = as_list(corpus)
        pool = next((run.pooled for run in earlier if [run.corpus] == names), None)
        selection = select(store, Where(pool or corpus), asked.kind)
        jobs = plan(store, asked, selection, Options(), earlier, corpora_are_named=bool(corpus))
        if len(jobs) > 1:
            raise CorpusdbError("A matrix is of one corpus. Choose it with --corpus.")
        [job] = jobs
        seen = observed(store, changed(job, held_out=None))[1]
    x, conjunctions = explicit(seen.incidence, degree, job.settings.min_count)
    columns = [", ".join(seen.attributes[i].pattern for i in parts) for parts in conjunctions]
    values = np.array(seen.answers.values, object if seen.question.is_categorical else bool)
    return Matrix(x, values[seen.answers.numbers], columns, seen.occurrences.sentence)


def export_study(
    store: Store,
    study: str,
    *,
    format: str,
    output: Path | None,
    corpus: Names = None,
    value: str | None = None,
    all: bool = False,
) -> Result:
    """Without an `output`, give a text format as rows. `csv` is always given as rows."""
    if output and format in ("npz", "parquet"):
        found = matrix(store, study, corpus=corpus)
        if format == "npz":
            found.save_npz(output)
        else:
            from pyarrow.parquet import write_table

            write_table(found.to_arrow(), output)
        return Result(["study", "rows", "columns"], [[study, *found.X.shape]])
    with store.reading():
        runs = find_runs(store, study, corpus, value)
        if format == "csv":
            return rule_rows(runs, everything=True)
        if format == "grex":
            text = _grex(store, one_run(store, study, corpus, value))
        elif format == "yaml":
            from corpusdb.rules.study_export import study_yaml

            text = study_yaml(runs)
        else:
            table = papers.markdown if format == "markdown" else papers.latex
            text = "\n".join(table(run, all) for run in [r for r in runs if r.n_s] or runs)
    if output is None:
        return Result([format], [[text]], kinds={format: Kind.DOCUMENT})
    output.write_text(text, encoding="utf-8", newline="\n")
    return Result(["study", "format"], [[study, format]])


def _grex(store: Store, run: Run) -> str:
    rules = []
    for rule in run.rules:
        fields = grex_statistics(rule.n_s, rule.n_sq, rule.n_sp, rule.n_spq)
        if rule.penalty is not None:
            fields |= {"lambda": rule.penalty, "coef": rule.coefficient}
        else:
            fields["ratio_coverage_in_p"] = fields.pop("ratio")
        rules.append({"pattern": rule.grex_pattern, **fields})
    steps = store.rows(
        f"SELECT penalty, intercept FROM path_steps WHERE run = {run.run} ORDER BY step"
    )
    document = {"scope": run.scope, "conclusion": run.conclusion}
    counts = {"s_occs": run.n_s, "q_occs": run.n_sq} | ({"intercepts": steps} if steps else {})
    return json.dumps(document | counts | {"rules": rules}, ensure_ascii=False, indent=3) + "\n"
