"""Whole corpora as CoNLL-U and as Parquet."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError
from corpusdb.formats.output import new_file, new_files, open_text
from corpusdb.formats.source import Source
from corpusdb.progress import progress
from corpusdb.query.sentences import conllu_of

_BY_NAME = ("multiword_tokens", "inventory")
PARQUET_TABLES = ("corpora", "nodes", "sentences", "enhanced_edges", *_BY_NAME)


def conllu_blocks(store: Store, corpora: Sequence[Corpus]) -> Iterator[str]:
    """Every sentence of these corpora, in the order of loading, as one CoNLL-U stream."""
    with store.reading():
        spans = [span for corpus in corpora for span in _files(store, corpus).values()]
        yield from _blocks(store, sorted(spans, key=lambda span: span.start))


def conllu_file(store: Store, corpora: Sequence[Corpus], path: Path, replace: bool) -> None:
    """The relations of discourse corpora go beside it, in a .rels file of the same name."""
    from corpusdb.discourse.exporting import whole_rels

    beside = path.with_name(f"{Source.of_path(path).stem}.rels")
    with new_file(path, replace) as draft, open_text(draft) as stream:
        stream.writelines(conllu_blocks(store, corpora))
        if lines := whole_rels(store, corpora):
            text_file(lines, beside, replace)


def text_file(lines: Iterable[str], path: Path, replace: bool) -> None:
    with new_file(path, replace) as draft, open_text(draft) as stream:
        stream.writelines(lines)


def text_folder(files: Mapping[str, Iterable[str]], folder: Path, replace: bool) -> None:
    """`files` holds the lines of each, by a name that may have come from the database."""
    names = ["/".join(map(_harmless, name.split("/"))) for name in files]
    with new_files(folder, names, replace) as draft:
        for name, lines in zip(names, files.values(), strict=True):
            with open_text(draft / name) as stream:
                stream.writelines(lines)


def conllu_folder(store: Store, corpora: Sequence[Corpus], folder: Path, replace: bool) -> None:
    """The files that were loaded, in a folder per corpus if there are several."""
    from corpusdb.discourse.exporting import rels_files

    files: dict[str, Iterable[str]] = {}
    for corpus in corpora:
        inner = [corpus.name] if len(corpora) > 1 else []
        words = {file: _blocks(store, [span]) for file, span in _files(store, corpus).items()}
        for file, lines in [*words.items(), *rels_files(store, corpus).items()]:
            name = "/".join(map(_harmless, [*inner, *file.split("/")]))
            if files.setdefault(name, lines) is not lines:
                raise CorpusdbError(f"Two files would be called {name}. Export them one at a time.")
    text_folder(files, folder, replace)


def parquet_folder(store: Store, corpora: Sequence[Corpus], folder: Path, replace: bool) -> None:
    """TABLE/corpus_id=N/data.parquet, with a file even where there is no row, for its columns."""
    earlier = _earlier_export(folder)
    if earlier and not replace:
        raise CorpusdbError(f"An export exists already in {folder}. Add --replace to replace it.")
    if not earlier:
        _refuse_to_mix(folder)
    names = [_part(table, corpus.id) for corpus in corpora for table in PARQUET_TABLES]
    with (
        new_files(folder, names, replace) as draft,
        progress("Exporting", sum(corpus.words for corpus in corpora)) as advance,
    ):
        for corpus in corpora:
            for table in PARQUET_TABLES:
                query = (
                    f"SELECT * FROM {table} WHERE corpus = {literal(corpus.name)}"
                    if table in _BY_NAME
                    else f"SELECT * EXCLUDE corpus_id FROM {table} WHERE corpus_id = {corpus.id}"
                )
                store.write_parquet(query, draft / _part(table, corpus.id))
            advance(corpus.words)
    # Its row of `corpora` goes last, so that what an interruption leaves is still known for ours.
    for name in reversed(earlier):
        if name not in names:
            (folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                (folder / name).parent.rmdir()


def _part(table: str, corpus_id: int | str) -> str:
    return f"{table}/corpus_id={corpus_id}/data.parquet"


def _earlier_export(folder: Path) -> list[str]:
    """The files that an export wrote here: those of each corpus that has its row of `corpora`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    names = []
    for path in sorted(folder.glob(_part("corpora", "*"))):
        with suppress(OSError, pa.ArrowException):
            if {"corpus", "scheme", "checksum", "loaded_at"} <= set(pq.read_schema(path).names):
                corpus_id = path.parent.name.partition("=")[2]
                names += [_part(table, corpus_id) for table in PARQUET_TABLES]
    return names


def _refuse_to_mix(folder: Path) -> None:
    """Readers of Parquet take every file under a table's folder for a part of the table."""
    for place in (folder / table for table in PARQUET_TABLES):
        if os.path.lexists(place) and (not place.is_dir() or any(place.glob("[!.]*"))):
            raise CorpusdbError(
                f"The export needs the name {place}, and what is there is not an earlier export. "
                f"Give it a folder of its own, such as {folder / 'parquet'}."
            )


def _files(store: Store, corpus: Corpus) -> dict[str, range]:
    found = store.rows(
        "SELECT file, min(sentence), max(sentence) FROM sentences "
        f"WHERE corpus_id = {corpus.id} GROUP BY file ORDER BY 2"
    )
    return {file: range(first, last + 1) for file, first, last in found}


def _blocks(store: Store, spans: Sequence[range]) -> Iterator[str]:
    with progress("Exporting", sum(map(len, spans))) as advance:
        for block in conllu_of(store, chain.from_iterable(spans)):
            yield block
            advance()


def _harmless(name: str) -> str:
    """A name from the database as one part of a path."""
    return re.sub(r"[/\\:\0]|^\.\.?$|^$", "_", name)
