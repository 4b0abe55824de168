"""The declaration of `compare`, until that function carries its own."""

from typing import Annotated

from corpusdb.analyses import compare as analysis
from corpusdb.commands import Files, Names, Option, Where, command
from corpusdb.engine.store import Store
from corpusdb.result import Result


@command(writes=True)
def compare(
    store: Store,
    study: Files = None,
    *,
    scope: str | None = None,
    conclusion: str | None = None,
    name: str | None = None,
    where: Where,
    rules: bool = False,
    source: Names = None,
    join: Files = (),
    by: str | None = None,
    wide: bool = False,
    distances: bool = False,
    cluster: bool = False,
    clusters: Annotated[int | None, Option("K", least=1)] = None,
    min_count: int = 10,
    all: bool = False,
) -> Result:
    """Measure studies on every corpus, each in its own scheme, or recount their rules.

    Examples:
      corpusdb compare subject-order object-order --wide
    """
    given = locals() | vars(where) | {"clusters": clusters or cluster}
    return analysis.compare(
        store, **{k: v for k, v in given.items() if k not in ("where", "cluster", "store")}
    )
