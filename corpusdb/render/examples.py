"""A few examples and exceptions of many rules at once."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.query.sentences import Sentence, read_sentences
from corpusdb.render.figures import clipped
from corpusdb.render.trees import Tree
from corpusdb.request.kinds import KINDS
from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.rules.marking import Mark, Pieces, Witnesses, pieces_of
from corpusdb.rules.runs.records import Rule, Run

# A sentence of about this many words shows a construction whole, and fits the page. A question
# is less typical, so it must be nearer.
_BEST_LENGTH = 9
_MOST_WORDS = 60
_SPARE = 12
# The comments in which treebanks give a translation, the likeliest to be read first.
_TRANSLATIONS = (
    *("text_en", "text_eng", "text[en]", "text[eng]", "english_text", "translation_en"),
    *("translation", "text_fr", "text_es", "text_de", "text_por", "text_ru"),
)
_MOST_UNIT_LETTERS = 500
WHOLE_SCOPE = 0
"""The rank under which the scope's own examples are listed."""
_Case = tuple[int, bool, int, list[int]]
"""A rank, whether Q holds, the sentence and the nodes."""


class Glossed(NamedTuple):
    """A word over its transliteration and its gloss."""

    form: str
    mark: Mark
    lines: Sequence[str]


class Example(NamedTuple):
    q: bool
    source: str
    pieces: Pieces
    sentence: int | None = None
    is_rtl: bool = False
    tree: Tree | None = None
    translation: str | None = None
    glossed: Sequence[Glossed] = ()


def examples_of(
    store: Store, run: Run, rules: Sequence[Rule], each: int
) -> dict[int, list[Example]]:
    """By rank: up to `each` where Q holds and as many where it does not, in distinct sentences."""
    return next(examples_of_each(store, [(run, rules)], each))


def examples_of_each(
    store: Store, asked: Sequence[tuple[Run, Sequence[Rule]]], each: int
) -> Iterator[dict[int, list[Example]]]:
    """For the runs of one page, which do not repeat one another's sentences."""
    used: set[int] = set()
    cases = {
        run.run: _varied(_matches(store, run, rules, each), each, used)
        for run, rules in asked
        if each and not KINDS[parse_request(run.scope).opening].listing
    }
    # One read for them all: it takes about as long for a few sentences as for hundreds.
    sentences = read_sentences(store, (case[2] for found in cases.values() for case in found))
    translations, notes = _translations(store, sentences), _glosses(store, sentences)
    for run, rules in asked:
        if run.run not in cases:
            yield {rule.rank: list(_of_relations(store, run, rule, each)) for rule in rules if each}
            continue
        examples: dict[int, list[Example]] = {}
        witnesses = Witnesses(run.matches(store), {case[2] for case in cases[run.run]})
        # Each further block is a query, so only the outline's other words are marked.
        predictors = {rule.rank: rule.predictor for rule, _ in run.outline}
        for rank, q, number, nodes in cases[run.run]:
            tree = Tree(sentences[number], dict(zip(nodes, run.nodes, strict=True)), _MOST_WORDS)
            others = witnesses.of(predictors[rank], nodes) if rank in predictors else set()
            pieces = pieces_of(tree.sentence, nodes, others)
            marks = dict.fromkeys(others, Mark.RULE) | dict.fromkeys(nodes, Mark.SCOPE)
            read = translations.get(number), _glossed(tree.sentence, marks, notes)
            example = Example(q, tree.sentence.sent_id, pieces, number, tree.is_rtl, tree, *read)
            examples.setdefault(rank, []).append(example)
        yield examples


def _translations(store: Store, sentences: Collection[int]) -> dict[int, str]:
    first = ", ".join(f"metadata[{literal(key)}]" for key in _TRANSLATIONS)
    found = store.rows(
        f"SELECT sentence, text, coalesce({first}) FROM sentences WHERE {_chosen(sentences)}"
    )
    return {
        n: clipped(said, _MOST_UNIT_LETTERS) for n, text, said in found if said and said != text
    }


def _glosses(store: Store, sentences: Collection[int]) -> dict[int, Sequence[str | None]]:
    found = store.rows(
        "SELECT node, feature(misc, 'Translit') AS a, feature(misc, 'Gloss') AS b FROM nodes "
        f"WHERE {_chosen(sentences)} AND coalesce(a, b) IS NOT NULL"
    )
    return {node: lines for node, *lines in found}


def _chosen(sentences: Collection[int]) -> str:
    """The range spares reading other corpora."""
    first, last = min(sentences, default=0), max(sentences, default=0)
    return f"sentence BETWEEN {first} AND {last} AND {among('sentence', sentences)}"


def _glossed(
    sentence: Sentence, marks: Mapping[int, Mark], notes: Mapping[int, Sequence[str | None]]
) -> list[Glossed]:
    """With each line that most of the words have. None if there is no such line."""
    words = [word for word in sentence.words if word.id is not None or word.node in marks]
    lines = zip(*(notes.get(word.node, (None, None)) for word in words), strict=True)
    kept = [line for line in lines if 2 * sum(map(bool, line)) > len(line)]
    return [
        Glossed(word.form, marks.get(word.node, Mark.NONE), [clipped(n or "", 30) for n in below])
        for word, *below in zip(words, *kept, strict=True)
        if kept
    ]


def _varied(found: Sequence[_Case], each: int, used: set[int]) -> list[_Case]:
    """Each rule gets sentences of its own, as far as there are some."""
    chosen: list[_Case] = []
    scope_last = sorted(found, key=lambda case: (case[0] == WHOLE_SCOPE, case[:2]))
    for _, cases in groupby(scope_last, lambda case: case[:2]):
        some = sorted(cases, key=lambda case: case[2] in used)[:each]
        used.update(case[2] for case in some[:1])
        chosen += some
    return chosen


def _matches(store: Store, run: Run, rules: Sequence[Rule], each: int) -> list[_Case]:
    here, ranks, each = f"run = {run.run}", [rule.rank for rule in rules], each + _SPARE
    order = f"abs(words - {_BEST_LENGTH}) + 4 * is_question::INTEGER, sentence"
    return store.rows(
        f"""WITH chosen AS (
                SELECT rank, occurrence FROM rule_matches WHERE {here} AND {among("rank", ranks)}
                UNION ALL SELECT {WHOLE_SCOPE}, occurrence FROM scope_matches WHERE {here}
            ), firsts AS (
                SELECT
                    rank, q, sentence, words, min(occurrence) AS occurrence,
                    any_value(text) LIKE '%?' IS TRUE AS is_question
                FROM chosen JOIN scope_matches USING (occurrence) JOIN sentences USING (sentence)
                WHERE {here} GROUP BY rank, q, sentence, words
                QUALIFY row_number() OVER (PARTITION BY rank, q ORDER BY {order}) <= {each}
            )
            SELECT rank, q, sentence, nodes
            FROM firsts JOIN scope_matches USING (occurrence, q, sentence)
            WHERE {here} ORDER BY rank, {order}"""
    )


def _of_relations(store: Store, run: Run, rule: Rule, each: int) -> Iterator[Example]:
    matches = run.matches(store).where(parse_condition(rule.predictor))
    for q in (True, False):
        for row in matches.answering(q).page(each, shortest=True).records():
            first, second = (clipped(row[unit], _MOST_UNIT_LETTERS) for unit in ("unit1", "unit2"))
            pieces = [
                (f"{first} ", Mark.NONE),
                (row["label"], Mark.SCOPE),
                (f" {second}", Mark.NONE),
            ]
            yield Example(q, row["document"] or "", pieces)
