"""The keys that a table or a metadata.json adds."""

import re
from collections.abc import Iterator, Sequence

from corpusdb.corpus.attached import RESERVED, Attached, attached_to, basis_values, set_attached
from corpusdb.corpus.folders import CorpusFiles
from corpusdb.corpus.metadata_joins import (
    Join,
    basis_of,
    column_names,
    plain_name,
    row_ids,
    sentence_keys,
)
from corpusdb.corpus.tables import MISSING, typed
from corpusdb.engine.corpora import Corpus, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, FormatError, nearest, warn
from corpusdb.formats import metadata
from corpusdb.formats.dates import AmbiguousDates, iso_dates
from corpusdb.formats.sheet import Sheet
from corpusdb.formats.source import Source
from corpusdb.request.keys import UNDEFINED
from corpusdb.result import some_of


def from_json(source: Source) -> list[Attached]:
    # As in Grew, and as a comment may, it can say what language a sentence is in.
    return [
        Attached(
            name if name == "language" else _free(name, key),
            basis_of([key]),
            source.filename,
            lookup,
        )
        for (key, name), lookup in metadata.read_metadata(source).items()
    ]


def from_sheet(source: Source, sheet: Sheet, join: Join) -> list[Attached]:
    lines, rows = zip(*sheet.rows, strict=True)
    ids = row_ids(sheet, join)
    # R and pandas write a first column with no name.
    names = [name for name in column_names(sheet) if name not in join and plain_name(name)]
    if not names:
        raise FormatError(source.name, None, f"there is no column besides {', '.join(join)}")
    for line, id in zip(lines, ids, strict=True):
        if not id:
            warn(f"{source.name}, line {line}: a row with no {' or '.join(join)} is left out.")
            break
    keys: dict[str, Attached] = {}
    for column in names:
        cells = _texts(source, column, [row.get(column) for row in rows], lines, sheet.delimiter)
        first: dict[str, tuple[int, str | None]] = {}
        for line, id, cell in zip(lines, ids, cells, strict=True):
            if id and first.setdefault(id, (line, cell))[1] != cell:
                cause = f"{id} has a row on line {first[id][0]} already, with another {column}"
                raise FormatError(source.name, line, cause)
        name = _free(plain_name(column), plain_name([*join][-1]))
        if name in keys:
            raise FormatError(source.name, None, f"two columns would be called {name}")
        lookup = {id: cell or "" for id, (_, cell) in first.items()}
        keys[name] = Attached(name, basis_of(join.values()), source.filename, lookup)
    return [key for key in keys.values() if any((key.lookup or {}).values())]


def warn_of_gaps(store: Store, corpus: Corpus, keys: Sequence[Attached]) -> None:
    """Name the speakers or documents that the file leaves out."""
    for basis, source in dict.fromkeys((k.basis, k.source) for k in keys if k.lookup):
        listed = {id for key in keys if key.basis == basis for id in key.lookup or ()}
        found = {
            id: n for id, n in basis_values(store, corpus, basis).items() if UNDEFINED not in id
        }
        if absent := sorted(found.keys() - listed, key=lambda id: (-found[id], id)):
            hint = nearest(absent[0], sorted(listed - found.keys())[:1000])
            warn(
                f"{source} says nothing of {some_of(absent, 5)}, the {basis} of "
                f"{sum(map(found.__getitem__, absent)):,} of the sentences in {corpus.name}.{hint}"
            )


def restore(
    store: Store,
    files: CorpusFiles,
    old: Sequence[Attached],
    replace: bool,
    drop_results: bool,
) -> list[str]:
    """Give a loaded corpus the keys that it had, and those of any metadata.json beside it."""
    [corpus] = select_corpora(store, files.name)
    found = list(_beside(store, corpus, files.metadata))
    kept = [key for key in old if not (found and key.source == metadata.FILENAME)]
    wanted = [*kept, *(key for key in found if key.name not in {each.name for each in kept})]
    now = attached_to(store, corpus.name)
    if len(wanted) == len(now) and all(key in now for key in wanted):
        return []
    if not replace and any(key not in wanted for key in now):
        raise CorpusdbError(
            f"{files.metadata[0].name} has changed. Use --replace to read it again."
        )
    set_attached(store, corpus, wanted, drop_results)
    warn_of_gaps(store, corpus, wanted)
    names = ", ".join(dict.fromkeys(key.name for key in wanted))
    return [f"{corpus.name} has the attached metadata {names}."]


def _beside(store: Store, corpus: Corpus, sources: Sequence[Source]) -> Iterator[Attached]:
    """A file of that name may be another tool's, or another corpus's, so none stops the load."""
    merged: dict[tuple[str, str], dict[str, str]] = {}
    known = set(sentence_keys(store, corpus)) if sources else set()
    try:
        for source in sources:
            if not (keys := [key for key in from_json(source) if key.needs <= known]):
                warn(f"{source.name} was not attached: {corpus.name} has none of its keys.")
            for key in keys:
                lookup = merged.setdefault((key.name, key.basis), {})
                for id, value in (key.lookup or {}).items():
                    if lookup.setdefault(id, value) != value:
                        raise FormatError(
                            source.name, None, f"another file gives {id} another {key.name}"
                        )
    except FormatError as error:
        warn(f"{error}. It was not attached.")
        return
    for (name, basis), lookup in merged.items():
        yield Attached(name, basis, metadata.FILENAME, lookup)


def _texts(
    source: Source,
    column: str,
    cells: list[str | None],
    lines: Sequence[int],
    delimiter: str | None,
) -> list[str | None]:
    """Numbers, dates and truth values in one spelling, whichever program saved them."""
    # Nobody would type a no-break space in a request.
    cells = [cell and re.sub("[\u00a0\u202f]", " ", cell) for cell in cells]
    if all((cell or "").lower() in ("true", "false", "", "na") for cell in cells):
        return [cell.lower() if cell and cell.lower() != "na" else None for cell in cells]
    try:
        if dates := iso_dates([cell for cell in cells if cell and cell.lower() not in MISSING]):
            return [dates.get(cell or "") for cell in cells]
    except AmbiguousDates as error:
        warn(
            f"{source.name}, line {lines[cells.index(str(error))]}: {error} could be two dates, "
            f"so {column} is kept as text. Write dates as 2020-03-14."
        )
        return [cell or None for cell in cells]
    return [
        repr(value).removesuffix(".0") if isinstance(value, int | float) else value or None
        for value in typed(source, column, cells, lines, delimiter)
    ]


def _free(name: str, owner: str) -> str:
    return f"{owner}_{name}" if name in RESERVED else name
