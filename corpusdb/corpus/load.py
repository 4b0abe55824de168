"""The `load` command."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from corpusdb.corpus.detect import detect_language
from corpusdb.corpus.drop import remove_corpus
from corpusdb.corpus.gather import CorpusFiles, gather
from corpusdb.corpus.listing import corpora_named
from corpusdb.discourse import storage as discourse
from corpusdb.errors import CorpusdbError, warn
from corpusdb.formats.source import Source
from corpusdb.progress import progress
from corpusdb.rows import Rows
from corpusdb.store.corpora import all_corpora
from corpusdb.store.store import Store
from corpusdb.store.text import literal, script

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def load(
    store: Store,
    paths: Paths,
    *,
    name: str | None = None,
    replace: bool = False,
    language: str | None = None,
    scheme: str | None = None,
    skip_bad: bool = False,
    drop_results: bool = False,
) -> Rows:
    """Load CoNLL-U files or treebank folders, one corpus each, and give a row per corpus."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    with gather(listed, name) as found:
        return load_files(
            store,
            found,
            replace=replace,
            language=language,
            scheme=scheme,
            skip_bad=skip_bad,
            drop_results=drop_results,
        )


def load_files(
    store: Store,
    found: Sequence[CorpusFiles],
    *,
    replace: bool = False,
    language: str | None = None,
    scheme: str | None = None,
    skip_bad: bool = False,
    drop_results: bool = False,
) -> Rows:
    scheme = scheme and scheme.lower()
    if scheme not in (None, "ud", "sud"):
        raise CorpusdbError(f"The scheme is ud or sud, not {scheme}.")
    notes = []
    with store.writing(create=True):
        for files in found:
            if not files.name.strip():
                raise CorpusdbError("A corpus needs a name. Give one with --name.")
            if old := next((c for c in all_corpora(store) if c.name == files.name), None):
                same_options = language in (None, old.language) and scheme in (None, old.scheme)
                if same_options and old.checksum == _checksum(files):
                    notes.append(f"{files.name} is loaded already, with the same data.")
                    continue
                if not replace:
                    raise CorpusdbError(
                        f"A different corpus is already called {files.name}. Use --replace to "
                        "replace it, or --name to keep both."
                    )
                remove_corpus(store, old, drop_results)
            notes += _write(store, files, language, scheme, skip_bad)
        rows = corpora_named(store, [files.name for files in found])
    rows.notes = notes
    return rows


def _write(
    store: Store, files: CorpusFiles, language: str | None, scheme: str | None, skip_bad: bool
) -> list[str]:
    from corpusdb.corpus.treebank import write_treebank
    from corpusdb.formats.conllu.reader import read_conllu

    corpus_id, digest = store.reserve("corpus"), hashlib.sha256()
    with progress(f"Loading {files.name}") as advance:

        def seen(data: bytes) -> None:
            digest.update(data)
            advance(len(data))

        batches = read_conllu(files.treebanks, skip_bad=skip_bad, seen=seen)
        written = write_treebank(store, batches, files.name, corpus_id, scheme)
    _add_to_digest(digest, files.discourse)
    names = [files.name, Path(files.origin).name, Path(files.origin).parent.name]
    record = asdict(written) | {
        "corpus": files.name,
        "corpus_id": corpus_id,
        "language": language or detect_language(names, [s.filename for s in files.sources]),
        "source": files.origin,
        "checksum": digest.hexdigest(),
        "release": files.release,
        "licence": files.licence,
        "loaded_at": datetime.now(UTC).strftime("%F %T"),
    }
    store.insert_records("corpora", [record])
    store.execute(script("inventory.sql", corpus=files.name, corpus_id=corpus_id))
    notes = discourse.load_relations(store, files.name, files.discourse) if files.discourse else []
    return _remarks(store, files, corpus_id) + notes


def _checksum(files: CorpusFiles) -> str:
    digest = hashlib.sha256()
    _add_to_digest(digest, files.treebanks + files.discourse)
    return digest.hexdigest()


def _add_to_digest(digest: "hashlib._Hash", sources: Sequence[Source]) -> None:
    for source in sources:
        with source.open() as stream:
            while block := stream.read(1 << 20):
                digest.update(block)


def _remarks(store: Store, files: CorpusFiles, corpus_id: int) -> list[str]:
    """Warn of what was not loaded, and say what has no tree."""
    filled = store.column(f"SELECT DISTINCT file FROM sentences WHERE corpus_id = {corpus_id}")
    for source in files.treebanks:
        if source.filename not in filled:
            warn(f"{source.name} holds no sentence.")
    where = f"WHERE corpus = {literal(files.name)}"
    if rejected := store.value(f"SELECT count(*) FROM rejected_sentences {where}"):
        warn(f"{files.name}: {rejected:,} bad sentences were skipped; see `rejected_sentences`.")
    unparsed = store.value(
        "SELECT count(DISTINCT sentence) FROM nodes "
        f"WHERE corpus_id = {corpus_id} AND id > 0 AND head IS NULL"
    )
    have = "sentence has" if unparsed == 1 else "sentences have"
    return [f"{files.name}: {unparsed:,} {have} no tree, or only part of one."] if unparsed else []
