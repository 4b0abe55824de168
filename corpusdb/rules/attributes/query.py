"""The feature query, which lists the attributes of a scope's occurrences."""

from collections.abc import Mapping, Sequence

from corpusdb.engine.text import among, literal
from corpusdb.query.question import Question
from corpusdb.request.kinds import WORDS

CLAUSE = "clause"
BUNDLES = ("feats", "misc", "bound_feats", "at_least")  # several items, joined by |
_CLAUSES = f"""
    SELECT
        run, '' AS node, 'own' AS place, '{CLAUSE}' AS kind, CAST(number AS VARCHAR) AS item,
        list(occurrence) AS rows
    FROM (SELECT run, occurrence, unnest(holds) AS number FROM study_scope)
    GROUP BY run, number
"""
# How the word `w` at each place is tied to the scope's node `m`.
_TIES = {
    "own": "w.node = m.node",
    "parent": "w.node = m.governor",
    "child": "w.governor = m.node",
    "prev": "w.node = m.node - 1 AND w.sentence = m.sentence",
    "next": "w.node = m.node + 1 AND w.spot > 0",
}
_ENHANCED_TIES = _TIES | {
    "prev": "w.spot = m.spot - 1 AND w.sentence = m.sentence",
    "next": "w.spot = m.spot + 1 AND w.sentence = m.sentence",
}
BASIC_WORDS = "(SELECT *, id AS spot, descendants = 0 AS is_leaf FROM nodes)"
# The same columns, with a row for each edge that reaches the word.
_ENHANCED_WORDS = """(
    SELECT
        n.sentence, n.node, n.id, n.position, n.form, n.lemma, n.upos, n.xpos, n.feats, n.misc,
        n.textform, n.proj_size, e.governor, e.deprel, e.rel, e.subrel, e.deep,
        g.position AS head, n.position AS spot, below.governor IS NULL AS is_leaf
    FROM nodes AS n
    LEFT JOIN graph_edges AS e ON e.node = n.node
    LEFT JOIN nodes AS g ON g.node = e.governor
    LEFT JOIN (SELECT DISTINCT governor FROM graph_edges) AS below ON below.governor = n.node
)"""


def features_query(
    question: Question,
    columns: Mapping[str, Mapping[str, str]],
    of_first: Mapping[str, str],
    others: Sequence[str],
) -> str:
    """Rows of (run, node, place, kind, item, rows) for the occurrences in `study_scope`.

    `columns` says what to read at each place around a word, `of_first` what to read of a first
    node of another kind, and `others` are queries for more such rows.
    """
    nodes, kind = question.scope.nodes, question.kind
    if kind is not WORDS:
        own = f"(SELECT *, {literal(nodes[0])} AS name FROM study_scope) AS m"
        tie = f"w.{kind.identity} = m.{kind.identity}"
        others = [_read("own", of_first, own, kind.table, kind.identity, tie), *others]
    if not (names := question.words):
        return " UNION ALL ".join([_CLAUSES, *others])
    only_words = f" AND {among('name', names)}" * (names != nodes)
    is_enhanced = question.selection.enhanced
    words, ties = (_ENHANCED_WORDS, _ENHANCED_TIES) if is_enhanced else (BASIC_WORDS, _TIES)
    # New names in a `with` block avoid the scope's nodes, except those that end in $.
    taken = (i for i, name in enumerate(nodes, 1) if name in names and name[-1] != "$")
    apart = "".join(f" AND w.node <> m.nodes[{i}]" for i in taken)
    parts = [
        _read(place, columns[place], "members AS m", words, "node, governor, sentence, spot", tie)
        for place, tie in {p: tie + apart * (p != "own") for p, tie in ties.items()}.items()
        if columns[place]
    ]
    return f"""
        WITH members AS MATERIALIZED (
            SELECT m.*, n.governor{", n.spot" * is_enhanced} FROM (
                SELECT run, occurrence, sentence, nodes, unnest(nodes) AS node,
                    unnest({literal(nodes)}) AS name
                FROM study_scope
            ) AS m JOIN {words} AS n ON n.node = m.node{only_words}
        )
        {" UNION ALL ".join([*parts, _CLAUSES, *others])}
    """


def _read(
    place: str, columns: Mapping[str, str], members: str, table: str, keys: str, tie: str
) -> str:
    """Rows that look alike are grouped before their attributes are spelled out.

    So an attribute comes with a list of occurrences, several times.
    """
    values = ", ".join(f'{value} AS "{kind}"' for kind, value in columns.items())
    kinds = ", ".join(f'"{kind}"' for kind in columns)
    return f"""
        SELECT run, name AS node, '{place}' AS place, family AS kind, unnest(
            CASE WHEN {among("family", BUNDLES)} THEN string_split(value, '|') ELSE [value] END
        ) AS item, rows
        FROM (
            SELECT run, name, {kinds}, list(occurrence) AS rows
            FROM {members} JOIN (SELECT {keys}, {values} FROM {table}) AS w ON {tie}
            GROUP BY run, name, {kinds}
        ) UNPIVOT (value FOR family IN ({kinds}))
    """
