"""The `rules` and `examples` commands."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Annotated, Any

from corpusdb.analyses.find import show_matches
from corpusdb.commands import Corpora, Option, command
from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError
from corpusdb.request.parser import RelationScope, parse_scope
from corpusdb.result import Kind, Result
from corpusdb.rules.relations import relation_examples
from corpusdb.rules.runs import records
from corpusdb.rules.runs.records import Run, require_study
from corpusdb.rules.runs.table import rule_rows

Record = dict[str, Any]
StudyName = Annotated[str, "A stored study."]
Value = Annotated[str | None, "For a conclusion with several values, this one."]


@command
def rules(
    store: Store,
    study: Annotated[str | None, "A stored study. Default: all."] = None,
    *,
    corpus: Corpora = None,
    value: Value = None,
    all: Annotated[bool, "Show every rule, not only the outline."] = False,
    outline: Annotated[bool, "Give only the outline in the other formats too."] = False,
) -> Result:
    """Show stored rules.

    Examples:
      corpusdb rules subject-inversion --all
    """
    with store.reading():
        return show_runs(store, records.find_runs(store, study, corpus, value), all, outline)


def show_runs(store: Store, runs: Sequence[Run], all: bool, outline: bool = False) -> Result:
    rows = rule_rows(sorted(runs, key=lambda run: (run.study, run.corpus)), all, outline)
    if len({run.study for run in runs}) == 1:
        rows.notes += _left_out(store, among("run", [run.run for run in runs]))
    return rows


def find_runs(
    store: Store, study: str | None, corpus: Names = None, value: str | None = None
) -> list[Record]:
    """The rows of `runs` for a study, or for all."""
    if study is not None:
        require_study(store, study)
    wanted = {"study": study, "value": value}
    where = " AND ".join(f"{k} = {literal(v)}" for k, v in wanted.items() if v is not None)
    runs = store.records(f"FROM runs WHERE {where or 'true'} ORDER BY study, corpus, run")
    globs = as_list(corpus) or ["*"]
    chosen = [
        r for r in runs if any(r["corpus"] == g or fnmatchcase(r["corpus"], g) for g in globs)
    ]
    if not chosen and (corpus or value is not None):
        stored = f" There are some for {_listed(runs, 'corpus')}." if runs else ""
        raise CorpusdbError(f"No rules are stored for that corpus or value.{stored}")
    return chosen


def one_run(store: Store, study: str, corpus: Names = None, value: str | None = None) -> Record:
    runs = find_runs(store, study, corpus, value)
    for column in ("corpus", "value"):
        if len({run[column] for run in runs}) > 1:
            raise CorpusdbError(
                f"{study} has rules for {_listed(runs, column)}. Choose with --{column}."
            )
    return runs[0]


def in_outline_order(
    records: list[Record], parent: int | None = None, depth: int = 0
) -> Iterator[tuple[Record, int]]:
    """The outline of one run, each rule with its depth and followed by those under it."""
    for record in records:
        if record["in_outline"] and record["parent_rank"] == parent:
            yield record, depth
            yield from in_outline_order(records, record["rank"], depth + 1)


def outline_of(records: list[Record]) -> list[tuple[Record, int]]:
    """Where nothing is significant the first rules stand in, or there would seem to be none."""
    return list(in_outline_order(records)) or [(record, 0) for record in records[:5]]


def hits_of(rule: Record) -> int:
    """The occurrences of P that go the rule's way."""
    return rule["n_spq"] if rule["direction"] == "Q" else rule["n_sp"] - rule["n_spq"]


def _left_out(store: Store, chosen: str) -> list[str]:
    reasons: dict[str, dict[str, None]] = {}
    for reason, attribute in store.rows(
        f"SELECT DISTINCT left_out, attribute FROM attributes "
        f"WHERE {chosen} AND left_out IS NOT NULL ORDER BY ALL"
    ):
        # One value can restate S; a feature gives Q away with all its values.
        name = attribute if "scope" in reason else attribute.partition("=")[0]
        reasons.setdefault(reason, {})[name] = None
    return [
        f"Left out, {reason}: {', '.join(list(names)[:12])}"
        + (", … (see the table `attributes`)." if len(names) > 12 else ".")
        for reason, names in reasons.items()
    ]


@command
def examples(
    store: Store,
    study: StudyName,
    rank: Annotated[int, "The rule's rank."],
    *,
    corpus: Corpora = None,
    value: Value = None,
    exceptions: Annotated[bool, "Only the exceptions."] = False,
    limit: Annotated[
        int | None, Option("N", "The N shortest of each kind. A table shows 10.", least=0)
    ] = None,
    context: Annotated[int, Option("N", "Sentences to add on each side.", least=0, most=100)] = 0,
    tree: Annotated[bool, "Draw each as a tree."] = False,
) -> Result:
    """Show a rule's occurrences and its exceptions.

    Examples:
      corpusdb examples subject-inversion 1
      corpusdb examples subject-inversion 2 --exceptions --tree
    """
    with store.reading():
        run = records.one_run(store, study, corpus, value)
        rule = vars(run.rule(rank))
        if run.spark and not store.rows(f"FROM scope_matches WHERE run = {run.run} LIMIT 1"):
            raise CorpusdbError(
                f"No examples are stored: {study} was learned on Spark, from a corpus that this "
                f"database did not hold. Load a part of {run.corpus} and give `corpusdb find` "
                "the study's scope followed by the rule's predictor."
            )
    if isinstance(parse_scope(run.scope), RelationScope):
        return relation_examples(store, rule, exceptions, limit)

    def shown(most: int | None) -> Iterator[list[Any]]:
        query = examples_query(run.run, rule, exceptions, most)
        matches = ((sentence, *nodes, kind, q) for sentence, nodes, kind, q in store.stream(query))
        yield from show_matches(store, matches, run.nodes, context=context, tree=tree)

    last_column = "tree" if tree else "sentence"
    kinds = {"tree": Kind.TREE, "sentence": Kind.SENTENCE}
    against = rule["n_sp"] - hits_of(rule)
    return Result(
        ["corpus", "sent_id", "kind", "q", last_column],
        shown(limit),
        summary=Result(
            ["kind", "sent_id", last_column],
            (
                [kind, sent_id, text]
                for _, sent_id, kind, _, text in shown(10 if limit is None else limit)
            ),
            kinds=kinds,
        ),
        kinds=kinds,
        notes=[
            f"Rule {rank} on {run.where}: {rule['pattern']} → {rule['direction']}. "
            f"{rule['n_sp']:,} occurrences, {against:,} of them exceptions."
            + " Those shown are from the sample."
            * bool(run.settings.sample)
        ],
    )


def examples_query(run: int, rule: Record, only_exceptions: bool, limit: int | None) -> str:
    """Rows of (sentence, nodes, kind, q), with the examples before the exceptions."""
    is_exception = f"m.q <> {rule['direction'] == 'Q'}"
    order = "m.occurrence" if limit is None else "s.words, m.occurrence"
    most = f"QUALIFY row_number() OVER (PARTITION BY m.q ORDER BY {order}) <= {limit}"
    return f"""
        SELECT m.sentence, m.nodes, if({is_exception}, 'exception', 'example') AS kind, m.q
        FROM rule_matches AS r
        JOIN scope_matches AS m USING (run, occurrence)
        JOIN sentences AS s USING (sentence)
        WHERE run = {run} AND r.rank = {rule["rank"]}
            AND {is_exception if only_exceptions else "true"}
        {"" if limit is None else most}
        ORDER BY kind, {order}
    """


def _listed(runs: list[Record], column: str) -> str:
    return ", ".join(list(dict.fromkeys(str(run[column]) for run in runs))[:10])
