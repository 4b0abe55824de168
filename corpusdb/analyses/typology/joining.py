"""What the user's tables say of each language, and pooling by it."""

import os
from collections.abc import Collection, Sequence
from statistics import fmean
from typing import Any

from corpusdb.analyses.stats import shares
from corpusdb.analyses.typology.measures import Record
from corpusdb.engine.store import Store
from corpusdb.engine.text import identifier
from corpusdb.engine.user_sql import sql, user_rows
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.formats.source import Source

Facts = dict[str, dict[str, Any]]
"""Values by column and language."""
_FEATURES = ("feature", "feature_id", "parameter", "parameter_id")
_OURS = {
    *("study", "value", "corpus", "corpora", "language", "scheme", "reason", "rank", "pattern"),
    *("n_s", "n_sq", "n_sp", "n_spq", "share", "share_low", "share_high", "mean_share", "run"),
    *("direction", "precision", "coverage", "phi", "p_value", "verdict", "cluster", "measures"),
    *("source_corpus", "source_precision", "same_scheme", "in_outline", "joins_at", "tree"),
    *("label", "is_source", "branch"),
}


def read_facts(
    store: Store, tables: Sequence[str], languages: Collection[str], features: Collection[str]
) -> Facts:
    """The columns of tables or CSV files. A long table gives a column per feature.

    If it has any of `features`, the others are left out.
    """
    facts: Facts = {}
    for table in tables:
        name, records = _records(store, table, languages)
        cells: dict[str, dict[str, dict[Any, None]]] = {}
        for record in records:
            feature = next((key for key in _FEATURES if key in record and "value" in record), None)
            items = [(str(record[feature]), record["value"])] if feature else record.items()
            for column, cell in items:
                value = str(cell) if isinstance(cell, list | dict) else cell
                if column != "language" and value is not None and record["language"]:
                    cells.setdefault(column, {}).setdefault(record["language"], {})[value] = None
        wanted = [column for column in cells if column.lower() in map(str.lower, features)]
        is_long = any("value" in record and record.keys() & _FEATURES for record in records[:1])
        for column in wanted if is_long and wanted else cells:
            free = f"{name}_{column}" if column in facts or column in _OURS else column
            # A language that is listed twice must not be counted twice.
            facts[free] = {
                language: next(iter(values)) if len(values) == 1 else " | ".join(map(str, values))
                for language, values in cells[column].items()
            }
    return facts


def _records(store: Store, table: str, languages: Collection[str]) -> tuple[str, list[Record]]:
    from corpusdb.corpus.tables import is_table, read_table, table_name
    from corpusdb.formats.languages import language_code

    if is_table(table):
        source = Source.of_path(os.path.expanduser(table))
        return table_name(source), read_table(source, languages)
    found = user_rows(
        store,
        "SELECT lower(table_name) FROM duckdb_columns() WHERE lower(column_name) = 'language' "
        "AND database_name IN (current_database(), 'temp')",
    )
    if table.lower() not in (known := [name for (name,) in found]):
        hint = nearest(table, known) or " `corpusdb load FILE.csv` makes one."
        raise CorpusdbError(f"No table called {table} has a column `language`.{hint}")
    records = sql(
        store,
        f"SELECT language::VARCHAR AS language, * EXCLUDE (language) FROM {identifier(table)}",
    ).records()
    for record in records:
        if record["language"] and record["language"] not in languages:
            record["language"] = language_code(record["language"])
    return table, records


def column_named(name: str, columns: Collection[str]) -> str:
    for column in columns:
        if column.lower() == name.lower():
            return column
    hint = nearest(name, columns) or f" Choose among {', '.join(list(columns)[:12])}."
    raise CorpusdbError(f"There is no column {name}; --join adds those of a table.{hint}")


def pool(records: Sequence[Record], by: str) -> tuple[list[Record], list[str]]:
    """Counts summed over the corpora that share a value and a scheme, and notes."""
    groups: dict[tuple[Any, ...], list[Record]] = {}
    for record in records:
        if record[by] is not None:
            key = record["study"], record["value"], record[by], record["scheme"]
            groups.setdefault(key, []).append(record)
    if not groups:
        raise CorpusdbError(f"No corpus has a value for {by}.")
    measures = list(dict.fromkeys(key[:2] for key in groups))
    pooled = []
    for key in sorted(groups, key=lambda key: (measures.index(key[:2]), str(key[2]), key[3])):
        group = groups[key]
        found = [record["share"] for record in group if record["n_s"]]
        pooled.append(
            group[0]
            | shares(sum(r["n_s"] for r in group), sum(r["n_sq"] for r in group))
            | {"corpora": len(found), "mean_share": fmean(found) if found else None}
            | {"reason": None if found else group[0]["reason"]}
        )
    notes = []
    if len({record["scheme"] for record in pooled}) > 1:
        notes.append("UD and SUD corpora are pooled separately, in a row each.")
    if unknown := sorted({record["corpus"] for record in records if record[by] is None}):
        notes.append(f"Left out, with no {by}: {', '.join(unknown)}.")
    return pooled, notes
