"""The query that lists the attributes of a scope's occurrences."""

from collections.abc import Collection, Mapping, Sequence

from corpusdb.engine.text import among, literal
from corpusdb.request import build as sql
from corpusdb.request.features import stored_feature

CLOSED_CLASSES = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")
SIMILAR_TAGS = (("NOUN", "PROPN", "PRON"), ("AUX", "VERB"), ("DET", "NUM"))

# How the word `w` at each place is tied to the scope's node `m`.
_TIES = {
    "own": "w.node = m.node",
    "parent": "w.node = m.governor",
    "child": "w.governor = m.node",
    "prev": "w.node = m.node - 1 AND w.sentence = m.sentence",
    "next": "w.node = m.node + 1 AND w.id > 0",
}


def _bins(number: str) -> str:
    return (
        f"CASE WHEN {number} >= 8 THEN '8+' WHEN {number} >= 4 THEN '4-7' "
        f"WHEN {number} >= 2 THEN '2-3' WHEN {number} = 1 THEN '1' END"
    )


_CLASSES = " ".join(f"WHEN {among('upos', tags)} THEN '{'|'.join(tags)}'" for tags in SIMILAR_TAGS)
_IS_CLOSED = among("upos", CLOSED_CLASSES)
_SHALLOW = "concat_ws(':', rel, subrel)"
# What each kind of attribute reads from a word's row. A key may carry a variant after a space.
_VALUES = {
    "upos": "upos",
    "xpos": "xpos",
    "form": "form",
    "feats": "feats",
    "misc": "misc",
    "class": f"CASE {_CLASSES} END",
    "lemma": "coalesce(upos, '') || ' ' || lemma",
    "tagged_lemma open": "lemma || '/' || upos",
    "tagged_lemma closed": f"CASE WHEN {_IS_CLOSED} THEN lemma || '/' || upos END",
    "rel": f"CASE WHEN head IS NOT NULL THEN {_SHALLOW} END",
    "base": "CASE WHEN head IS NOT NULL THEN rel END",
    "deep": "CASE WHEN head IS NOT NULL THEN deep END",
    "label ud": "CASE WHEN head IS NOT NULL AND deprel <> rel THEN deprel END",
    "label sud": f"CASE WHEN head IS NOT NULL AND deprel <> {_SHALLOW} THEN deprel END",
    "has_child": "CASE WHEN descendants = 0 THEN 'No' END",
    "weight": _bins("proj_size"),
    "length": _bins("abs(nullif(head, 0) - id)"),
    # The side on which the governor stands, read from its dependent's row.
    "position": "CASE WHEN head > id THEN 'after' WHEN head > 0 THEN 'before' END",
}
_CLAUSES = """
    SELECT
        run, '' AS node, 'own' AS place, 'clause' AS kind, CAST(number AS VARCHAR) AS item,
        list(occurrence) AS rows
    FROM (SELECT run, occurrence, unnest(holds) AS number FROM study_scope)
    GROUP BY run, number
"""
_METADATA = """
    SELECT
        run, '' AS node, 'meta' AS place, 'meta' AS kind, key || '=' || value AS item,
        list(occurrence) AS rows
    FROM (
        SELECT
            run, occurrence,
            unnest(map_keys(metadata)) AS key, unnest(map_values(metadata)) AS value
        FROM study_scope JOIN sentences USING (sentence)
    )
    GROUP BY run, key, value
"""


def features_query(
    nodes: Sequence[str], kinds: Mapping[str, Collection[str]], has_metadata: bool
) -> str:
    """Rows of (run, node, place, kind, item, rows) for the occurrences in `study_scope`.

    `kinds` says what to read at each place. Words that look alike are grouped before their
    attributes are spelled out, so an attribute comes with a list of occurrences, several times.
    """
    # New names in a `with` block avoid the scope's nodes, except those that end in $.
    taken = [f"m.nodes[{i}]" for i, name in enumerate(nodes, 1) if not name.endswith("$")]
    parts = [
        _place(place, sorted(kinds[place]), taken if place != "own" else [])
        for place in _TIES
        if kinds.get(place) and nodes
    ]
    parts += [_CLAUSES, _METADATA] if has_metadata else [_CLAUSES]
    return f"""
        WITH members AS MATERIALIZED (
            SELECT m.*, n.governor FROM (
                SELECT run, occurrence, sentence, nodes, unnest(nodes) AS node,
                    unnest({literal(nodes)}) AS name
                FROM study_scope
            ) AS m JOIN nodes AS n ON n.node = m.node
        )
        {" UNION ALL ".join(parts)}
    """


def _place(place: str, kinds: list[str], taken: list[str]) -> str:
    names = [kind.split()[0] for kind in kinds]
    values = [_VALUES.get(kind) or sql.to_sql(stored_feature(kind)) for kind in kinds]
    columns = ", ".join(f'{value} AS "{name}"' for name, value in zip(names, values, strict=True))
    quoted = ", ".join(f'"{name}"' for name in names)
    apart = "".join(f" AND w.node <> {node}" for node in taken)
    return f"""
        SELECT run, name AS node, '{place}' AS place, kind, unnest(
            CASE WHEN kind IN ('feats', 'misc') THEN string_split(value, '|') ELSE [value] END
        ) AS item, rows
        FROM (
            SELECT run, name, {quoted}, list(occurrence) AS rows
            FROM members AS m
            JOIN (SELECT node, governor, sentence, id, {columns} FROM nodes) AS w
                ON {_TIES[place]}{apart}
            GROUP BY run, name, {quoted}
        ) UNPIVOT (value FOR kind IN ({quoted}))
    """
