"""Each study's own views: its occurrences, and its features in long form."""

import re
from itertools import accumulate
from operator import itemgetter

from corpusdb.engine.naming import free_name
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, identifier, literal
from corpusdb.engine.views import create_view, drop_views, is_free


def refresh_views(store: Store, study: str) -> list[str]:
    """Make the views fit the study's stored runs, and give their names."""
    owner = f"the study {study}"
    drop_views(store, owner)
    runs = store.rows(f"SELECT run, nodes, features_sql FROM runs WHERE study = {literal(study)}")
    if not runs:
        return []
    nodes = list(dict.fromkeys(name for _, names, _ in runs for name in names))
    by_query: dict[str, list[int]] = {}
    for run, _, query in runs:
        if query:
            by_query.setdefault(query, []).append(run)
    queries = {
        "occurrences": _occurrences(study, nodes),
        "features": _features(by_query) if by_query else "",
    }
    names = []
    for kind, query in filter(itemgetter(1), queries.items()):
        wanted = f"{re.sub(r'[^0-9A-Za-z]+', '_', study).strip('_') or 'study'}_{kind}"
        name = free_name(wanted, lambda name: is_free(store, name, owner), "_", 2)
        create_view(store, name, query, owner)
        names.append(name)
    return names


def _occurrences(study: str, nodes: list[str]) -> str:
    columns = "".join(f", nodes[{literal(name)}] AS {identifier(name)}" for name in nodes)
    return (
        f"SELECT corpus, value, occurrence, sent_id, q, words, sentence, run{columns} "
        f"FROM occurrences WHERE study = {literal(study)}"
    )


def _features(runs_by_query: dict[str, list[int]]) -> str:
    """Every WITH is at the very top, since DuckDB 1.4.1 loses any other in a view."""
    ctes, parts = [], []
    for number, (query, runs) in enumerate(sorted(runs_by_query.items())):
        query = re.sub(r"\b(FROM|WITH) (study_scope|members)\b", rf"\g<0>{number}", query).strip()
        ctes.append(f"study_scope{number} AS (FROM scope_matches WHERE {among('run', runs)})")
        if query.startswith("WITH "):
            depths = accumulate((character == "(") - (character == ")") for character in query)
            end = list(depths).index(0, query.index("(")) + 1
            ctes.append(query[len("WITH ") : end])
            query = query[end:]
        parts.append(f"({query})")
    return f"""
        WITH {", ".join(ctes)}
        SELECT DISTINCT a.corpus AS corpus, unnest(f.rows) AS occurrence, a.attribute AS attribute,
            a.run AS run
        FROM ({" UNION ALL ".join(parts)}) AS f
        JOIN (SELECT *, unnest(keys) AS key FROM attributes WHERE left_out IS NULL) AS a
            ON a.run = f.run AND a.key = f.node || ' ' || f.place || ' ' || f.kind || ' ' || f.item
    """
