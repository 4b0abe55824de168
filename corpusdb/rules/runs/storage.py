"""Finding and removing stored runs."""

from corpusdb.engine.ownership import delete_owned
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.rules.runs.names import require_study
from corpusdb.rules.runs.views import refresh_views


def results_on(store: Store, corpus: str) -> list[str]:
    """What would be lost with a corpus."""
    name = literal(corpus)
    return store.column(
        f"SELECT 'the rules of ' || study FROM runs WHERE list_contains(corpora, {name}) UNION "
        f"SELECT 'the recounts of ' || study FROM rule_counts WHERE corpus = {name} ORDER BY 1"
    )


def forget_corpus(store: Store, corpus: str) -> None:
    drop_runs(store, f"list_contains(corpora, {literal(corpus)})")


def drop_study(store: Store, study: str) -> None:
    require_study(store, study)
    drop_runs(store, f"study = {literal(study)}")


def drop_runs(store: Store, condition: str) -> None:
    found = store.rows(f"SELECT run, study FROM runs WHERE {condition}")
    delete_owned(store, run=[run for run, _ in found])
    for study in {study for _, study in found}:
        refresh_views(store, study)
