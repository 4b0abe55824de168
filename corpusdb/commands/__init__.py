"""Commands, each declared once by its own function. Every face reads these declarations.

    @command
    def count(
        store: Store,
        request: Annotated[str, "A Grew request."],
        *,
        by: Annotated[Names, Option("KEY", "A clustering key.")] = (),
        where: Where,
    ) -> Result:
        '''Count the matches of a Grew request.

        Examples:
          corpusdb count 'pattern { X [upos=NOUN] }' --by X.Number
        '''

Parameters before the `*` are the command line's arguments, and the rest its options. One whose
type is a dataclass stands for that class's fields. A default of None means "all" or "the usual",
so an empty value is refused there; give `()` as the default where an empty list is harmless.
"""

from corpusdb.commands.declaration import Command, command
from corpusdb.commands.options import (
    Against,
    Corpora,
    DropResults,
    Explain,
    Languages,
    Spark,
    Unit,
    Where,
)
from corpusdb.commands.parameter import File, Files, Names, Option, Pairs, Parameter

__all__ = [
    "Against",
    "Command",
    "Corpora",
    "DropResults",
    "Explain",
    "File",
    "Files",
    "Languages",
    "Names",
    "Option",
    "Pairs",
    "Parameter",
    "Spark",
    "Unit",
    "Where",
    "command",
]
