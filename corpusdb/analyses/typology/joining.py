"""What the user's tables say of each language, and pooling by it."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from corpusdb.analyses.typology.described import Described
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.analyses.typology.scores import Score
from corpusdb.commands import Files
from corpusdb.engine.store import Store
from corpusdb.engine.text import identifier
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.formats.languages import language_code
from corpusdb.formats.source import Source
from corpusdb.result import some_of
from corpusdb.rules.catalog import study_names

T = TypeVar("T", bound=Described)
Pooled = TypeVar("Pooled", Measurement, Score)
Facts = dict[str, dict[str, Any]]
"""Values by column and language."""
_FEATURES = ("feature", "feature_id", "parameter", "parameter_id")
_OURS = {
    *("study", "value", "corpus", "corpora", "language", "scheme", "reason", "rank", "pattern"),
    *("n_s", "n_sq", "n_sp", "n_spq", "share", "share_low", "share_high", "mean_share", "run"),
    *("direction", "precision", "coverage", "phi", "p_value", "verdict", "cluster", "measures"),
    *("source_corpus", "source_precision", "same_scheme", "in_outline", "joins_at", "tree"),
    *("label", "is_source", "branch", "status", "caveat", "chance", "seen", "n_phenomenon"),
    *("languages", "language_share", "lowest", "highest", "unit", "units_s", "units_sq"),
    *("voice", "finding", "entropy", "length", "baseline", "ratio", "sentence_length"),
    *("source_statement", "outcome"),
}


def joined_to(
    store: Store, found: Sequence[T], tables: Files, features: Collection[str]
) -> tuple[list[T], list[str], list[str]]:
    """Each with what the tables say of its language, the names of those columns, and notes."""
    if not tables:
        return list(found), [], []
    languages = {each.language for each in found if each.language}
    facts = _read_facts(store, study_names(tables, []), languages, features)
    # A corpus may have been stored with the code `fra`.
    listed = {code for values in facts.values() for code in values}
    codes = {code: code if code in listed else language_code(code) for code in languages}
    joined, absent = [], set()
    for each in found:
        known = {c: values.get(codes.get(each.language or "") or "") for c, values in facts.items()}
        joined.append(replace(each, facts={**each.facts, **known}))
        if all(value is None for value in known.values()):
            absent.add(each.language or f"{each.corpus} (no language)")
    notes = [f"Nothing to join for {', '.join(sorted(absent))}."] * bool(absent)
    return joined, list(facts), notes


def _read_facts(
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


def _records(
    store: Store, table: str, languages: Collection[str]
) -> tuple[str, list[dict[str, Any]]]:
    from corpusdb.corpus.tables import is_table, read_table, table_name
    from corpusdb.engine.user_sql import sql, user_rows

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
    hint = nearest(name, columns) or f" Choose among {some_of(columns, 12)}."
    raise CorpusdbError(f"There is no column {name}; --join adds those of a table.{hint}")


def pool(found: Sequence[Pooled], by: str) -> tuple[list[Pooled], list[str]]:
    """One for the corpora that share a value and a scheme, and notes."""
    groups: dict[tuple[Any, ...], list[Pooled]] = {}
    for each in found:
        if each[by] is not None:
            groups.setdefault((each.name, each[by], each.scheme), []).append(each)
    if not groups:
        raise CorpusdbError(f"No corpus has a value for {by}.")
    names = list(dict.fromkeys(key[0] for key in groups))
    order = sorted(groups, key=lambda key: (names.index(key[0]), str(key[1]), key[2]))
    pooled, repeated = list[Pooled](), dict[str, str]()
    originals = found[0].originals() if any(some[1:] for some in groups.values()) else {}
    for key in order:
        fitting = {each.corpus for each in groups[key] if each.fits}
        copies = {e.corpus: o for e in groups[key] if (o := originals.get(e.corpus)) in fitting}
        pooled.append(found[0].together([e for e in groups[key] if e.corpus not in copies]))
        repeated |= copies
    notes = []
    if repeated:
        listed = some_of((f"{copy} (in {original})" for copy, original in repeated.items()), 10)
        notes.append(f"Left out, since most of the text is in a larger corpus too: {listed}.")
    if len({each.scheme for each in pooled}) > 1:
        notes.append("UD and SUD corpora are pooled separately, in a row each.")
    if unknown := sorted({each.corpus for each in found if each[by] is None}):
        notes.append(f"Left out, with no {by}: {', '.join(unknown)}.")
    return pooled, notes


def by_voice(found: Sequence[Pooled]) -> list[Pooled]:
    """Pooled within each language and scheme."""
    return pool(found, "voice")[0]
