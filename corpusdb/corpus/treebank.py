"""Writing a corpus's sentences and nodes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain

import pyarrow as pa

from corpusdb.engine.store import Store
from corpusdb.errors import warn
from corpusdb.formats import columns
from corpusdb.formats.ahead import ahead
from corpusdb.formats.columns import Coded
from corpusdb.formats.conllu.fields import LABEL_PARTS, RENAMED_IN_UD, label_parts
from corpusdb.formats.conllu.inventory import Used, inventory
from corpusdb.formats.conllu.reader import Batch
from corpusdb.formats.detect import detect_scheme, outside_ud
from corpusdb.formats.languages import find_language, tagged_language
from corpusdb.formats.source import Source
from corpusdb.result import percentage

# Each INSERT has a fixed cost, so small files and small tables wait for more rows.
INSERT_ROWS = 50_000
# The scheme is judged from at least this many words, if there are as many.
SAMPLE_NODES = 20_000
_KEYS = {
    "sentences": ("corpus", "corpus_id"),
    "nodes": ("corpus_id",),
    "enhanced_edges": ("corpus_id",),
    "multiword_tokens": ("corpus",),
}


@dataclass
class Counts:
    sentences: int = 0
    words: int = 0
    multiword_tokens: int = 0
    empty_nodes: int = 0


class Treebank:
    """A corpus on its way into the database, within a transaction."""

    def __init__(
        self, store: Store, name: str, scheme: str | None, filenames: Mapping[Source, str]
    ) -> None:
        self.store, self.name, self.scheme, self.filenames = store, name, scheme, filenames
        self.id = store.reserve("corpus")
        self.counts = Counts()
        self._filled: set[Source] = set()
        self._used = Used()
        self._labels: Counter[str] = Counter()
        self._rejected = self._unparsed = 0

    def write(self, batches: Iterator[Batch], advance: Callable[[int], object]) -> None:
        first = {counter: self.store.reserve(counter, 0) for counter in ("sentence", "node")}
        following, waiting = dict(first), defaultdict[str, list[pa.Table]](list)
        with ahead(self._prepared(batches, following), 3) as prepared:
            for batch, tables in prepared:
                place = {"corpus": self.name, "file": self.filenames[batch.source]}
                self.store.insert_records(
                    "rejected_sentences", [place | r._asdict() for r in batch.rejected]
                )
                for name, table in tables.items():
                    waiting[name].append(table)
                    if sum(map(len, waiting[name])) >= INSERT_ROWS:
                        self._insert(name, waiting.pop(name))
                advance(batch.size)
        for name, parts in waiting.items():
            self._insert(name, parts)
        for counter in first:
            self.store.reserve(counter, following[counter] - first[counter])
        self.store.insert_records(
            "inventory",
            [
                {"corpus": self.name, "kind": kind, "name": name, "value": value, "count": count}
                for kind, name, value, count in inventory(self._used, self.scheme or "ud")
            ],
        )

    def remarks(self) -> list[str]:
        """Warn of what was not loaded, and say what has no tree."""
        for source in self.filenames:
            if source not in self._filled:
                warn(f"{source.name} holds no sentence.")
        self._warn_of_repeats()
        self._warn_of_labels()
        if self._rejected:
            were = "sentence was" if self._rejected == 1 else "sentences were"
            warn(f"{self.name}: {self._rejected:,} bad {were} skipped; see `rejected_sentences`.")
        have = "sentence has" if self._unparsed == 1 else "sentences have"
        note = f"{self.name}: {self._unparsed:,} {have} no tree, or only part of one."
        return [note] if self._unparsed else []

    def language(self) -> str | None:
        """What `# lang` comments say, if they agree, and are on the first sentence or on most."""
        tags = self.store.rows(f"""
            SELECT coalesce(metadata['lang'], metadata['language']), count(*)
            FROM sentences WHERE corpus_id = {self.id} GROUP BY 1 ORDER BY min(sentence)
        """)
        codes: Counter[str] = Counter()
        for tag, count in filter(lambda row: row[0], tags):
            codes[tagged_language(tag)] += count
        for code, count in codes.most_common(1):
            is_general = tags[0][0] or 2 * count > self.counts.sentences
            if is_general and count >= 0.9 * codes.total() and find_language(code):
                return code
        return None

    def _warn_of_labels(self) -> None:
        labels = outside_ud(label for label, _ in self._labels.most_common() if label.strip("_"))
        # spaCy writes ROOT even with models that follow UD.
        if self.scheme != "ud" or labels in ([], ["ROOT"]):
            return
        are = "is not a UD label" if len(labels) == 1 else "are not UD labels"
        said = [f"{self.name}: {_listed(labels)} {are}."]
        if renamed := [f"{old} as {new}" for old, new in RENAMED_IN_UD.items() if old in labels]:
            said.append(
                f"The catalog's studies, and clauses such as -[1=obj]->, read {_listed(renamed)}."
            )
        if unknown := [label for label in labels if label not in RENAMED_IN_UD]:
            which = _listed(unknown) if renamed else "such labels"
            share = percentage(sum(map(self._labels.__getitem__, unknown)) / self.counts.words)
            said.append(
                f"The catalog does not know {which} ({share} of the words): where that matters, "
                "convert the corpus to UD, or write your own study."
            )
        warn(" ".join(said))

    def _warn_of_repeats(self) -> None:
        mine = f"FROM sentences WHERE corpus_id = {self.id}"
        repeats = self.store.value(f"SELECT count(*) - count(DISTINCT sent_id) {mine}")
        if not repeats:
            return
        [(sent_id, first_file, first_line, file, line)] = self.store.rows(f"""
            SELECT sent_id, lag(file) OVER same AS first_file, lag(line) OVER same, file, line
            {mine} WINDOW same AS (PARTITION BY sent_id ORDER BY sentence)
            QUALIFY first_file IS NOT NULL ORDER BY sentence LIMIT 1
        """)
        paths = {filename: source.name for source, filename in self.filenames.items()}
        first = f"line {first_line}" + (f" of {first_file}" if first_file != file else "")
        more = f" ({repeats:,} repeats in all)" if repeats > 1 else ""
        warn(
            f"{paths[file]}, line {line}: sent_id {sent_id} was already used on {first}{more}; "
            "the sentences are kept apart"
        )

    def _insert(self, table: str, parts: list[pa.Table]) -> None:
        same = {"corpus": self.name, "corpus_id": self.id}
        rows = pa.concat_tables(parts)
        filled = [name for name in rows.column_names if rows[name].null_count < len(rows)]
        self.store.insert(table, rows.select(filled), **{k: same[k] for k in _KEYS[table]})

    def _prepared(
        self, batches: Iterator[Batch], following: dict[str, int]
    ) -> Iterator[tuple[Batch, dict[str, pa.Table]]]:
        """Each batch with its rows as they are stored. This runs beside DuckDB, without it."""
        sample: list[Batch] = []
        for batch in batches:
            sample.append(batch)
            if sum(_length(b, "nodes") + len(b.rejected) for b in sample) >= SAMPLE_NODES:
                break
        self.scheme = self.scheme or detect_scheme(_labels(sample), self.name)
        for batch in chain(sample, batches):
            self._rejected += len(batch.rejected)
            if batch.tables:
                self._complete(batch, self.scheme, following["sentence"], following["node"])
                self._count(batch)
                following["sentence"] += _length(batch, "sentences")
                following["node"] += _length(batch, "nodes")
            filled = [name for name in batch.tables if _length(batch, name)]
            yield batch, {name: columns.table(batch.tables[name]) for name in filled}

    def _complete(self, batch: Batch, scheme: str, first_sentence: int, first_node: int) -> None:
        """Number the batch within the database, and add what depends on the scheme or the file."""
        for table in batch.tables.values():
            table["sentence"] = table["sentence"] + first_sentence
            for name in table.keys() & {"node", "anchor", "governor", "preorder"}:
                table[name] = table[name] + first_node
            if labels := table.get("deprel"):
                parts = labels.map(lambda label: label_parts(label, scheme))
                for part in LABEL_PARTS:
                    table[part] = Coded([found[part] for found in parts.values], parts.codes)
        sentences, count = batch.tables["sentences"], _length(batch, "sentences")
        sentences["file"] = Coded.constant(self.filenames[batch.source], count)
        sentences["split"] = Coded.constant(batch.source.split, count)

    def _count(self, batch: Batch) -> None:
        self._filled.add(batch.source)
        self._labels += _labels([batch])
        self._used.update(batch.used)
        sentences = batch.tables["sentences"]
        self.counts.sentences += _length(batch, "sentences")
        self.counts.words += int(sentences["words"].sum())
        self.counts.multiword_tokens += _length(batch, "multiword_tokens")
        self.counts.empty_nodes += int(sentences["empty_nodes"].sum())
        self._unparsed += int((~sentences["is_tree"]).sum())


def _listed(names: list[str], most: int = 12) -> str:
    shown = names if len(names) <= most else [*names[:most], f"{len(names) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _length(batch: Batch, table: str) -> int:
    return len(batch.tables[table]["sentence"]) if batch.tables else 0


def _labels(group: list[Batch]) -> Counter[str]:
    labels: Counter[str] = Counter()
    for batch in filter(lambda batch: batch.tables, group):
        column = batch.tables["nodes"]["deprel"]
        for label, count in zip(column.values, column.counts().tolist(), strict=True):
            labels[label or ""] += count
    return +labels
