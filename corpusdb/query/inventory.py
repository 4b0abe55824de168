"""How often some words have each tag, relation and feature, and their sentences each metadata."""

from collections.abc import Iterator
from typing import NamedTuple

from corpusdb.engine.text import literal
from corpusdb.query.matches import Matches
from corpusdb.request import build as sql
from corpusdb.request import features, syntax
from corpusdb.request.parser import parse_request
from corpusdb.request.syntax import META, Block, Feature, Test, Values

WORDS = parse_request('pattern { X [form<>"__0__"] }')
KINDS = ("word", "relation", "feature", "misc", "metadata")
MOST_LISTED = 100
"""Values of a form, a lemma, a MISC key or a metadata key. Past that, only the commonest."""
COMMONEST = 6
_BUNDLES = {"feature": "feats", "misc": "misc"}
_ITEMS = """
    SELECT
        corpus_id, replace(replace(split_part(item, '=', 1), '[', '__'), ']', '') AS name,
        substr(item, strpos(item, '=') + 1) AS value, n
    FROM (SELECT corpus_id, unnest(string_split(value, '|')) AS item, n FROM ({}))
    WHERE item LIKE '_%=_%'
"""
_INCOMING = syntax.Edge("G", "X", (), "e")


class Usage(NamedTuple):
    """Of one name in one corpus."""

    corpus_id: int
    kind: str
    name: str
    """As a request spells it."""
    total: int
    distinct: int
    values: list[tuple[str, int]]
    """Commonest first."""


def of_words(words: Matches) -> list[Usage]:
    """`words` has one node, X."""
    queries = [("word", _column(words, name)) for name in ("upos", "xpos", "lemma", "form")]
    edges = with_governor(words).count_query({"value": Feature("e", ("label",))})
    named = "SELECT corpus_id, 'deprel' AS name, value, count AS n"
    queries.append(("relation", f"{named} FROM ({sql.to_sql(edges)})"))
    queries += [(kind, _ITEMS.format(_column(words, name))) for kind, name in _BUNDLES.items()]
    return list(_usages(words, queries))


def of_sentences(sentences: Matches) -> list[Usage]:
    """`sentences` has no node."""
    columns = ["corpus_id", "metadata", "document", "split", "file"]
    rows = sql.to_sql(sentences.select(lambda match: {c: match.home[c] for c in columns}))
    stated = "unnest(map_keys(metadata)) AS name, unnest(map_values(metadata)) AS value"
    implied = ", ".join(f"coalesce(metadata['{c}'], {c}) AS {c}" for c in columns[2:])
    # `document` says the same as `# newdoc id`, and says it of every sentence.
    query = f"""
        SELECT *, 1 AS n FROM (SELECT corpus_id, {stated} FROM ({rows}))
        WHERE name NOT IN ('document', 'split', 'file', 'newdoc id', 'text', 'sent_id')
        UNION ALL
        SELECT *, 1 FROM (SELECT corpus_id, {implied} FROM ({rows}))
            UNPIVOT (value FOR name IN (document, split, file))
    """
    return list(_usages(sentences, [("metadata", query)]))


def with_governor(words: Matches) -> Matches:
    """The edge `e: G -> X` to each word."""
    scope = words.question.scope
    # An edge cannot lead to the anchor.
    pattern = (_INCOMING, *(clause for clause in scope.pattern if clause not in WORDS.pattern))
    return words.scoped(scope._replace(pattern=pattern))


def feature_of(kind: str, name: str) -> Feature:
    if kind == "relation":
        return Feature("e", ("label",))
    return Feature(META if kind == "metadata" else "X", (name,))


def carrying(matches: Matches, kind: str, name: str, value: object = None) -> Matches:
    """The words or sentences that a usage counts, or those with one of its values."""
    feature = feature_of(kind, name)
    if value is not None:
        test = Test(feature, "=", Values((str(value),)))
    else:
        test = Test(syntax.Derived(feature), "present")
    return (with_governor(matches) if kind == "relation" else matches).where((Block((test,)),))


def _column(words: Matches, name: str) -> str:
    rows = words.select(lambda match: {c: match.node("X")[c] for c in ("corpus_id", name)})
    return (
        f"SELECT corpus_id, {literal(name)} AS name, {name} AS value, count(*) AS n "
        f"FROM ({sql.to_sql(rows)}) GROUP BY corpus_id, {name}"
    )


def _usages(matches: Matches, queries: list[tuple[str, str]]) -> Iterator[Usage]:
    used = " UNION ALL ".join(
        f"SELECT {literal(kind)} AS kind, * FROM ({q})" for kind, q in queries
    )
    is_closed = "kind IN ('relation', 'feature') OR (kind = 'word' AND name IN ('upos', 'xpos'))"
    found = matches.store.rows(f"""
        SELECT
            corpus_id, kind, name, sum(n)::BIGINT, count(*),
            min((-n, value), 5000)[:if({is_closed} OR count(*) <= {MOST_LISTED}, -1, {COMMONEST})]
        FROM (
            SELECT corpus_id, kind, name, value, sum(n)::BIGINT AS n
            FROM ({used}) WHERE value IS NOT NULL GROUP BY ALL
        )
        GROUP BY corpus_id, kind, name
    """)
    for number, kind, name, total, distinct, values in found:
        is_shadowed = features.is_morphological(name) or name in features.WORD_COLUMNS
        name = features.MISC_PREFIX * (kind == "misc" and is_shadowed) + name
        yield Usage(number, kind, name, total, distinct, [(value, -n) for n, value in values])
