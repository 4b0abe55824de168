"""What each corpus offers as units: its documents, files, recordings, texts or else blocks."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.query.selection import Selection

MOST_UNITS = 10_000
CHOSEN = "chosen"
"""The source that is the user's own key."""
LABELS = {
    "document": "document",
    "file": "file",
    "sound_url": "metadata['sound_url']",
    # Less a sentence's own number, after the name of its text, as in Rhap_D0009-81bis.
    "prefix": "nullif(regexp_replace(sent_id, '[-_:.#]+[A-Za-z]*[0-9]+[A-Za-z]*$', ''), sent_id)",
}
"""For each other source, the best first: what the sentences of a unit have in common."""
_NAMES = {
    "document": "documents",
    "file": "files",
    "sound_url": "recordings",
    "prefix": "texts (by sent_id)",
}
# Anything but a document may be an arbitrary cut, such as train, dev and test, or a clip of one
# sentence. It passes for a text or a recording if there are several, of a plausible length.
_FEWEST_TEXTS, _LONGEST_TEXT = 8, 400
_RECORDED = "SELECT DISTINCT corpus FROM inventory WHERE kind = 'meta' AND name = 'sound_url'"


class Cut(NamedTuple):
    """How one corpus falls into units. A sentence with no value for `source` goes by its block."""

    name: str
    """In the plural."""
    source: str | None
    first: int
    block: int
    crowd: int = 1
    """The units that start within so many sentences are taken together."""
    has_blocks: bool = True
    by_runs: bool = False


def survey(store: Store, selection: Selection, chosen: str | None) -> dict[int, Cut]:
    """By corpus id. `chosen` is a query for each sentence's `label`, if the user names a key."""
    asked, cuts = selection.unit, dict[int, Cut]()
    waiting = {corpus.id: corpus.name for corpus in selection.corpora}

    def attempts() -> Iterator[tuple[str | None, str, list[int]]]:
        """Each source is looked for only in the corpora that those before it did not suit."""
        if asked in ("block", "sentence"):
            yield None, "SELECT corpus_id, sentence, 0 AS label FROM sentences", [*waiting]
            return
        if chosen:
            yield CHOSEN, chosen, [*waiting]
        for source, label in LABELS.items():
            ids = [*waiting]
            if ids and source == "sound_url":
                # Reading the metadata of every sentence takes longer than all the rest.
                recorded = store.column(_RECORDED)
                ids = [number for number in ids if waiting[number] in recorded]
            yield source, f"SELECT corpus_id, sentence, {label} AS label FROM sentences", ids

    for source, labelled, ids in filter(lambda attempt: attempt[2], attempts()):
        for number, first, size, covered, n in store.rows(
            "SELECT corpus_id, min(sentence), count(*), count(label), count(DISTINCT label) "
            f"FROM ({labelled}) AS labelled WHERE {among('corpus_id', ids)} GROUP BY corpus_id"
        ):
            block = 1 if asked == "sentence" else max(1, math.isqrt(size) // 2)
            name = f"blocks of {block} sentences" if block > 1 else "sentences"
            cuts[number] = Cut(name, None, first, block)
            if source and _suits(source, size, covered, n):
                name = _NAMES.get(source) or _NAMES.get(str(asked), f"groups by {asked}")
                crowd = math.ceil(size / MOST_UNITS) if n > MOST_UNITS else 1
                name = f"batches of {name}" if crowd > 1 else name
                cuts[number] = Cut(name, source, first, block, crowd, has_blocks=covered < size)
                del waiting[number]
    return cuts


def _suits(source: str, sentences: int, covered: int, units: int) -> bool:
    if source == CHOSEN:
        return covered > 0
    if source == "document":
        return units > 1
    is_plausible = units >= _FEWEST_TEXTS and covered >= 2 * units
    if source == "prefix":
        is_plausible &= covered <= _LONGEST_TEXT * units
    return is_plausible and covered >= 0.9 * sentences
