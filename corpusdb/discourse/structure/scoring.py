"""What a model and its baselines find in a corpus, beside what the corpus has there."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from corpusdb.discourse.structure.annotation import Annotation
from corpusdb.discourse.structure.links import Link, Units
from corpusdb.discourse.structure.templates import Flags

MODEL = "Model"
Item = tuple[int, ...]
"""Something found, as places in the text. The first tells its document."""


class Finding(NamedTuple):
    strategy: str
    units: str | None
    gold: set[Item]
    predicted: set[Item]

    def counts(self, annotation: Annotation, documents: Flags) -> tuple[int, int, int]:
        """How many are in these documents: gold, predicted, and both."""
        chosen = documents[annotation.text.words.document]
        gold, found = ({x for x in items if chosen[x[0]]} for items in (self.gold, self.predicted))
        return len(gold), len(found), len(gold & found)


def of_segments(annotation: Annotation, starts: Flags) -> list[Finding]:
    """As in DISRPT, a segment is right if it starts at the right word."""

    def items(marks: Flags) -> set[Item]:
        return {(at,) for at in np.flatnonzero(marks).tolist()}

    gold, found, sentences = map(items, (annotation.starts, starts, annotation.text.opens_sentence))
    return [Finding("Sentences", None, gold, sentences), Finding(MODEL, None, gold, found)]


def link_items(units: Units, links: Iterable[Link]) -> list[Item]:
    """A link is right if it has the right direction, and both its units have the right words."""
    own = list(zip(units.first.tolist(), units.last.tolist(), units.size.tolist(), strict=True))
    return [(*own[dependent], *own[governor]) for dependent, governor in links]


def of_links(annotation: Annotation, units: Units, links: list[Link], kind: str) -> list[Finding]:
    gold = set(link_items(annotation.units, annotation.links))
    return [
        Finding("Previous", kind, gold, set(link_items(units, units.to_previous()))),
        Finding(MODEL, kind, gold, set(link_items(units, links))),
    ]
