"""Matches shown in their sentences."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from sqlglot import exp

from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.query.concordance import line
from corpusdb.query.excerpts import excerpt
from corpusdb.query.sentences import Sentence, read_sentences
from corpusdb.query.texts import Pieces, Text, read_texts
from corpusdb.request.kinds import NodeKind

BATCH_MATCHES, BATCH_TEXTS = 2000, 20_000


def listed(
    store: Store,
    query: exp.Expr,
    kind: NodeKind,
    names: Sequence[str],
    context: int,
    tree: bool,
    keywords: Sequence[str] = (),
) -> Iterator[list[Any]]:
    """From rows of (sentence, an id per name, keys) to the columns of `Matches.page`.

    With `keywords`, the lines of a concordance on those nodes.
    """
    with store.reading():
        matches, size, keys = store.stream(query), BATCH_MATCHES, 1 + len(names)
        while batch := list(islice(matches, size)):
            if kind.listing:
                yield from _described(store, batch, kind, names, context, tree)
                continue
            passages = Passages(store, [row[0] for row in batch], context, tree)
            found = passages.sentences if tree else passages.texts
            for row in batch:
                number, marks = row[0], marks_of(names, row[1:keys])
                if keywords:
                    middle = [word for word, name in marks.items() if name in keywords]
                    shown = passages.line(number, marks, middle)
                else:
                    shown = [passages.show([number], marks)]
                yield [found[number].corpus, found[number].sent_id, *row[keys:], *shown]
            size = BATCH_MATCHES if tree else BATCH_TEXTS


def marks_of(names: Sequence[str], found: Sequence[Any]) -> dict[Any, str]:
    """The name on each word. A span names all of its words, unless they have their own."""
    if list not in map(type, found):
        return dict(zip(found, names, strict=False))
    pairs = list(zip(found, names, strict=False))
    spans = {word: name for words, name in pairs if isinstance(words, list) for word in words}
    return spans | {word: name for word, name in pairs if not isinstance(word, list)}


def _described(
    store: Store,
    batch: list[tuple[Any, ...]],
    kind: NodeKind,
    names: Sequence[str],
    context: int,
    tree: bool,
) -> Iterator[list[Any]]:
    wanted = among(kind.identity, {row[1] for row in batch})
    found = {r[kind.identity]: r for r in store.records(f"FROM ({kind.listing}) WHERE {wanted}")}
    has_text = context or tree or names[1:]
    numbers = [n for each in found.values() for n in each["sentences"]] if has_text else []
    passages = Passages(store, numbers, context, tree)
    for _, identity, *rest in batch:
        each, keys = found[identity], rest[len(names) - 1 :]
        row = [*(each[c] for c in kind.headings), *keys, *(each[c] for c in kind.contents)]
        if numbers:
            words = [None if isinstance(word, list) else word for word in rest]
            marks = marks_of(names[1:], words)
            marks.pop(None, None)
            marks = marks or {node: name for name, node in each["marked"].items()}
            row.append(passages.show(sorted(set(each["sentences"])), marks))
        yield row


class Passages:
    def __init__(self, store: Store, numbers: Sequence[int], context: int, tree: bool) -> None:
        self._store, self._numbers, self._tree = store, numbers, tree
        self._around = neighbours(store, sorted({*numbers}), context) if context and numbers else {}

    @cached_property
    def sentences(self) -> dict[int, Sentence]:
        return read_sentences(self._store, self._numbers)

    @cached_property
    def texts(self) -> dict[int, Text]:
        return read_texts(self._store, self._numbers)

    def line(
        self, number: int, marks: Mapping[int | None, str], middle: list[int | None]
    ) -> Sequence[str]:
        return line(self._pieces(number, marks), middle, *self._around.get(number, ()))

    def show(self, numbers: Sequence[int], marks: Mapping[int | None, str]) -> str:
        parts: list[str] = []
        for number in numbers:
            before, after = self._around.get(number, ("", ""))
            around = before * (number == numbers[0]), after * (number == numbers[-1])
            if self._tree:
                sentence = excerpt(self.sentences[number], marks)
                parts.append(f"{sentence.marked(marks, *around)}\n{sentence.tree(marks)}")
            else:
                parts.append(self._pieces(number, marks).marked(*around))
        return parts[0] if len(parts) == 1 else ("\n" if self._tree else " ").join(parts)

    def _pieces(self, number: int, marks: Mapping[int | None, str]) -> Pieces:
        return self.texts[number].pieces(marks) or self.sentences[number].pieces(marks)


def neighbours(store: Store, numbers: list[int], context: int) -> dict[int, tuple[str, str]]:
    """The text before and after each sentence, within its document."""
    found = store.rows(f"""
        SELECT
            s.sentence,
            string_agg(n.text, ' ' ORDER BY n.sentence) FILTER (n.sentence < s.sentence),
            string_agg(n.text, ' ' ORDER BY n.sentence) FILTER (n.sentence > s.sentence)
        FROM sentences AS s
        JOIN sentences AS n
            ON n.sentence BETWEEN s.sentence - {context:d} AND s.sentence + {context:d}
        WHERE s.sentence IN (SELECT unnest({numbers}))
            AND n.corpus_id = s.corpus_id AND n.file = s.file
            AND n.document IS NOT DISTINCT FROM s.document
        GROUP BY s.sentence
    """)
    return {number: (before or "", after or "") for number, before, after in found}
