"""Where two annotations of one text differ, and the sentences that show it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

from corpusdb.engine.corpora import Corpus, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal, script
from corpusdb.errors import CorpusdbError
from corpusdb.query.alignment import Alignment, Side, aligned
from corpusdb.query.batches import sentence_ranges
from corpusdb.result import Kind, Result

# Those that UD's evaluation looks at.
_UNIVERSAL = (
    "PronType NumType Poss Reflex Foreign Abbr Gender Animacy Number Case Definite Degree "
    "VerbForm Mood Tense Aspect Voice Evident Polarity Person Polite"
)
_SPLIT = "coalesce(metadata['split'], split)"
_UNIVERSAL_ITEM = f"(?:^|[|])((?:{_UNIVERSAL.replace(' ', '|')})=[^|]*)"


@dataclass(frozen=True)
class Differences:
    """Nothing is read until it is asked for."""

    store: Store
    gold: str
    other: str
    split: Sequence[str] | str | None
    only_shared: bool
    wanted: str = "true"
    """A condition on the rows of confusions.sql."""
    words: str = "true"
    """One on those of differences.sql."""

    @contextmanager
    def found(self, columns: str = "*") -> Iterator[Alignment]:
        """While it lasts, `differences` has the rows of differences.sql."""
        store = self.store
        with store.reading():
            gold, other = self._side(self.gold), self._side(self.other)
            if gold.corpus == other.corpus:
                raise CorpusdbError(f"{gold.corpus.name} would be compared with itself.")
            with aligned(store, gold, other, self.only_shared) as alignment:
                first, *batches = (
                    f"SELECT {columns} FROM ({self._batch(sentences)})"
                    for sentences in sentence_ranges(store, [gold.corpus])
                )
                with store.temporary("differences", first):
                    for batch in batches:
                        store.execute(f"INSERT INTO differences {batch}")
                    yield alignment

    @property
    def items(self) -> str:
        chosen = f"chosen AS NOT MATERIALIZED (FROM differences WHERE {self.words})"
        return f"(WITH {chosen} FROM ({script('confusions.sql')})) WHERE {self.wanted}"

    def page(
        self, limit: int | None = None, offset: int = 0, *, context: int = 0, tree: bool = False
    ) -> Result:
        """A row per gold sentence, with the words that differ in brackets."""
        with self.found() as alignment:
            notes = self.left_out(alignment)
            found = self.store.rows(f"""
                SELECT sentence, node, id, form, layer, was, is_now FROM {self.items}
                QUALIFY dense_rank() OVER (ORDER BY sentence) - {offset:d}
                    BETWEEN 1 AND coalesce({literal(limit)}, sentence + 1)
                ORDER BY ALL
            """)
        last = "tree" if tree else "sentence"
        return Result(
            ["corpus", "sent_id", "words", "differences", last],
            self._listed(found, context, tree),
            notes,
            kinds={"sentence": Kind.SENTENCE, "tree": Kind.TREE},
        )

    def _listed(self, found: list[Any], context: int, tree: bool) -> Iterator[list[Any]]:
        # The scores need no compiler, which takes a third of their time to import.
        from corpusdb.query.listing import BATCH_MATCHES, Passages

        by_sentence = ((n, list(items)) for n, items in groupby(found, lambda item: item[0]))
        with self.store.reading():
            while batch := dict(islice(by_sentence, BATCH_MATCHES)):
                passages = Passages(self.store, list(batch), context, tree)
                for number, items in batch.items():
                    marks: dict[int | None, str] = {}
                    said = []
                    for (node, place, form), some in groupby(items, lambda item: item[1:4]):
                        marks[node] = ", ".join(_change(*item[4:]) for item in some)
                        said.append(f"{place} {form}: {marks[node]}")
                    sentence, shown = passages.texts[number], passages.show([number], marks)
                    yield [sentence.corpus, sentence.sent_id, len(marks), "; ".join(said), shown]

    def left_out(self, alignment: Alignment) -> list[str]:
        if not self.only_shared:
            return []
        names, n = (
            [self._corpus(name).name for name in (self.gold, self.other)],
            alignment.sentences.gold,
        )
        sizes = dict(self.store.rows("SELECT corpus, sentences FROM corpora"))
        left = " and ".join(f"{sizes[name] - n:,} of {name}" for name in names)
        return [f"{n:,} sentences are compared. Left out: {left}."]

    def _corpus(self, name: str) -> Corpus:
        if name.lower().endswith((".conllu", ".conllu.gz")):
            raise CorpusdbError(f"diff compares corpora. First run `corpusdb load {name}`.")
        corpus, *more = select_corpora(self.store, name)
        if more:
            raise CorpusdbError(f"{name} names {len(more) + 1} corpora, and one is needed.")
        return corpus

    def _side(self, name: str) -> Side:
        """A parser's output seldom has splits, so a corpus with none is taken whole."""
        corpus = self._corpus(name)
        own = f"FROM sentences WHERE corpus_id = {corpus.id}"
        if not self.split or not self.store.value(f"SELECT count({_SPLIT}) {own}"):
            return Side(corpus, None)
        globs = " OR ".join(f"{_SPLIT} GLOB {literal(name)}" for name in as_list(self.split))
        return Side(corpus, f"SELECT sentence {own} AND ({globs})")

    def _batch(self, sentences: tuple[int, int]) -> str:
        first, last = sentences
        [bounds] = self.store.rows(f"""
            SELECT min(gold), max(gold), min(other), max(other + n) FROM aligned_runs
            WHERE gold BETWEEN (SELECT anchor FROM sentences WHERE sentence = {first})
                AND (SELECT anchor + words FROM sentences WHERE sentence = {last})
        """)
        names = ("first_node", "last_node", "first_other", "last_other")
        return script(
            "differences.sql",
            first=first,
            last=last,
            universal=_UNIVERSAL_ITEM,
            **dict(zip(names, bounds, strict=True)),
        )


def _change(layer: str, gold: str, other: str) -> str:
    return other if layer == "word" else f"{layer} {gold} → {other}"
