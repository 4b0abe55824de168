"""The `load` command."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from corpusdb.commands import DropResults, Option, command
from corpusdb.commands.options import ReplaceCorpus, SkipBad
from corpusdb.corpus.drop import refuse_to_lose_results, remove_corpus
from corpusdb.corpus.folders import CorpusFiles
from corpusdb.corpus.gather import Input, gather
from corpusdb.corpus.listing import corpora_named
from corpusdb.corpus.tables import is_table, load_tables
from corpusdb.discourse import storage as discourse
from corpusdb.engine.corpora import Corpus, all_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal, script
from corpusdb.errors import CorpusdbError, FormatError
from corpusdb.formats.detect import detect_language
from corpusdb.formats.languages import language_code
from corpusdb.formats.source import Source, checksum
from corpusdb.progress import progress
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.formats.conllu.reader import Reading

COMMIT_BYTES = 128 << 20
Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@dataclass
class LoadOptions:
    replace: bool = False
    language: str | None = None
    scheme: str | None = None
    skip_bad: bool = False
    drop_results: bool = False

    def __post_init__(self) -> None:
        self.language = self.language and (language_code(self.language) or self.language)
        self.scheme = self.scheme and self.scheme.lower()
        if self.scheme not in (None, "ud", "sud"):
            raise CorpusdbError(f"The scheme is ud or sud, not {self.scheme}.")


@command(writes=True)
def load(
    store: Store,
    paths: Annotated[Input, "Files, folders or archives; in Python also `conllu` token lists."],
    *,
    name: Annotated[str | None, "The corpus's name. Several paths then make one corpus."] = None,
    replace: ReplaceCorpus = False,
    language: Annotated[
        str | None, Option("CODE", "Or its English name. Default: from the files and their names.")
    ] = None,
    scheme: Annotated[Literal["ud", "sud"] | None, "Default: from the labels."] = None,
    skip_bad: SkipBad = False,
    drop_results: DropResults = False,
) -> Result:
    """Load CoNLL-U files, treebank folders or whole releases.

    A treebank folder is one corpus, and so are the train, dev and test files of one name. A
    release (a folder, .tgz or .zip) gives a corpus per treebank. The path - is standard input.
    A .csv, .tsv or .xlsx file, about languages or speakers, becomes a table to join in SQL;
    `attach` makes its columns metadata.

    Examples:
      corpusdb load UD_French-GSD
      corpusdb load fieldwork/*.conllu --name Fieldwork --language bej
      corpusdb load ud-treebanks-v2.14.tgz
    """
    listed = paths if isinstance(paths, list | tuple) else [paths]
    if any(map(is_table, listed)):
        return load_tables(store, listed, name, replace)
    options = LoadOptions(replace, language, scheme, skip_bad, drop_results)
    with gather(paths, name) as found:
        return load_files(store, found, options)


def load_files(store: Store, found: Sequence[CorpusFiles], options: LoadOptions) -> Result:
    with store.creating():
        old = {corpus.name: corpus for corpus in all_corpora(store)}
        same = [
            f.name for f in found if f.name in old and _is_loaded(store, f, old[f.name], options)
        ]
        notes = [f"{name} is loaded already, with the same data." for name in same]
        for files in (files for files in found if files.name in same and files.metadata):
            with store.writing():
                notes += _metadata_of(store, files)(options.replace, options.drop_results)
        changed = [files for files in found if files.name not in same]
        try:
            notes += _write_all(store, changed, old, options) if changed else []
        except FormatError:
            with store.writing():
                for corpus in all_corpora(store):
                    if corpus.name not in old:
                        remove_corpus(store, corpus, drop_results=True)
            raise
        rows = corpora_named(store, [files.name for files in found])
    rows.notes = notes
    return rows


def _is_loaded(store: Store, files: CorpusFiles, old: Corpus, options: LoadOptions) -> bool:
    """Whether there is nothing to do. If there is, the old corpus must be free to go."""
    is_same = old.checksum == checksum(files.treebanks + files.discourse)
    languages = (None, old.language, language_code(old.language or ""))
    read_alike = options.language in languages and options.scheme in (None, old.scheme)
    if is_same and read_alike:
        # Renamed files can mean other splits.
        stored = store.column(f"SELECT DISTINCT file FROM sentences WHERE corpus_id = {old.id}")
        if not options.replace or set(stored) <= set(files.filenames().values()):
            return True
    if not options.replace:
        clash = (
            f"{files.name} is loaded already, with another language or scheme"
            if is_same
            else f"A different corpus is already called {files.name}"
        )
        raise CorpusdbError(f"{clash}. Use --replace to replace it, or --name to keep both.")
    if not options.drop_results:
        refuse_to_lose_results(store, old)
    return False


def _write_all(
    store: Store, found: list[CorpusFiles], old: dict[str, Corpus], options: LoadOptions
) -> list[str]:
    """The new treebanks of a release are committed in turn, so that an interruption keeps most.

    All else is one last transaction: after a bad file, only additions have to be taken back.
    """
    from corpusdb.formats.conllu.reader import read_corpora

    released = [files for files in found if files.is_one_of_many and files.name not in old]
    together = [files for files in found if not files.is_one_of_many or files.name in old]
    ordered, notes = released + together, []
    title = found[0].name if len(found) == 1 else f"{len(found)} corpora"
    total = sum(files.size for files in found)
    counted = {source for files in found if files.discourse for source in files.treebanks}
    with (
        progress(f"Loading {title}", total) as advance,
        read_corpora([files.treebanks for files in ordered], options.skip_bad, counted) as readings,
    ):
        transactions = list(filter(None, [*_in_groups(released), together]))
        for transaction in transactions:
            with store.appending(transaction is transactions[-1]):
                for files in transaction:
                    restore_metadata = _metadata_of(store, files)
                    if files.name in old:
                        remove_corpus(store, old[files.name], options.drop_results)
                    notes += _write(store, files, next(readings), options, advance)
                    notes += restore_metadata(False, False)
    return notes


def _in_groups(found: Sequence[CorpusFiles]) -> Iterator[list[CorpusFiles]]:
    """Each group is no larger than those before it together, unless it is one treebank.

    A commit ends a row group, and DuckDB would write short ones again to merge them.
    """
    group: list[CorpusFiles] = []
    before = size = 0
    for files in found:
        if group and size + files.size > min(before, COMMIT_BYTES):
            yield group
            group, before, size = [], before + size, 0
        group.append(files)
        size += files.size
    yield group


def _metadata_of(store: Store, files: CorpusFiles) -> Callable[[bool, bool], list[str]]:
    """What gives a corpus the keys that it has now, and those of its metadata.json."""
    has_keys = store.rows(f"SELECT 1 FROM attached_metadata WHERE corpus = {literal(files.name)}")
    if not (has_keys or files.metadata):
        return lambda replace, drop_results: []
    # These bring in the compiler, which takes as long as loading a small treebank.
    from corpusdb.corpus.attached import attached_to
    from corpusdb.corpus.metadata_files import restore

    return partial(restore, store, files, attached_to(store, files.name))


def _write(
    store: Store,
    files: CorpusFiles,
    reading: "Reading",
    options: LoadOptions,
    advance: Callable[[int], None],
) -> list[str]:
    from corpusdb.corpus.treebank import Treebank

    treebank = Treebank(store, files.name, options.scheme, files.filenames())
    treebank.write(reading.batches, advance)
    origin = Path(files.origin.partition(", ")[0])
    names = [files.name, files.folder or "", Source.of_path(origin).stem, origin.parent.name]
    filenames = [source.filename for source in files.sources]
    language = options.language or detect_language(names, filenames, treebank.language)
    record = asdict(treebank.counts) | {
        "corpus": files.name,
        "corpus_id": treebank.id,
        "language": language,
        "scheme": treebank.scheme,
        "source": files.origin,
        "checksum": checksum(files.discourse, reading.digest),
        "release": files.release,
        "licence": files.licence,
        "loaded_at": datetime.now(UTC).strftime("%F %T"),
    }
    store.insert_records("corpora", [record])
    store.execute(script("inventory_of_metadata.sql", corpus=files.name, corpus_id=treebank.id))
    if store.rows(f"FROM inventory WHERE name = 'PARSEME:MWE' AND corpus = {literal(files.name)}"):
        store.execute(script("expressions.sql"))
    notes = discourse.load_relations(store, files.name, files.discourse, options.skip_bad)
    if not language:
        notes.append(
            f"{files.name}: its language is not known. Load with --language and --replace."
        )
    return treebank.remarks() + notes
