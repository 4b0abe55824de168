"""Which word of one corpus is which of another, when both annotate the same text.

As in UD's evaluation, words are matched by the characters that they cover. Sentences that are cut
alike are paired in SQL, and only the others are read.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from corpusdb.engine.corpora import Corpus
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError

BATCH_CHARACTERS = 1_000_000
_BARE = r"regexp_replace({}, '\p{{Zs}}', '', 'g')"
# The characters of the token that a word opens. The later words of a multiword token have none.
_TOKEN = f"""CASE
    WHEN textform IS NULL OR (textform = 'UNDERSCORE' AND form = '_') THEN {_BARE.format("form")}
    WHEN textform <> '_' OR id = 1 THEN {_BARE.format("textform")} END"""


class Side(NamedTuple):
    corpus: Corpus
    sentences: str | None
    """A query for the `sentence`s to compare, if not all."""


class Sizes(NamedTuple):
    gold: int
    other: int
    same: int


class Token(NamedTuple):
    text: str
    sentence: int
    words: list[tuple[int, str]]
    """The node of each, and its form in lower case."""


@dataclass(frozen=True)
class Alignment:
    """While it lasts, `aligned_runs` says that `n` words from `gold` on are those from `other` on.

    `aligned_sentences` has the sentences compared, with `is_gold`.
    """

    sentences: Sizes
    tokens: Sizes
    words: Sizes


@contextmanager
def aligned(store: Store, gold: Side, other: Side, only_shared: bool) -> Iterator[Alignment]:
    alike = """
        SELECT g.first AS gold, o.first AS other, g.words AS n, g.tokens
        FROM aligned_sentences AS g JOIN aligned_sentences AS o USING (start, characters, look)
        WHERE g.is_gold AND NOT o.is_gold AND g.characters > 0
    """
    with (
        store.temporary("aligned_sentences", _sentences(gold, other, only_shared)),
        store.temporary("aligned_runs", alike),
    ):
        sizes = store.rows(
            "SELECT count(*), sum(tokens), sum(words) FROM aligned_sentences "
            "GROUP BY is_gold ORDER BY is_gold DESC"
        )
        if len(sizes) < 2:
            names = f"{gold.corpus.name} and {other.corpus.name}"
            raise CorpusdbError(f"{names} have no sentence in common among those chosen.")
        tokens = store.value("SELECT coalesce(sum(tokens), 0) FROM aligned_runs")
        for ours, theirs in _cut_differently(store):
            _refuse_other_text(store, (gold.corpus, other.corpus), ours, theirs)
            runs: list[list[int]] = []
            for some, others in _pieces(ours, theirs):
                tokens += len(some) == len(others) == 1
                for pair in _same_words(some, others):
                    _extend(runs, *pair)
            store.execute(
                "INSERT INTO aligned_runs (gold, other, n) SELECT run[1], run[2], run[3] "
                f"FROM unnest({literal(str(runs))}::BIGINT[][]) AS runs(run)"
            )
        sentences = store.value("""SELECT count(*) FROM (
            SELECT 1 FROM aligned_sentences GROUP BY start, characters
            HAVING min(is_gold) < max(is_gold)
        )""")
        same = sentences, tokens, store.value("SELECT coalesce(sum(n), 0) FROM aligned_runs")
        yield Alignment(*map(Sizes, *sizes, same))


def _sentences(gold: Side, other: Side, only_shared: bool) -> str:
    """Each with the offset at which it starts in its text."""
    # A hash of several values ends in an XOR, so two like tokens would cancel unless hashed again.
    text = f", md5(string_agg({_TOKEN}, '' ORDER BY id)) AS text" * only_shared
    both = " UNION ALL ".join(
        f"""SELECT
            {is_gold} AS is_gold, sentence, min(node) AS first, count(*) AS words,
            count({_TOKEN}) AS tokens, sum(length({_TOKEN}))::BIGINT AS characters,
            bit_xor(hash(hash(id, form, textform))) AS look {text}
        FROM nodes WHERE corpus_id = {side.corpus.id} AND id > 0
            {f"AND sentence IN ({side.sentences})" * bool(side.sentences)}
        GROUP BY sentence"""
        for is_gold, side in ((True, gold), (False, other))
    )
    placed = f"SELECT *, sentence AS place FROM ({both})"
    if only_shared:
        # A text that comes twice goes by its sent_id if both have that, and else by its turn.
        placed = f"""
            WITH named AS (
                SELECT found.*, if(min(is_gold) OVER id < max(is_gold) OVER id, sent_id, '') AS name
                FROM ({both}) AS found JOIN sentences USING (sentence)
                WINDOW id AS (PARTITION BY found.text, sent_id)
            ), in_turn AS (
                FROM named SELECT *,
                    row_number() OVER (PARTITION BY is_gold, text, name ORDER BY sentence) AS turn
            )
            SELECT * EXCLUDE (text, name, turn), min(if(is_gold, sentence, NULL)) OVER pair AS place
            FROM in_turn WINDOW pair AS (PARTITION BY text, name, turn)
            QUALIFY count(*) OVER pair = 2
        """
    end = "sum(characters) OVER (PARTITION BY is_gold ORDER BY place)"
    return f"SELECT *, ({end} - characters)::BIGINT AS start FROM ({placed})"


def _cut_differently(store: Store) -> Iterator[tuple[list[Token], list[Token]]]:
    """The tokens of the sentences that are left, in batches that start alike on both sides."""
    paired = "SELECT unnest([gold, other]) AS first FROM aligned_runs"
    left = f"FROM aligned_sentences ANTI JOIN ({paired}) USING (first)"
    with store.temporary("aligned_left", left):
        if (end := store.value("SELECT max(start) + 1 FROM aligned_left")) is None:
            return
        cuts = store.column(f"""
            SELECT min(start)
            FROM (SELECT start FROM aligned_left GROUP BY start HAVING min(is_gold) < max(is_gold))
            WHERE start >= {BATCH_CHARACTERS} GROUP BY start // {BATCH_CHARACTERS} ORDER BY 1
        """)
        for start, stop in pairwise([0, *cuts, end]):
            sides: tuple[list[Token], list[Token]] = [], []
            for is_gold, sentence, node, form, token in store.rows(f"""
                SELECT is_gold, sentence, node, lower({_BARE.format("form")}), {_TOKEN}
                FROM aligned_left JOIN nodes USING (sentence)
                WHERE id > 0 AND start >= {start} AND start < {stop} ORDER BY place, node
            """):
                tokens = sides[not is_gold]
                if token is None:
                    tokens[-1].words.append((node, form))
                else:
                    tokens.append(Token(token, sentence, [(node, form)]))
            yield sides


def _pieces(ours: list[Token], theirs: list[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    """The text cut wherever a token ends on both sides."""
    ends = {end: j for j, end in enumerate(accumulate(len(t.text) for t in theirs), 1)}
    from_i = from_j = 0
    for i, end in enumerate(accumulate(len(t.text) for t in ours), 1):
        if (j := ends.get(end, 0)) > from_j:
            yield ours[from_i:i], theirs[from_j:j]
            from_i, from_j = i, j


def _same_words(ours: list[Token], theirs: list[Token]) -> Iterator[tuple[int, int]]:
    """A word with the same characters, or in multiword tokens the longest common run of forms."""
    if len(ours) == len(theirs) == len(ours[0].words) == len(theirs[0].words) == 1:
        yield ours[0].words[0][0], theirs[0].words[0][0]
        return
    a, b = [w for t in ours for w in t.words], [w for t in theirs for w in t.words]
    if len(a) > len(ours) or len(b) > len(theirs):
        best = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
        for i in reversed(range(len(a))):
            for j in reversed(range(len(b))):
                with_both = best[i + 1][j + 1] + (a[i][1] == b[j][1])
                best[i][j] = max(with_both, best[i + 1][j], best[i][j + 1])
        i = j = 0
        while i < len(a) and j < len(b):
            if a[i][1] == b[j][1]:
                yield a[i][0], b[j][0]
                i, j = i + 1, j + 1
            elif best[i][j] == best[i + 1][j]:
                i += 1
            else:
                j += 1


def _extend(runs: list[list[int]], gold: int, other: int) -> None:
    if runs and gold - runs[-1][0] == other - runs[-1][1] == runs[-1][2]:
        runs[-1][2] += 1
    else:
        runs.append([gold, other, 1])


def _refuse_other_text(store: Store, corpora: Sequence[Corpus], *sides: list[Token]) -> None:
    texts = ["".join(token.text for token in tokens) for tokens in sides]
    if texts[0] == texts[1]:
        return
    unlike = (i for i, (a, b) in enumerate(zip(*texts, strict=False)) if a != b)
    at, places = next(unlike, min(map(len, texts))), []
    for corpus, tokens in zip(corpora, sides, strict=True):
        ends = accumulate(len(token.text) for token in tokens)
        index = next((i for i, end in enumerate(ends) if end > at), None)
        if index is None:
            places.append(f"{corpus.name} has ended")
            continue
        token = tokens[index]
        [(file, line, name, anchor)] = store.rows(
            f"SELECT file, line, sent_id, anchor FROM sentences WHERE sentence = {token.sentence}"
        )
        near = (t for t in tokens[max(0, index - 4) : index + 5] if t.sentence == token.sentence)
        shown = " ".join(f"[{t.text}]" if t is token else t.text for t in near)
        word = token.words[0][0] - anchor
        places.append(f"{corpus.name}, {file}, line {line}, sentence {name}, word {word}: {shown}")
    raise CorpusdbError(
        "The two texts differ. --shared compares the sentences that both have.\n  "
        + "\n  ".join(places)
    )
