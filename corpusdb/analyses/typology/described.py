"""What every figure of a comparison says of its corpus and its language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from corpusdb.formats.languages import FACTS, facts_of


@dataclass(frozen=True, kw_only=True)
class Described:
    corpus: str
    language: str | None
    scheme: str
    facts: Mapping[str, object] = field(default_factory=dict)
    """Further columns. One of a joined table takes the place of what is known without it."""
    originals: Callable[[], Mapping[str, str]] = field(default=dict, repr=False, compare=False)
    """Gives the corpora that mostly repeat a larger one, with that one. Only a pool asks."""

    @property
    def voice(self) -> str:
        """The name of the language. A corpus whose language is unknown speaks for itself."""
        return facts_of(self.language)["language_name"] or self.language or self.corpus

    def __getitem__(self, column: str) -> Any:
        if column in self.facts:
            return self.facts[column]
        return facts_of(self.language)[column] if column in FACTS else getattr(self, column)
