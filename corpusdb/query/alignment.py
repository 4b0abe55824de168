"""Which word of one corpus is which of another, when both annotate the same text.

As in UD's evaluation, words are matched by the characters that they cover. Sentences that are cut
alike are paired in SQL, then the plain tokens of the others, and only what is left is read.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, NoReturn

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
        for stretch in _cut_differently(store):
            with store.temporary("aligned_words", _words(*stretch)):
                tokens += _align(store, (gold.corpus, other.corpus))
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


def _cut_differently(store: Store) -> Iterator[tuple[int, int]]:
    """Stretches of the sentences that are left, by offsets at which both sides start one."""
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
        yield from pairwise([0, *cuts, end])


def _words(start: int, stop: int) -> str:
    """Each with the offset where it stops. A plain one is a token by itself."""
    return f"""
        SELECT *, (start + sum(length(token)) OVER so_far)::BIGINT AS stop,
            token <> '' AND lead(token, 1, '.') OVER so_far IS NOT NULL AS is_plain
        FROM (
            SELECT is_gold, place, start, sentence, node, form, {_TOKEN} AS token
            FROM aligned_left JOIN nodes USING (sentence)
            WHERE id > 0 AND start >= {start} AND start < {stop}
        )
        WINDOW so_far AS (PARTITION BY sentence ORDER BY node ROWS UNBOUNDED PRECEDING)
    """


def _align(store: Store, corpora: Sequence[Corpus]) -> int:
    """Add the runs of `aligned_words`, and say how many tokens are the same."""
    twins = """
        SELECT g.node AS gold, o.node AS other, 1 AS n
        FROM aligned_words AS g JOIN aligned_words AS o USING (stop, token)
        WHERE g.is_gold AND NOT o.is_gold AND g.is_plain AND o.is_plain
    """
    with store.temporary("aligned_twins", twins):
        store.execute("INSERT INTO aligned_runs BY NAME FROM aligned_twins")
        tokens = store.value("SELECT count(*) FROM aligned_twins")
        paired = "SELECT gold FROM aligned_twins UNION ALL SELECT other FROM aligned_twins"
        ours, theirs = _tokens(store, f"node NOT IN ({paired})")
    if _text(ours) != _text(theirs):
        _refuse_other_text(store, corpora, *_tokens(store, "true"))
    pairs: list[list[int]] = []
    for some, others in _pieces(ours, theirs):
        tokens += len(some) == len(others) == 1
        pairs += map(list, _same_words(some, others))
    store.execute(
        "INSERT INTO aligned_runs (gold, other, n) SELECT pair[1], pair[2], 1 "
        f"FROM unnest({literal(str(pairs))}::BIGINT[][]) AS pairs(pair)"
    )
    return int(tokens)


def _tokens(store: Store, condition: str) -> tuple[list[Token], list[Token]]:
    sides: tuple[list[Token], list[Token]] = [], []
    for is_gold, sentence, node, form, token in store.rows(
        f"SELECT is_gold, sentence, node, lower({_BARE.format('form')}), token "
        f"FROM aligned_words WHERE {condition} ORDER BY place, node"
    ):
        tokens = sides[not is_gold]
        if token is None:
            tokens[-1].words.append((node, form))
        else:
            tokens.append(Token(token, sentence, [(node, form)]))
    return sides


def _text(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens)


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


def _refuse_other_text(store: Store, corpora: Sequence[Corpus], *sides: list[Token]) -> NoReturn:
    texts = list(map(_text, sides))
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
