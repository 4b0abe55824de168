"""Several studies on several corpora, joined to tables of languages and pooled."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Generic

from corpusdb.analyses.typology.joining import Pooled, column_named, joined_to, pool
from corpusdb.analyses.typology.measures import BY_RELATION, HEAD_DIRECTION, Measurement
from corpusdb.analyses.typology.measuring import measure
from corpusdb.analyses.typology.scores import Score, entropies
from corpusdb.commands import Files
from corpusdb.engine.store import Store
from corpusdb.errors import RequestError
from corpusdb.formats.languages import FACTS
from corpusdb.progress import progress
from corpusdb.query.question import parse_any_key
from corpusdb.query.selection import Selection
from corpusdb.query.units import NONE
from corpusdb.rules.catalog import as_revised, find_studies, study_names
from corpusdb.rules.findings import MIN_COUNT
from corpusdb.rules.runs.names import stored_names
from corpusdb.rules.study import Study

OF_A_CORPUS = ("corpus", "language", "scheme")


@dataclass(frozen=True)
class Comparison(Generic[Pooled]):
    measurements: Sequence[Pooled]
    keys: Sequence[str]
    """The columns that name a corpus or a pool."""
    joined: Sequence[str]
    notes: Sequence[str]
    split_by: str | None = None

    @property
    def all_keys(self) -> list[str]:
        return [self.split_by, *self.keys] if self.split_by else list(self.keys)


def named_studies(store: Store, given: Files) -> list[Study]:
    """As every command finds them, but for head direction, which is too wide for a sketch."""
    names = study_names(given, [])
    if HEAD_DIRECTION.name not in names or HEAD_DIRECTION.name in stored_names(store):
        return find_studies(store, given)
    others = [name for name in names if name != HEAD_DIRECTION.name]
    return [HEAD_DIRECTION, *(find_studies(store, others) if others else [])]


def compare_measures(
    store: Store,
    studies: Sequence[Study],
    selection: Selection,
    join: Files = None,
    by: str | None = None,
    min_count: int = MIN_COUNT,
) -> Comparison[Measurement]:
    """Head direction alone is split by relation unless `by` is another key."""
    key = by if by and is_key(by) else BY_RELATION if _is_head_direction(studies) else None
    found: list[Measurement] = []
    measuring = measure(store, list(map(as_revised, studies)), selection, key, min_count)
    with progress("Comparing", len(studies)) as advance, closing(measuring):
        for some in measuring:
            found += some
            advance()
    return replace(_arranged(store, selection, found, studies, join, by), split_by=key)


def compare_entropies(
    store: Store,
    studies: Sequence[Study],
    selection: Selection,
    join: Files = None,
    by: str | None = None,
    min_count: int = MIN_COUNT,
) -> Comparison[Score]:
    key = by if by and is_key(by) else None
    shares = compare_measures(store, studies, replace(selection, unit=NONE), None, key, min_count)
    found = _arranged(
        store, selection, entropies(shares.measurements, apart=bool(key)), studies, join, by
    )
    given = ", given the relation," if shares.split_by and not key else ""
    said = f"Entropy{given} is in bits: 0 for a fixed outcome, and 1 for two equally likely ones."
    return replace(found, notes=[said, *found.notes], split_by=key)


def compare_lengths(
    store: Store, selection: Selection, join: Files = None, by: str | None = None, seed: int = 0
) -> Comparison[Score]:
    from corpusdb.analyses.typology.lengths import lengths

    found = _arranged(store, selection, lengths(store, selection, seed), [], join, by)
    said = (
        "Lengths are in words, punctuation aside. The baseline puts the same trees in a random "
        "projective order. Both grow with sentence_length."
    )
    return replace(found, notes=[said, *found.notes])


def is_key(by: str) -> bool:
    """Rather than a column, which may be called `WALS 83A` or `Area (km2)`."""
    with suppress(RequestError):
        return bool(parse_any_key(by))
    return False


def _is_head_direction(studies: Sequence[Study]) -> bool:
    return [study.scope for study in studies] == [HEAD_DIRECTION.scope]


def _arranged(
    store: Store,
    selection: Selection,
    found: Sequence[Pooled],
    studies: Sequence[Study],
    join: Files,
    by: str | None,
) -> Comparison[Pooled]:
    originals = cache(partial(_originals, store, selection))
    found = [replace(each, originals=originals) for each in found]
    column = by if by and not is_key(by) else None
    features = [*(study.wals for study in studies), column]
    joined: list[str]
    found, joined, notes = joined_to(store, found, join, list(filter(None, features)))
    if column:
        column = column_named(column, ["language", *joined, *FACTS])
        found, said = pool(found, column)
        return Comparison(found, [column, "scheme"], joined * (column == "language"), notes + said)
    if len({each.scheme for each in found}) > 1:
        notes.append("Each corpus is counted in its own scheme. UD and SUD can differ.")
    return Comparison(found, OF_A_CORPUS, joined, notes)


def _originals(store: Store, selection: Selection) -> dict[str, str]:
    from corpusdb.query.overlap import overlaps

    found = overlaps(store, selection).items()
    return {corpus.name: overlap.larger.name for corpus, overlap in found if overlap.part > 0.5}
