"""The `export` command: what is asked for, and in which format."""

import os
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

from corpusdb.commands import Corpora, File, Languages, Option, command
from corpusdb.corpus import writers
from corpusdb.engine.corpora import Names, all_corpora, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, identifier
from corpusdb.engine.user_sql import only_query, sql, user_rows, write_parquet
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.formats.output import new_file, refuse_database
from corpusdb.formats.rows import write_file
from corpusdb.formats.source import Source
from corpusdb.query.sentences import as_conllu
from corpusdb.result import Kind, Result
from corpusdb.rules.runs.names import learned_in, stored_names

_EXPERIMENT = "discourse experiment"
# The first format of each kind is its default.
FORMATS = {
    "corpus": ("conllu", "rels", "parquet"),
    _EXPERIMENT: ("rels", "conllu"),
    "study": ("csv", "xlsx", "grex", "markdown", "latex", "yaml", "npz", "parquet"),
    "table": ("csv", "tsv", "json", "xlsx", "parquet"),
}
_FORMAT_HELP = (
    "".join(f"A {kind}: {', '.join(formats)}. " for kind, formats in FORMATS.items())
    + "Default: from the output's extension, else the first."
)
_BINARY = ("parquet", "npz", "xlsx")
_SUFFIXES = {
    **dict.fromkeys((".conllu", ".conll", ".cupt", ".conllup"), "conllu"),
    **{f".{name}": name for name in (*_BINARY, "csv", "tsv", "json", "rels")},
    ".md": "markdown",
    ".tex": "latex",
    **dict.fromkeys((".yaml", ".yml"), "yaml"),
}


@command
def export(
    store: Store,
    name: str | None = None,
    *,
    corpus: Corpora = None,
    language: Languages = None,
    study: Annotated[str | None, Option("NAME", "A study's rules or matrix.")] = None,
    table: Annotated[str | None, Option("NAME", "A table or a view.")] = None,
    query: Annotated[str | None, Option("SQL", "The rows of a query.")] = None,
    experiment: Annotated[str | None, Option("NAME", "A discourse experiment's answers.")] = None,
    split: Annotated[str | None, Option("NAME", "For rels or an experiment, this split.")] = None,
    system: Annotated[str | None, Option("NAME", "Of an evaluation's systems, this one.")] = None,
    format: Annotated[str | None, Option("FORMAT", _FORMAT_HELP)] = None,
    output: Annotated[
        File | None, Option("PATH", "A file or a folder. Default: give the text.", aliases=("-o",))
    ] = None,
    replace: Annotated[bool, "Overwrite what is there."] = False,
    value: Annotated[str | None, "Of a study's conclusion with several values, this one."] = None,
    all: Annotated[bool, "For a study in markdown or latex, every rule, not the outline."] = False,
) -> Result:
    """Write out corpora, a study, a table or a query. NAME is a corpus, a study or a table.

    CoNLL-U comes back as it was loaded: as one file, or in a folder as the original files, with
    any .rels. NAME may also be a discourse experiment, whose answers are written for DISRPT.

    Examples:
      corpusdb export SUD_French-Demo --output demo.conllu
      corpusdb export tokens --output tokens.parquet
      corpusdb export subject-inversion --format markdown
      corpusdb export demo_discourse --format rels --split test
    """
    if sum(given is not None for given in (name, study, table, query, experiment)) > 1:
        raise CorpusdbError(
            "Export one thing: a NAME, a --study, a --table, a --query or an --experiment."
        )
    path = None if output in (None, "-", "/dev/stdout") else Path(os.path.expanduser(output or "."))
    if path:
        refuse_database(path, store.path)
    notes: list[str] = []
    format = format.lower() if format else _SUFFIXES.get(Source.of_path(path or "").suffix)
    with store.reading():
        kind = "study" if study is not None else "corpus" if table is query is None else "table"
        kind = kind if experiment is None else _EXPERIMENT
        kind = kind if name is None else _kind_of(store, name, format)
        if language and kind == "study":
            corpus = learned_in(store, corpus, language)
        elif language:
            among_these = [*as_list(name if kind == "corpus" else None), *as_list(corpus)]
            corpus = [each.name for each in select_corpora(store, among_these, language)]
            name = None if kind == "corpus" else name
        asked, format = format, _format_for(kind, format, path)
        is_folder = bool(
            path and (path.is_dir() or not path.suffix or os.fspath(output or "")[-1] in "/\\")
        )
        if kind != "study" and (all or value is not None):
            raise CorpusdbError("--all and --value choose among a study's rules.")
        if system is not None and kind != _EXPERIMENT:
            raise CorpusdbError("--system chooses among the answers of a discourse experiment.")
        if kind == _EXPERIMENT or format == "rels":
            from corpusdb.discourse import exporting

            if kind == _EXPERIMENT:
                named = experiment or name or ""
                found = exporting.answers(store, named, corpus, system, asked)
            else:
                found = exporting.annotations(store, [*as_list(name), *as_list(corpus)])
            files, format = found.files(split, several=is_folder), found.format
            notes = found.notes
            if path and is_folder:
                writers.text_folder(files, path, replace)
            elif path:
                writers.text_file(chain(*files.values()), path, replace)
            else:
                text = "".join(chain(*files.values()))
                return Result([format], [[text]], notes, kinds={format: Kind.DOCUMENT})
        elif split is not None:
            raise CorpusdbError("--split goes with --format rels, or with a discourse experiment.")
        elif kind == "corpus":
            chosen = select_corpora(store, [*as_list(name), *as_list(corpus)])
            if path is None:
                return as_conllu(writers.conllu_blocks(store, chosen))
            if format == "parquet":
                writers.parquet_folder(store, chosen, path, replace)
            elif is_folder or path.name in (each.name for each in chosen):
                writers.conllu_folder(store, chosen, path, replace)
            else:
                writers.conllu_file(store, chosen, path, replace)
        elif kind == "study":
            from corpusdb.rules.export import export_study

            study = study or name or ""
            write = partial(export_study, store, study, corpus=corpus, value=value, all=all)
            if path is None:
                rows = write(format=format, output=None)
                return rows.printed_as(format) if format == "csv" else rows
            if format in ("csv", "xlsx"):
                rows = write(format="csv", output=None)
                write_file(rows, path, format, replace)
            else:
                with new_file(path, replace) as draft:
                    rows = write(format=format, output=draft)
            notes = rows.notes
        else:
            query = _query(store, table or name or "", query, corpus)
            if path is None:
                return sql(store, query).printed_as(format)
            notes = _write_query(store, query, format, path, replace)
    return Result(["format", "output"], [[format, str(path)]], notes)


def _kind_of(store: Store, name: str, format: str | None) -> str:
    known = {
        "corpus": [corpus.name for corpus in all_corpora(store)],
        "study": stored_names(store),
        "table": _tables(store),
        _EXPERIMENT: store.column("SELECT DISTINCT experiment FROM experiments"),
    }
    kinds = [kind for kind, names in known.items() if name in names]
    kinds = [kind for kind in kinds if format in FORMATS[kind]] or kinds
    if "corpus" in kinds[:-1]:
        option = kinds[1].split()[-1]
        raise CorpusdbError(f"{name} is a corpus and a {kinds[1]}. Use --corpus or --{option}.")
    if kinds or any(character in name for character in "*?["):
        return kinds[0] if kinds else "corpus"
    hint = nearest(name, (each for names in known.values() for each in names))
    raise CorpusdbError(f"No corpus, study or table is called {name}.{hint}")


def _format_for(kind: str, format: str | None, path: Path | None) -> str:
    if path and not format and kind != "corpus" and path.suffix:
        raise CorpusdbError(f"{path.suffix} names no format that is known here. Add --format.")
    format = "grex" if (kind, format) == ("study", "json") else format or FORMATS[kind][0]
    if format not in FORMATS[kind]:
        *others, last = FORMATS[kind]
        raise CorpusdbError(f"A {kind} exports as {', '.join(others)} or {last}, not as {format}.")
    if format in _BINARY and path is None:
        raise CorpusdbError(f"{format} is not text. Say where to write it with --output.")
    is_compressed = path and Source.of_path(path).filename != path.name
    if path and is_compressed and (path.suffix != ".gz" or kind == "study" or format in _BINARY):
        raise CorpusdbError(f"This export cannot be compressed as {path.suffix}.")
    return format


def _tables(store: Store) -> list[str]:
    found = user_rows(
        store,
        "SELECT table_name FROM information_schema.tables "
        "WHERE table_catalog IN (current_database(), 'temp') AND table_schema = 'main'",
    )
    return [name for (name,) in found]


def _query(store: Store, table: str, query: str | None, corpus: Names) -> str:
    if query is not None:
        if corpus:
            raise CorpusdbError(
                "A --query takes no --corpus or --language. Use WHERE in the query."
            )
        return only_query(query)
    if table.lower() not in (known.lower() for known in _tables(store)):
        raise CorpusdbError(f"No table or view is called {table}.{nearest(table, _tables(store))}")
    everything = f"SELECT * FROM {identifier(table)}"
    if not corpus:
        return everything
    chosen = select_corpora(store, corpus)
    columns = [name for name, *_ in user_rows(store, f"DESCRIBE {everything}")]
    if "corpus" in columns:
        return f"{everything} WHERE {among('corpus', [each.name for each in chosen])}"
    if "corpus_id" in columns:
        return f"{everything} WHERE {among('corpus_id', [each.id for each in chosen])}"
    raise CorpusdbError(f"{table} has no corpus column, so --corpus does not apply to it.")


def _write_query(store: Store, query: str, format: str, path: Path, replace: bool) -> list[str]:
    if format == "parquet":
        with new_file(path, replace) as draft:
            write_parquet(store, query, draft)
        return []
    with closing(sql(store, query)) as rows:
        write_file(rows, path, format, replace)
    return rows.notes
