"""A form, a table, downloads and JSON for every declared command."""

import json

from flask import Blueprint, jsonify, request
from werkzeug import Response

from corpusdb.commands import index
from corpusdb.commands.parameter import REQUIRED
from corpusdb.errors import CorpusdbError, collected
from corpusdb.formats.delimited import lines_of
from corpusdb.render.figures import Plot
from corpusdb.render.trees import Tree
from corpusdb.result import Kind
from corpusdb.web.calls import Call, command_named, is_offered, offered_options
from corpusdb.web.pages import page_of
from corpusdb.web.tables import download, public_part, table_of

pages = Blueprint("commands", __name__)


@pages.get("/commands")
def commands() -> Response:
    with page_of("commands.html", entries=_offered()) as page:
        pass
    return page.respond()


@pages.route("/commands/<path:name>", methods=["GET", "POST"])
def command(name: str) -> Response:
    call = Call.from_form(name)
    options = offered_options(call.command)
    with page_of("command.html", call=call, options=options, required=REQUIRED) as page:
        call.refuse_unknown()
        is_bare = not call.given and "_run" not in request.args and "_format" not in request.args
        if request.method == "POST" and call.only_reads and not call.command.writes:
            return Response(status=303, headers={"Location": call.at(_run=not call.given)})
        if request.method == "POST" or (call.only_reads and not is_bare):
            with call.running() as result:
                if "_format" in request.args:
                    study = call.given.get("study")
                    return download(
                        result, study if isinstance(study, str) else name.replace("/", "-")
                    )
                if isinstance(result.value, Plot | Tree):
                    drawn = result.value
                    page.show(svg=drawn.inline("plot") if isinstance(drawn, Plot) else drawn.svg())
                else:
                    page.show(table=table_of(result, call, is_paged=request.method != "POST"))
            is_text = Kind.DOCUMENT in map(result.kinds.get, result.columns)
            formats = (
                {"Text": "txt"} if is_text else {"Excel": "xlsx", "TSV": "tsv", "JSON": "json"}
            )
            if call.only_reads and "table" in page.values:
                page.show(downloads={label: call.at(_format=f) for label, f in formats.items()})
            page.show(notes=result.notes, calls=[call])
    return page.respond()


@pages.get("/api")
def api_index() -> Response:
    return jsonify(
        {
            entry.name: {
                "summary": entry.summary,
                "options": {p.name: p.option.help for p in offered_options(entry.load())},
            }
            for entry in _offered()
        }
    )


@pages.route("/api/<path:name>", methods=["GET", "POST"])
def api(name: str) -> Response:
    """Options come as in an address or a form, or as a JSON object."""
    call = Call.from_form(name)
    call.refuse_unknown()
    if request.is_json:
        if not isinstance(given := request.get_json(), dict):
            raise CorpusdbError("The options must be a JSON object.")
        call = Call(command_named(name), given)
    with collected() as warnings, call.running() as result:
        shown = public_part(result)
        rows = "".join(lines_of(shown, "json"))
    rest = {"columns": list(shown.columns), "notes": result.notes, "warnings": warnings}
    rest |= {"command": call.line, "python": call.python}  # type: ignore[dict-item]
    text = json.dumps(rest, ensure_ascii=False).removesuffix("}")
    return Response(f'{text}, "rows": {rows}}}', mimetype="application/json")


def _offered() -> list[index.Entry]:
    return [e for e in index.entries().values() if not e.python_only and is_offered(e.load())]
