"""The templates. Every value is escaped unless a template says that it is markup."""

import re
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any

from corpusdb.result import percentage
from corpusdb.rules.wording.english import capitalised
from corpusdb.version import VERSION

if TYPE_CHECKING:
    from jinja2 import Environment
    from markupsafe import Markup

# XML has no way to write these.
_CONTROLS = {code: "\ufffd" for code in (*range(32), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n\r"}


def render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(values).translate(_CONTROLS)


def percent(share: float | None, places: int = 1) -> str:
    """
    >>> [percent(share) for share in (1, 0.9998, 0.5, 0, None)]
    ['100%', '99.98%', '50.0%', '0%', 'no data']
    """
    return "no data" if share is None else percentage(share, 0 if share in (0, 1) else places)


def cited(text: str) -> "Markup":
    """Words in quotation marks become italics, each with its own direction."""
    from markupsafe import Markup, escape

    return Markup(re.sub("“(.+?)”", r"<bdi>\1</bdi>", str(escape(text))))


@cache
def environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from corpusdb.analyses.typology.verdicts import VERDICTS

    found = Environment(
        loader=PackageLoader("corpusdb.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    found.filters |= {
        "percent": percent,
        "number": "{:,}".format,
        "cited": cited,
        "capitalised": capitalised,
    }
    found.globals |= {"version": VERSION, "today": date.today, "verdicts": VERDICTS}
    return found
