"""Project a lexicon on a corpus: its connectives, and which relations are implicit."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Annotated

from corpusdb.commands import Corpora, command
from corpusdb.discourse import options
from corpusdb.discourse.connectives import lexicons
from corpusdb.discourse.connectives.matching import match_with_elisions
from corpusdb.discourse.spans import add_spans
from corpusdb.discourse.storage import refuse_stale_rules
from corpusdb.discourse.words import Words, read_words
from corpusdb.engine.corpora import Corpus, Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError
from corpusdb.learn.multinomial import Ints
from corpusdb.result import Result

PAIRS = "corpusdb_pairs"


@command(group="discourse", writes=True)
def project(
    store: Store,
    *,
    corpus: Corpora = None,
    lexicon: options.Lexicon = None,
    implicit: Annotated[options.ImplicitRule, options.RULE_HELP] = options.DEFAULT_RULE,
) -> Result:
    """Find a lexicon's connectives, and mark each relation as explicit or implicit.

    Examples:
      corpusdb discourse project --lexicon Lexconn.xml --implicit both-units
    """
    rows, notes = [], []
    with store.writing():
        for each in annotated_corpora(store, corpus, required=not corpus):
            where = f"corpus = {literal(each.name)}"
            name = lexicons.choose_lexicon(store, each, lexicon)
            if name or not has_own_marking(store, each):
                name = lexicons.need_lexicon(name, each)
                _mark_implicit(store, each, name, implicit)
                found = store.value(
                    f"SELECT count(*) FROM spans WHERE {where} AND lexicon = {literal(name)}"
                )
                notes.append(f"{each.name}: {found:,} connectives of {lexicons.describe(name)}.")
            if has_own_marking(store, each):
                notes.append(f"{each.name} marks its implicit relations itself; that is kept.")
            rows += store.rows(
                f"""SELECT corpus, coalesce(core_label, 'other') AS label,
                           count(*) FILTER (NOT implicit), count(*) FILTER (implicit), count(*)
                    FROM relations WHERE {where} AND source = 'annotated'
                    GROUP BY corpus, core_label ORDER BY core_label"""
            )
    return Result(["corpus", "label", "explicit", "implicit", "total"], rows, notes)


def _mark_implicit(store: Store, corpus: Corpus, lexicon: str, rule: str) -> None:
    mark_connectives(store, read_words(store, corpus.name), lexicon)
    where, implicit = f"corpus = {literal(corpus.name)}", is_implicit(lexicon, rule)
    annotated = f"{where} AND source = 'annotated'"
    changed = f"{annotated} AND implicit IS DISTINCT FROM {implicit}"
    with pairs(store, annotated):
        if store.value(f"SELECT count(*) FROM relations WHERE {changed}"):
            refuse_stale_rules(store, corpus.name)
            store.execute(f"UPDATE relations SET implicit = {implicit} WHERE {annotated}")
    store.execute(f"DELETE FROM projections WHERE {where}")
    store.insert_records("projections", [{"corpus": corpus.name, "lexicon": lexicon, "rule": rule}])


def annotated_corpora(store: Store, names: Names, required: bool = True) -> list[Corpus]:
    """The chosen corpora that have annotated relations, or without `required` all of them."""
    chosen = select_corpora(store, names)
    having = store.column("SELECT DISTINCT corpus FROM relations WHERE source = 'annotated'")
    found = [corpus for corpus in chosen if corpus.name in having or not required]
    if not found:
        raise CorpusdbError(
            f"There are no annotated discourse relations in {', '.join(c.name for c in chosen)}. "
            "Load a folder that has .rels, .rs3 or .rs4 files beside its CoNLL-U."
        )
    return found


def has_own_marking(store: Store, corpus: Corpus) -> bool:
    return bool(
        store.value(
            "SELECT bool_and(rel_type IS NOT NULL) FROM relations "
            f"WHERE corpus = {literal(corpus.name)} AND source = 'annotated'"
        )
    )


def mark_connectives(store: Store, words: Words, lexicon: str) -> None:
    """Store a span for every form of the lexicon, unless the same ones are stored."""
    found = match_with_elisions([each.form for each in lexicons.entries_of(store, lexicon)], words)
    stored = f"spans WHERE corpus = {literal(words.corpus)} AND lexicon = {literal(lexicon)}"
    firsts = store.column(f"SELECT nodes[1] FROM {stored} ORDER BY span")
    if firsts == words.node[found.start].tolist():
        return
    store.execute(f"DELETE FROM {stored}")
    spans = [range(*ends) for ends in zip(found.start.tolist(), found.end.tolist(), strict=True)]
    labels = [found.forms[form] for form in found.form]
    add_spans(store, words, "connective", spans, label=labels, lexicon=lexicon)


def pairs(store: Store, condition: str) -> AbstractContextManager[None]:
    """Hold some relations in the temporary table PAIRS, for the feature macros to read."""
    return store.temporary(PAIRS, f"FROM relations WHERE {condition}")


@contextmanager
def these_pairs(store: Store, relations: Ints) -> Iterator[None]:
    with (
        store.registered("wanted", {"relation": relations}),
        pairs(store, "relation IN (FROM wanted)"),
    ):
        yield


def is_implicit(lexicon: str | None, rule: str) -> str:
    """SQL over a row of PAIRS. The corpus's own marking wins; masked text cannot tell."""
    second = "AND span = span2" if rule == "second-unit" else ""
    return f"""CASE WHEN rel_type IS NOT NULL THEN rel_type = 'implicit' WHEN NOT masked THEN
        relation NOT IN (
            SELECT relation FROM argument_connectives('{PAIRS}') c JOIN {PAIRS} USING (relation)
            WHERE c.lexicon = {literal(lexicon)} {second}
        ) END"""
