"""Each study's own views: its occurrences, and its features in long form."""

import re
from operator import itemgetter

from corpusdb.engine.naming import free_name
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, identifier, literal, without_ctes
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
        "features": " UNION ALL ".join(_features(*item) for item in sorted(by_query.items())),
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


def _features(query: str, runs: list[int]) -> str:
    occurrences = f"FROM (FROM scope_matches WHERE {among('run', sorted(runs))})"
    query = without_ctes(query).replace("FROM study_scope", occurrences)
    return f"""(
        SELECT DISTINCT a.corpus AS corpus, unnest(f.rows) AS occurrence, a.attribute AS attribute,
            a.run AS run
        FROM ({query}) AS f
        JOIN (SELECT *, unnest(keys) AS key FROM attributes WHERE left_out IS NULL) AS a
            ON a.run = f.run AND a.key = f.node || ' ' || f.place || ' ' || f.kind || ' ' || f.item
    )"""
