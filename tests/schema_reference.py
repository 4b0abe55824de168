"""Writes docs/schema.md from a new database and the comments in sql/schema/."""

import re
from pathlib import Path

import corpusdb
from corpusdb.engine.schema import VERSION, whole_script

PAGE = Path(__file__).parents[1] / "docs" / "schema.md"
INTRODUCTION = f"""\
# Schema

Format version {VERSION}. Generated from `sql/schema/` by `python tests/schema_reference.py`.
The [cookbook](cookbook.md) has queries. The macro `feature(text, 'Number')` reads one value of a
FEATS or MISC string, `bundle_map(text)` makes it a MAP, and `full_match(value, regex)` tests a
whole value.
"""


def render():
    statements = re.split(r"^CREATE (?=TABLE|VIEW|MACRO)", whole_script(), flags=re.MULTILINE)
    sections = [INTRODUCTION]
    with corpusdb.connect(":memory:") as db:
        comments = dict(
            db.store.rows(
                "select table_name, comment from duckdb_tables() union all "
                "select view_name, comment from duckdb_views() where not internal"
            )
        )
        for statement in statements:
            if not (found := re.match(r"(TABLE|VIEW) (\w+)", statement)):
                continue
            kind, name = found.groups()
            notes = dict(re.findall(r'^ +"?(\w+)"? [A-Z].*?-- (.*)$', statement, re.MULTILINE))
            columns = [
                f"| `{column}` | {type_} | {notes.get(column, '').replace('|', '&#124;')} |\n"
                for column, type_, *_ in db.store.rows(f"describe {name}")
            ]
            sections.append(
                f"## {name}\n\n{kind.title()}. {comments[name].strip()}\n\n"
                f"| Column | Type | Note |\n|---|---|---|\n{''.join(columns)}"
            )
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
