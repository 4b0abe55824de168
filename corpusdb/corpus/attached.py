"""Metadata that the user adds to a corpus.

The values join the comments in `sentences.metadata`, where every request, view and export finds
them. `attached_metadata` keeps how each key was made, so that it can be made again or removed.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, islice

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal, script
from corpusdb.errors import CorpusdbError, warn
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question, parse_any_key
from corpusdb.query.selection import Selection
from corpusdb.request import build as sql
from corpusdb.request import features, syntax
from corpusdb.rules.runs.metadata import keys_read, release_keys

RESERVED = (*features.SENTENCE_COLUMNS, *features.CORPUS_COLUMNS, *features.GREW_NAMES)
_BATCH = 20_000
_STRETCH = 16_384


@dataclass(frozen=True)
class Attached:
    """One key of one corpus, as a row of `attached_metadata`."""

    name: str
    basis: str
    source: str | None = None
    lookup: Mapping[str, str] | None = None
    regex: str | None = None
    per_document: bool = False

    @property
    def needs(self) -> set[str]:
        return keys_read(syntax.read_by(parse_any_key(self.basis)))

    def value_for(self, basis: str) -> str | None:
        if self.lookup is not None:
            return self.lookup.get(basis)
        if self.regex is None:
            return basis
        found = re.search(self.regex, basis)
        return found[min(1, found.re.groups)] if found else None


def attached_to(store: Store, corpus: str) -> list[Attached]:
    columns = ", ".join(field.name for field in fields(Attached))
    query = f"SELECT {columns} FROM attached_metadata WHERE corpus = {literal(corpus)}"
    return [Attached(*row) for row in store.rows(f"{query} ORDER BY position")]


def basis_values(store: Store, corpus: Corpus, basis: str) -> dict[str, int]:
    """How many sentences have each value of a key."""
    query = _bases(store, corpus, basis, per_document=False)
    return dict(store.rows(f"SELECT id, count(*) FROM ({query}) WHERE id <> '' GROUP BY id"))


def set_attached(
    store: Store, corpus: Corpus, wanted: Sequence[Attached], drop_results: bool
) -> None:
    """Make these the corpus's attached keys. Call it while writing, which a refusal undoes."""
    old = attached_to(store, corpus.name)
    new = [key for key in wanted if key not in old]
    if not new and len(old) == len(wanted):
        return
    store.refuse_beside_jobs(f"The metadata of {corpus.name} cannot be changed")
    names, wanted = {key.name for key in (*old, *wanted)}, _in_order(wanted)
    # Only stored results need to know whose values change.
    watched = names if store.rows("SELECT 1 FROM runs LIMIT 1") else set()
    before, added = _fingerprints(store, corpus, watched), {key.name for key in new}
    if any(key not in wanted or added & {key.name, *key.needs} for key in old):
        _strip(store, corpus)
        new = list(wanted)
    _record(store, corpus, [key for key in wanted if key in new])
    for _, keys in groupby((k for k in wanted if k in new), lambda k: (k.basis, k.per_document)):
        _fill(store, corpus, list(keys))
    after = _fingerprints(store, corpus, watched)
    release_keys(
        store, corpus.name, {n for n in names if before.get(n) != after.get(n)}, drop_results
    )
    store.execute(f"DELETE FROM inventory WHERE corpus = {literal(corpus.name)} AND kind = 'meta'")
    store.execute(script("inventory_of_metadata.sql", corpus=corpus.name, corpus_id=corpus.id))


def coverage(store: Store, corpus: Corpus, names: Collection[str]) -> dict[str, tuple[int, int]]:
    """For each name that has any value: its different values, and its sentences."""
    query = f"SELECT name, count(DISTINCT value), count(*) {_entries(corpus, names)} GROUP BY name"
    return {name: (values, sentences) for name, values, sentences in store.rows(query)}


def _entries(corpus: Corpus, names: Collection[str]) -> str:
    sentences = f"FROM sentences WHERE corpus_id = {corpus.id}"
    return f"FROM ({_unnested('metadata')} {sentences}) WHERE {among('name', names)}"


def _unnested(map: str) -> str:
    return f"SELECT sentence, unnest(map_keys({map})) AS name, unnest(map_values({map})) AS value"


def _fingerprints(store: Store, corpus: Corpus, names: Collection[str]) -> dict[str, int]:
    digest = "sum(hash(sentence || ' ' || value))"
    query = f"SELECT name, {digest} {_entries(corpus, names)} GROUP BY name"
    return dict(store.rows(query)) if names else {}


def _in_order(keys: Sequence[Attached]) -> list[Attached]:
    """Each after those that it is made from."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for key in keys:
        # A key may complete itself, as when a document's first comment is spread over it.
        sorter.add(key.name, *key.needs - {key.name})
    try:
        sorter.prepare()
    except CycleError as error:
        raise CorpusdbError(
            f"{' and '.join(error.args[1][1:])} would be made from each other."
        ) from None
    ordered: list[Attached] = []
    while ready := sorter.get_ready():
        ordered += [key for key in keys if key.name in ready]
        sorter.done(*ready)
    return ordered


def _strip(store: Store, corpus: Corpus) -> None:
    """Leave the sentences with what their comments state."""
    mine = f"FROM attached_metadata WHERE corpus = {literal(corpus.name)}"
    names = literal(store.column(f"SELECT name {mine}"))
    is_own = f"NOT list_contains({names}, entry.key) OR list_contains(own, entry.key)"
    _rewrite(
        store,
        corpus,
        f"map_from_entries(list_filter(map_entries(metadata), lambda entry: {is_own}))",
        f"SELECT sentence, list(name) AS own FROM (SELECT name, unnest(stated) AS sentence {mine}) "
        "GROUP BY sentence",
    )
    store.execute(f"DELETE {mine}")


def _record(store: Store, corpus: Corpus, keys: Sequence[Attached]) -> None:
    entries = _entries(corpus, [key.name for key in keys])
    stated = dict(store.rows(f"SELECT name, list(sentence) {entries} GROUP BY name"))
    first = store.value("SELECT coalesce(max(position), 0) + 1 FROM attached_metadata")
    records = [
        vars(key)
        | {"corpus": corpus.name, "stated": stated.get(key.name, []), "position": position}
        for position, key in enumerate(keys, first)
    ]
    store.insert_records("attached_metadata", records)


def _fill(store: Store, corpus: Corpus, keys: Sequence[Attached]) -> None:
    """The keys have one basis. What a sentence has already stays."""
    bases = _bases(store, corpus, keys[0].basis, keys[0].per_document)
    gains = _gains(keys, store.column(f"SELECT DISTINCT id FROM ({bases}) WHERE id <> ''"))
    shape = "SELECT '' AS id, MAP {'': ''} AS entries LIMIT 0"
    with store.temporary("corpusdb_gains", shape):
        while batch := list(islice(gains, _BATCH)):
            store.insert_records("corpusdb_gains", batch)
        gained = f"SELECT sentence, entries FROM ({bases}) JOIN corpusdb_gains USING (id)"
        overruled = _overruled(store, corpus, keys, gained)
        _rewrite(store, corpus, "map_concat(coalesce(entries, MAP {}), metadata)", gained)
    for name, count in overruled:
        warn(
            f"{corpus.name}: a comment gives another {name} in {count:,} of the sentences, "
            "and is kept."
        )


def _overruled(
    store: Store, corpus: Corpus, keys: Sequence[Attached], gained: str
) -> list[tuple[str, int]]:
    """For each key, how many sentences have a comment that says otherwise."""
    mine = f"corpus = {literal(corpus.name)} AND {among('name', [key.name for key in keys])}"
    if not store.rows(f"SELECT 1 FROM attached_metadata WHERE {mine} AND len(stated) > 0"):
        return []
    return store.rows(f"""
        SELECT name, count(*)
        FROM ({_unnested("entries")} FROM ({gained})) JOIN sentences USING (sentence)
        WHERE corpus_id = {corpus.id} AND metadata[name] <> value GROUP BY name ORDER BY name
    """)


def _rewrite(store: Store, corpus: Corpus, metadata: str, joined: str) -> None:
    """An UPDATE of a MAP would move the rows that it changes, and spoil the text's order."""
    mine = f"WHERE corpus_id = {corpus.id}"
    [(first, last)] = store.rows(f"SELECT min(sentence), max(sentence) FROM sentences {mine}")
    with store.temporary("corpusdb_joined", f"{joined} ORDER BY sentence"):
        # A stretch at a time, since sorting all the text at once takes gigabytes.
        for start in range(first or 0, (last or -1) + 1, _STRETCH):
            within = f"sentence BETWEEN {start} AND {start + _STRETCH - 1}"
            rewritten = f"""
                SELECT sentences.* REPLACE ({metadata} AS metadata)
                FROM sentences LEFT JOIN (FROM corpusdb_joined WHERE {within}) USING (sentence)
                {mine} AND {within} ORDER BY sentence
            """
            with store.temporary("corpusdb_rewritten", rewritten):
                store.execute(f"DELETE FROM sentences {mine} AND {within}")
                store.execute("INSERT INTO sentences FROM corpusdb_rewritten")


def _gains(keys: Sequence[Attached], ids: Sequence[str]) -> Iterator[Mapping[str, object]]:
    for id in ids:
        if entries := {key.name: value for key in keys if (value := key.value_for(id))}:
            yield {"id": id, "entries": entries}


def _bases(store: Store, corpus: Corpus, basis: str, per_document: bool) -> str:
    """A query for each `sentence` and the `id` that a key gives it."""
    sentences = Matches(store, Question(syntax.Request(()), (), Selection((corpus,))))
    query = sentences.select(
        lambda match: {
            **{name: match.home[name] for name in ("sentence", "file", "document")},
            "id": sql.cast(match.value(parse_any_key(basis)), "TEXT"),
        }
    )
    latest = "last_value(id IGNORE NULLS) OVER (PARTITION BY file, document ORDER BY sentence)"
    return f"SELECT sentence, {latest if per_document else 'id'} AS id FROM ({sql.to_sql(query)})"
