"""The templates. Every value is escaped unless a template says that it is markup."""

from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

# XML has no way to write these.
_CONTROLS = {code: "\ufffd" for code in (*range(32), 0xFFFE, 0xFFFF) if chr(code) not in "\t\n\r"}


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values).translate(_CONTROLS)


def percent(share: float | None) -> str:
    """Only all and none are shown as 100% and 0%.

    >>> [percent(share) for share in (1, 0.9998, 0.5, 0.0001, 0, None)]
    ['100%', '>99.9%', '50.0%', '<0.1%', '0%', 'no data']
    """
    if share is None or share in (0, 1):
        return "no data" if share is None else f"{share:.0%}"
    return "<0.1%" if share < 0.0005 else ">99.9%" if share >= 0.9995 else f"{share:.1%}"


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("corpusdb.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "number": "{:,}".format}
    return environment
