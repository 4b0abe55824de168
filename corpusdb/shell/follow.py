"""From a count or a rule to its sentences, and from a sentence to its tree."""

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from corpusdb.cli.session import reading
from corpusdb.errors import CorpusdbError
from corpusdb.render.output import FORMATS
from corpusdb.result import Result
from corpusdb.shell.answers import Answer
from corpusdb.shell.session import Shell

if TYPE_CHECKING:
    from corpusdb.engine.store import Store
    from corpusdb.request.syntax import Key, Request

SHOWN = 10
_row = click.argument("row", type=click.IntRange(min=1), required=False)
_exceptions = click.option("--exceptions", is_flag=True, help="Those that break the rule.")


@click.command()
@_row
@_exceptions
@click.option("--limit", type=click.IntRange(min=1), default=SHOWN, metavar="N", show_default=True)
@click.option("--format", type=click.Choice(FORMATS))
@click.pass_obj
def show(shell: Shell, row: int | None, exceptions: bool, limit: int, format: str | None) -> None:
    """Show the sentences behind the last count, or behind its row or rule ROW."""
    _follow(shell, row, exceptions=exceptions, limit=limit, tree=False, format=format)


@click.command()
@_row
@_exceptions
@click.pass_obj
def tree(shell: Shell, row: int | None, exceptions: bool) -> None:
    """Draw sentence ROW of those just shown, or the first behind row or rule ROW."""
    if exceptions or not shell.sentences:
        _follow(shell, row, exceptions=exceptions, limit=1, tree=True, format=None)
        return
    shown, number = shell.sentences, row or 1
    shown.row(number)
    rows = shown.handler(shell.store, **shown.options | {"tree": True})
    assert rows
    rows = rows.summary if shown.is_summary and rows.summary else rows
    with reading(rows):
        wanted = list(islice(rows.rows, number - 1, number))
    shell.show(Result(rows.columns, wanted), None)


def _follow(
    shell: Shell, row: int | None, *, exceptions: bool, limit: int, tree: bool, format: str | None
) -> None:
    question = shell.question
    if not question:
        raise CorpusdbError("Count a request or list some rules first.")
    if question.command not in ("count", "stats"):
        rule = question.row(row) if row else next(iter(question.rules), None)
        if not rule:
            raise CorpusdbError("No rule was shown.")
        arguments = [f"--limit={limit}", *["--exceptions"] * exceptions, *["--tree"] * tree]
        arguments += [f"--format={format}"] if format else []
        shell.invoke("examples", [*arguments, *_rule_arguments(question, rule)])
        return
    record = question.row(row) if row else {}
    request, wanted = _matches_behind(question, record, exceptions)
    where = _where(question.options) | ({"corpus": record["corpus"]} if record else {})
    options = {"request": request, "wanted": wanted, "limit": limit, "tree": tree, **where}
    shell.answer(Answer("show", _sentences, options), _sentences(shell.store, **options), format)


def _rule_arguments(question: Answer, rule: Mapping[str, Any]) -> list[str]:
    corpus = rule.get("source_corpus") or rule.get("corpus")
    corpora = [corpus] if corpus else question.options.get("corpus") or ()
    arguments = [f"--corpus={name}" for name in corpora]
    if rule.get("value") is not None:
        arguments.append(f"--value={rule['value']}")
    study = rule.get("study") or question.options.get("study")
    return [*arguments, "--", str(study), str(rule["rank"])]


def _where(options: Mapping[str, Any]) -> dict[str, Any]:
    from corpusdb.commands import Where

    return {name: value for name, value in options.items() if name in Where.__annotations__}


def _matches_behind(
    question: Answer, record: Mapping[str, Any], exceptions: bool
) -> tuple["Request", list[tuple["Key", str]]]:
    """A request, and the value that each of some keys must have."""
    from corpusdb.request.parser import parse_condition, parse_key, parse_request
    from corpusdb.request.syntax import Whether

    options = question.options
    if question.command == "count":
        if exceptions:
            raise CorpusdbError("A count has no exceptions. A rule or .stats has.")
        # The row of a cross-table holds its first key alone.
        keys = options["by"][:1] if options["cross"] else options["by"]
        wanted = [(parse_key(key), record[key]) for key in keys if record.get(key) is not None]
        return parse_request(options["request"]), wanted
    rule = record or (question.records[0] if len(question.records) == 1 else {})
    denies = bool(options["predictor"]) and rule.get("direction") == "not Q"
    tests = [(options["conclusion"], "Yes" if denies == exceptions else "No")]
    tests += [(options["predictor"], "Yes")] if options["predictor"] else []
    return parse_request(options["scope"]), [(Whether(parse_condition(c)), v) for c, v in tests]


def _sentences(
    store: "Store",
    request: "Request",
    wanted: list[tuple["Key", str]],
    limit: int,
    tree: bool,
    **where: Any,
) -> Result:
    from corpusdb.analyses.find import show_matches
    from corpusdb.query.selection import select
    from corpusdb.request import build as sql
    from corpusdb.request.keys import key_text

    with store.reading():
        match = select(store, **where).match(request)
        tests = [sql.op(key_text(match, key), "=", value) for key, value in wanted]
        match.joins.conditions += tests
        nodes = [node["node"] for node in match.nodes.values()]
        query = sql.to_sql(match.select([match.home["sentence"], *nodes]))
        found = store.rows(f"{query} ORDER BY ALL LIMIT {limit + 1:d}")
        rows = list(show_matches(store, iter(found[:limit]), list(match.nodes), tree=tree))
    notes = ["There are more: add --limit N."] * (len(found) > limit and not tree)
    return Result(["corpus", "sent_id", "tree" if tree else "sentence"], rows, notes)


COMMANDS = [show, tree]
