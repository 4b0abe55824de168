"""Mine loaded corpora, and store the examples as relations."""

from collections.abc import Sequence

from corpusdb.discourse.connectives import lexicons
from corpusdb.discourse.labels import CORE_LABELS
from corpusdb.discourse.mining.examples import (
    MinedExample,
    assign_splits,
    find_examples,
    unambiguous,
)
from corpusdb.discourse.options import Lexicon
from corpusdb.discourse.spans import add_relations, add_spans
from corpusdb.discourse.words import Words, read_words
from corpusdb.engine.corpora import Corpus, Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError, warn
from corpusdb.progress import progress
from corpusdb.result import Result


def mine_corpora(
    store: Store, corpus: Names, lexicon: Lexicon, seed: int, replace: bool, drop_results: bool
) -> Result:
    rows, notes = [], []
    with store.writing():
        chosen = [(c, lexicons.choose_lexicon(store, c, lexicon)) for c in _corpora(store, corpus)]
        if not corpus and any(name for _, name in chosen):
            chosen = [(each, name) for each, name in chosen if name]
        with progress("Mining", len(chosen)) as advance:
            for each, name in chosen:
                name = lexicons.need_lexicon(name, each)
                notes.append(_mine(store, each, name, seed, replace, drop_results))
                rows += _counts(store, each)
                advance()
    return Result(["corpus", "label", "available", "train", "dev", "test"], rows, notes)


def _corpora(store: Store, names: Names) -> list[Corpus]:
    """Unless they are named, corpora with annotated relations are kept for testing."""
    chosen = select_corpora(store, names)
    annotated = store.column("SELECT DISTINCT corpus FROM relations WHERE source = 'annotated'")
    if not names:
        chosen = [corpus for corpus in chosen if corpus.name not in annotated] or chosen
    usable = [corpus for corpus in chosen if corpus.scheme == "ud"]
    sud = ", ".join(corpus.name for corpus in chosen if corpus not in usable)
    if sud and (names or not usable):
        raise CorpusdbError(f"Mining reads UD trees, and these are in SUD: {sud}.")
    return usable


def _mine(
    store: Store, corpus: Corpus, lexicon: str, seed: int, replace: bool, drop_results: bool
) -> str:
    entries = lexicons.entries_of(store, lexicon)
    if not unambiguous(entries):
        raise CorpusdbError(f"No form of {lexicon} signals just one of {', '.join(CORE_LABELS)}.")
    words = read_words(store, corpus.name)
    if not words.finite.any() or words.rel.among("_").all():
        raise CorpusdbError(f"{corpus.name} is not parsed, and mining needs tags and trees.")
    if any(document.name is None for document in words.documents):
        warn(
            f"{corpus.name} has sentences outside any `# newdoc`. They may not follow one "
            "another, so only relations within them are mined."
        )
    examples = list(find_examples(words, entries))
    splits = assign_splits(_groups(words, examples), [e.marker.label for e in examples], seed)
    mined = f"corpus = {literal(corpus.name)} AND source = 'mined'"
    if old := store.rows(
        f"SELECT lexicon, connective, label, split FROM relations WHERE {mined} ORDER BY relation"
    ):
        new = [(lexicon, e.form, e.marker.label, s) for e, s in zip(examples, splits, strict=True)]
        if old == new:
            return f"{corpus.name} is mined already, with the same result."
        _forget(store, corpus, mined, replace, drop_results)
    _write(store, words, examples, splits, lexicon)
    forms = len({example.form for example in examples})
    return (
        f"{corpus.name}: {len(examples):,} examples from {forms} forms of "
        f"{lexicons.describe(lexicon)}."
    )


def _groups(words: Words, examples: Sequence[MinedExample]) -> list[str]:
    starts = [min(example.other[0], example.host[0]) for example in examples]
    return [
        f"{words.corpus} {words.documents[words.document[at]].name or words.sentence[at]}"
        for at in starts
    ]


def _forget(store: Store, corpus: Corpus, mined: str, replace: bool, drop_results: bool) -> None:
    if not replace:
        raise CorpusdbError(f"{corpus.name} has other mined examples. Use --replace to mine again.")
    tested = f"predictions WHERE relation IN (SELECT relation FROM relations WHERE {mined})"
    names = store.column(f"SELECT DISTINCT experiment FROM {tested} ORDER BY 1")
    if names and not drop_results:
        raise CorpusdbError(
            f"Predictions rest on the mined examples of {corpus.name}: {', '.join(names)}. "
            "Add --drop-results to delete those predictions."
        )
    store.execute(
        f"DELETE FROM {tested}; DELETE FROM relations WHERE {mined};"
        f"DELETE FROM spans WHERE corpus = {literal(corpus.name)} AND kind = 'argument'"
    )


def _write(
    store: Store, words: Words, examples: list[MinedExample], splits: list[str | None], lexicon: str
) -> None:
    spans = [span for example in examples for span in sorted([example.other, example.host])]
    ids = add_spans(store, words, "argument", spans)
    labels = [example.marker.label for example in examples]
    add_relations(
        store,
        words,
        "mined",
        words.document[[example.host[0] for example in examples]],
        split=splits,
        span1=ids[::2],
        span2=ids[1::2],
        direction=["forward" if each.other < each.host else "backward" for each in examples],
        label=labels,
        core_label=labels,
        orig_label=[example.marker.sense for example in examples],
        connective=[example.form for example in examples],
        lexicon=lexicon,
        masked=False,
    )


def _counts(store: Store, corpus: Corpus) -> list[tuple[object, ...]]:
    counts = ", ".join(f"count(*) FILTER (split = '{split}')" for split in ("train", "dev", "test"))
    found = store.rows(
        f"SELECT label, count(*), {counts} FROM relations "
        f"WHERE corpus = {literal(corpus.name)} AND source = 'mined' GROUP BY label"
    )
    by_label = {label: rest for label, *rest in found}
    return [(corpus.name, label, *by_label.get(label, [0] * 4)) for label in CORE_LABELS]
