"""SQL, with the schema beside it."""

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
        try:
            if call.is_complete and (call.only_reads or request.method == "POST"):
                with call.running() as result:
                    table = table_of(result, is_paged=call.only_reads)
                page.show(table=table, written=result.written, calls=[call], call=call)
            elif call.is_complete:
                page.show(notes=["This is not a single query, so it waits for you to run it."])
        finally:
            schema = bench().reader.rows(_SCHEMA)
            page.show(schema=sorted(schema, key=lambda t: [*_FIRST, t[0]].index(t[0])))
    return page.respond()
