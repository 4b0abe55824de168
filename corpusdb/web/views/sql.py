"""SQL, with the schema beside it."""

from typing import Any

from flask import Blueprint, redirect, request
from werkzeug import Response

from corpusdb.web.calls import Call
from corpusdb.web.pages import address, page_of
from corpusdb.web.tables import table_of
from corpusdb.web.workbench import bench

pages = Blueprint("sql", __name__)

_FIRST = ["tokens", "edges", "sentences", "corpora", "rules", "runs"]
_SCHEMA = """
SELECT table_name, any_value(t.comment), list([column_name, data_type] ORDER BY column_index)
FROM duckdb_columns() AS c LEFT JOIN (
    SELECT table_oid, comment FROM duckdb_tables()
    UNION ALL SELECT view_oid, comment FROM duckdb_views()
) AS t USING (table_oid)
WHERE database_name = current_database() AND NOT internal GROUP BY table_name ORDER BY table_name
"""


@pages.route("/sql", methods=["GET", "POST"])
def sql() -> Response:
    call = Call.from_form("sql")
    if request.method == "POST" and call.only_reads:
        return redirect(address("/sql", call.given), 303)
    with page_of("sql.html", query=call.given.get("query", ""), schema=[]) as page:
        page.show(schema=_schema())
        if call.is_complete and (call.only_reads or request.method == "POST"):
            with call.running() as result:
                table = table_of(result, is_paged=call.only_reads)
            page.show(table=table, written=result.written, notes=result.notes)
            page.show(
                calls=[call],
                call=call,
                schema=page.values["schema"] if call.only_reads else _schema(),
            )
        elif call.is_complete:
            page.show(notes=["This is not a single query, so it waits for you to run it."])
    return page.respond()


def _schema() -> list[tuple[Any, ...]]:
    return sorted(
        bench().reader.rows(_SCHEMA), key=lambda table: [*_FIRST, table[0]].index(table[0])
    )
