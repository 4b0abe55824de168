"""The `stats` command: the four counts of a rule, and what follows from them."""

from collections.abc import Mapping
from typing import Annotated

from corpusdb.commands import Explain, Option, Spark, Unit, Where, command
from corpusdb.engine.source import reading_from
from corpusdb.engine.store import Store
from corpusdb.learn.statistics import rule_statistics
from corpusdb.query.diagnosis import diagnose
from corpusdb.query.matches import Matches
from corpusdb.query.question import parse_conclusion
from corpusdb.query.selection import explained
from corpusdb.query.shares import unit_notes
from corpusdb.query.tally import Counts
from corpusdb.query.tallying import Tallying
from corpusdb.request.parser import parse_condition, parse_request
from corpusdb.request.syntax import Whether
from corpusdb.result import Kind, Result

_SHARE = ["share", "share_low", "share_high"]
_KINDS = dict.fromkeys([*_SHARE, "precision", "precision_low", "precision_high"], Kind.SHARE)
_KINDS |= {"coverage": Kind.SHARE, "p_value": Kind.P_VALUE}
_SIDES = {"Q": "holds", "not Q": "fails"}
_OF_RULE = ["conclusion", "precision", "coverage", "g_statistic", "p_value"]


@command
def stats(
    store: Store,
    *,
    scope: Annotated[str, Option("REQUEST", "The cases to count, in Grew.")],
    conclusion: Annotated[
        str, Option("CLAUSES", "What is asked of each, or a key such as Y.Case.")
    ],
    predictor: Annotated[
        str | None, Option("CLAUSES", "A context, over the scope's nodes.")
    ] = None,
    unit: Unit = None,
    where: Where,
    spark: Spark,
    explain: Explain = False,
) -> Result:
    """Count how often a conclusion holds in a scope, and how often in one context.

    Examples:
      corpusdb stats --scope 'pattern { X -[1=subj]-> Y }' --conclusion 'X << Y' --predictor 'G -[mod@relcl]-> X'
    """  # noqa: E501
    request, q = parse_request(scope), parse_conclusion(conclusion)
    p = parse_condition(predictor) if predictor else ()
    with reading_from(store, spark) as source:
        matches = Matches.of(source, request, where, q).by_unit(unit)
        if explain:
            return explained(source, Tallying(matches.question, [p]).query(matches.compile))
        tallies = matches.tally([p])
        diagnose(matches, [Whether(p)], {i for i, (whole, _) in tallies.items() if whole.n})
        repeats = matches.parallel_edges(sum(whole.n for whole, _ in tallies.values()))
    question, records = matches.question, []
    values = {v for whole, _ in tallies.values() for v in whole.answers if question.is_categorical}
    for corpus in question.selection.corpora:
        whole, under = tallies[corpus.id]
        for value in sorted(values) if whole.n and values else [None]:
            counts = whole.counts(under, value)
            share = whole.share(value)
            spread = whole.rule_spread(under, value, share.spread)
            records.append(
                {"corpus": corpus.name, **({"value": value} if question.is_categorical else {})}
                | counts._asdict()
                | {name: getattr(share, name) for name in _SHARE}
                | {**rule_statistics(*counts, spread=spread)}
                | {name: getattr(share, name) for name in ("unit", "units_s", "units_sq")}
            )

    def behind(row: Mapping[str, object], exceptions: bool) -> Matches:
        row = row or (records[0] if len(records) == 1 else {})
        denies = bool(p) and (row.get("direction") == "not Q" or row.get("conclusion") == "fails")
        found = Matches(store, question).in_corpus(row.get("corpus")).where(p)
        return found.answering(denies == exceptions, row.get("value"))

    shown = [*Counts._fields, "share", *_OF_RULE] if p else ["n_s", "n_sq", *_SHARE]
    shown = ["corpus", *["value"] * question.is_categorical, *shown]
    shown += ["units_sp" if p else "units_sq"] * any(record["unit"] for record in records)
    untold = {"p_value": "cannot be told"}
    lines = [r | untold if r["phi"] is not None and r["p_value"] is None else r for r in records]
    lines = [r | {"conclusion": _SIDES.get(str(r["direction"]))} for r in lines]
    summary = Result.of(lines, shown, kinds=_KINDS, missing="no data")
    scopes = {corpus.name: tallies[corpus.id][0].share() for corpus in question.selection.corpora}
    counted = "n_s counts the scope, and n_sq its cases where the conclusion holds"
    notes = unit_notes(scopes, "Tests and intervals" if p else "Intervals") + repeats
    notes.append(counted + "; n_sp and n_spq, those with the predictor" * bool(p) + ".")
    columns = [name for name in records[0] if name not in ("p_adjusted", "significant")]
    return Result.of(records, columns, notes=notes, summary=summary, behind=behind)
