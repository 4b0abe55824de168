"""The `rules` and `examples` commands."""

import json
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from corpusdb.analyses.find import show_matches
from corpusdb.engine.corpora import Names, as_list
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError
from corpusdb.request.parser import RelationScope, parse_scope
from corpusdb.result import Result
from corpusdb.rules.relations import relation_examples
from corpusdb.rules.storage import require_study

Record = dict[str, Any]
_SHARES = ["precision", "coverage", "chance", "stability", "held_out_precision", "share"]
_MARKS = {"exception": "except ", "near-duplicate": "≈ "}


def rules(
    store: Store,
    study: str | None = None,
    *,
    corpus: Names = None,
    value: str | None = None,
    all: bool = False,
    outline: bool = False,
) -> Result:
    """Stored rules. A table shows the outline unless `all`; `outline` cuts every format to it."""
    with store.reading():
        runs = find_runs(store, study, corpus, value)
        rows = rules_of_runs(store, [run["run"] for run in runs], all=all)
    if outline:
        kept = list(rows.columns).index("in_outline")
        rows.rows = [row for row in rows.rows if row[kept]]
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


def rules_of_runs(store: Store, runs: Sequence[int], *, all: bool = False) -> Result:
    chosen = among("run", runs)
    described = store.records(f"FROM runs WHERE {chosen} ORDER BY study, corpus, run")
    records = store.records(f"FROM rules WHERE {chosen} ORDER BY study, corpus, run, rank")
    columns = (
        list(records[0]) if records else store.column("SELECT column_name FROM (DESCRIBE rules)")
    )
    rows = Result.of(records, [column for column in columns if column != "grex_pattern"])
    by_run: dict[int, list[Record]] = {run["run"]: [] for run in described}
    for record in records:
        by_run[record["run"]].append(record)
    rows.summary = _summary(described, by_run, all) if records else _counts(described)
    rows.notes = [_note(run, by_run[run["run"]], all) for run in described]
    if len({run["study"] for run in described}) == 1:
        rows.notes += _left_out(store, chosen)
    return rows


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


def _summary(runs: list[Record], by_run: dict[int, list[Record]], everything: bool) -> Result:
    lines = []
    for records in by_run.values():
        for record, depth in [(r, 0) for r in records] if everything else outline_of(records):
            lead = (
                "  " * (depth - 1) + "└ " + _MARKS.get(record["parent_relation"], "")
                if depth
                else ""
            )
            cases = {
                "cases": f"{hits_of(record)}/{record['n_sp']}",
                "p_adj": f"{record['p_adjusted'] or 1:.0e}",
            }
            lines.append(record | cases | {"pattern": lead + record["pattern"]})
    varying = [c for c in ("study", "corpus", "value") if len({run[c] for run in runs}) > 1]
    checks = [c for c in _SHARES[2:5] if any(line[c] is not None for line in lines)]
    columns = [
        *varying,
        "rank",
        "pattern",
        "direction",
        "cases",
        "precision",
        "coverage",
        *checks,
        "p_adj",
    ]
    return Result.of(lines, columns, percent=_SHARES)


def _counts(runs: list[Record]) -> Result:
    records = [
        run | {"share": run["n_sq"] / run["n_s"] if run["n_s"] else None, "rules": 0}
        for run in runs
    ]
    columns = ["study", "corpus", "n_s", "n_sq", "share", "rules"]
    return Result.of(records, columns, percent=_SHARES, missing="no data")


def _note(run: Record, records: list[Record], everything: bool) -> str:
    where = f"{run['study']} on {run['corpus']}"
    if not run["n_s"]:
        return f"{where}: no data."
    chance = "" if run["chance"] is None else f", {run['chance']:.1%} by chance"
    conclusion = re.sub(r"\s+", " ", run["conclusion"])
    note = (
        f"{where}: Q is `{conclusion}`, true of {run['n_sq']:,} of {run['n_s']:,} occurrences "
        f"({run['n_sq'] / run['n_s']:.1%}{chance})."
    )
    if not records:
        return f"{note} No rule."
    significant, outlined = (
        sum(bool(r[c]) for r in records) for c in ("significant", "in_outline")
    )
    shown = f" The outline has {outlined}; --all shows every rule." * (not everything)
    return f"{note} {len(records)} rules, {significant} significant.{shown}"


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


def examples(
    store: Store,
    study: str,
    rank: int,
    *,
    corpus: Names = None,
    value: str | None = None,
    exceptions: bool = False,
    limit: int | None = None,
    context: int = 0,
    tree: bool = False,
) -> Result:
    """A rule's occurrences, then its exceptions, with the scope's words marked.

    `limit` keeps that many of each, shortest first; a table shows ten of each without it.
    """
    if min(context, limit or 0) < 0:
        raise CorpusdbError("--context and --limit cannot be negative.")
    with store.reading():
        run = one_run(store, study, corpus, value)
        found = store.records(f"FROM rules WHERE run = {run['run']} AND rank = {int(rank)}")
        if not found:
            last = store.value(f"SELECT count(*) FROM rules WHERE run = {run['run']}")
            raise CorpusdbError(f"{study} has {last} rules on {run['corpus']}, and no rule {rank}.")
        parameters, stored = json.loads(run["parameters"]), f"run = {run['run']} LIMIT 1"
        if parameters.get("spark") and not store.rows(f"FROM scope_matches WHERE {stored}"):
            raise CorpusdbError(
                f"No examples are stored: {study} was learned on Spark, from a corpus that this "
                f"database did not hold. Load a part of {run['corpus']} and give `corpusdb find` "
                "the study's scope followed by the rule's predictor."
            )
    rule = found[0]
    if isinstance(parse_scope(run["scope"]), RelationScope):
        return relation_examples(store, rule, exceptions, limit)

    def shown(most: int | None) -> Iterator[list[Any]]:
        query = examples_query(run["run"], rule, exceptions, most)
        matches = ((sentence, *nodes, kind, q) for sentence, nodes, kind, q in store.stream(query))
        yield from show_matches(store, matches, run["nodes"], context=context, tree=tree)

    last_column = "tree" if tree else "sentence"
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
        ),
        notes=[
            f"Rule {rank}: {rule['pattern']} → {rule['direction']}. {rule['n_sp']:,} occurrences, "
            f"{against:,} of them exceptions."
            + " Those shown are from the sample."
            * bool(parameters.get("sample"))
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
