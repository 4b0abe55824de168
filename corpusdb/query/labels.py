"""Relations that the user leaves out, such as punctuation."""

from collections.abc import Sequence
from typing import Annotated

from corpusdb.commands import Names, Option
from corpusdb.engine.corpora import as_list
from corpusdb.request.syntax import Feature, Test, Values

Ignore = Annotated[Names, Option("LABEL", "Relations to leave out, or none. Default: punct.")]


def listed(names: Names) -> list[str]:
    """Given one by one, or joined as STARK and Grew join them.

    >>> listed(["punct|conj", "cc, dep"])
    ['punct', 'conj', 'cc', 'dep']
    """
    parts = (p.strip() for name in as_list(names) for p in name.replace("|", ",").split(","))
    return list(dict.fromkeys(filter(None, parts)))


def edge_tests(ignore: Names) -> tuple[Test, ...]:
    """What an edge must pass to be kept. A label with no subtype stands for its subtypes too."""
    labels = ["punct"] if ignore is None else [n for n in listed(ignore) if n != "none"]
    whole = [label for label in labels if {*label} & {*":@$/"}]
    main = [label for label in labels if label not in whole]
    return (*_is_not("1", main), *_is_not("label", whole))


def _is_not(part: str, labels: Sequence[str]) -> list[Test]:
    return [Test(Feature("", (part,)), "<>", Values(tuple(labels)))] if labels else []
