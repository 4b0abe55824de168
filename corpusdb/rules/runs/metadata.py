"""The stored results that rest on a key of the metadata."""

from collections.abc import Collection, Iterable

from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError
from corpusdb.query.question import parse_any_key
from corpusdb.request import syntax
from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.rules.runs.records import Run, read_runs
from corpusdb.rules.runs.storage import drop_runs


def keys_read(clauses: Iterable[syntax.Clause]) -> set[str]:
    tests = (test for clause in syntax.underived(clauses) for test in syntax.tests_in(clause))
    terms = (term for test in tests for term in (test.term, test.operand))
    found = (term for term in terms if isinstance(term, syntax.Feature))
    return {name for term in found if term.owner == syntax.META for name in term.names}


def release_keys(store: Store, corpus: str, names: Collection[str], drop_results: bool) -> None:
    """These keys have new values in a corpus. Delete what was counted with the old, or refuse."""
    recounted = f"SELECT run FROM rule_counts WHERE corpus = {literal(corpus)}"
    runs = read_runs(store, f"list_contains(corpora, {literal(corpus)}) OR run IN ({recounted})")
    read = {run.run: _read_by(store, run).intersection(names) for run in runs if names}
    runs = [run for run in runs if read.get(run.run)]
    if runs and not drop_results:
        results = (
            f"the {'rules' if corpus in r.corpora else 'recounts'} of {r.study}" for r in runs
        )
        raise CorpusdbError(
            f"Results rest on {', '.join(sorted(set().union(*read.values())))} in {corpus}, which "
            f"would change: {', '.join(dict.fromkeys(results))}. Add --drop-results to delete them."
        )
    if runs:
        stale = among("run", [run.run for run in runs])
        store.execute(f"DELETE FROM rule_counts WHERE {stale} AND corpus = {literal(corpus)}")
        drop_runs(store, f"{stale} AND list_contains(corpora, {literal(corpus)})")


def keys_in(scope: str, conclusion: str, predictors: Iterable[str], unit: str | None) -> set[str]:
    clauses = [*parse_request(scope).clauses, *syntax.read_by(parse_any_key(conclusion))]
    for text in filter(lambda text: syntax.META in text or "global" in text, predictors):
        clauses += syntax.clauses_in(parse_condition(text))
    if unit and syntax.META in unit:
        clauses += syntax.read_by(parse_any_key(unit))
    elif unit:
        return {*keys_read(clauses), unit}
    return keys_read(clauses)


def _read_by(store: Store, run: Run) -> set[str]:
    predictors = [*(rule.predictor for rule in run.rules), *run.settings.predictor]
    # Its view of features reads every attribute that was searched, in a rule or not.
    searched = store.column(f"""
        SELECT DISTINCT regexp_extract(key, '^ meta meta ([^=]*)=', 1)
        FROM (SELECT unnest(keys) AS key FROM attributes WHERE run = {run.run} AND left_out IS NULL)
    """)
    # Where there are no documents, recordings are the usual units.
    searched += ["sound_url"] * (run.settings.unit is None and run.unit != "documents")
    return {*keys_in(run.scope, run.conclusion, predictors, run.settings.unit), *searched}
