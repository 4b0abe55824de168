"""Turn a corpus's unambiguous connectives into labelled pairs of arguments."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np

from corpusdb.discourse.connectives.function_words import AND
from corpusdb.discourse.connectives.matching import match
from corpusdb.discourse.labels import core_senses
from corpusdb.discourse.mining import arguments
from corpusdb.discourse.mining.arguments import Use
from corpusdb.discourse.mining.clauses import TaggedSentence
from corpusdb.discourse.words import Words
from corpusdb.formats.lexicon import GAP, Connective


@dataclass(frozen=True)
class Marker:
    """A form that can signal only one of the four relations."""

    label: str
    sense: str
    category: str | None
    position: str | None


@dataclass(frozen=True)
class MinedExample:
    """`host` is the argument that held the connective. Both are indices into the corpus's words."""

    form: str
    marker: Marker
    other: list[int]
    host: list[int]


def unambiguous(lexicon: Sequence[Connective]) -> dict[str, Marker]:
    """Ambiguity is judged for each form, over all its entries, after mapping their senses."""
    readings = defaultdict(list)
    for connective in lexicon:
        readings[connective.form].append(connective)
    markers, core = {}, core_senses(each.sense for each in lexicon)
    for form, each in readings.items():
        label = _agreed(core[reading.sense] for reading in each)
        if label and GAP not in form:
            category = _agreed(reading.category for reading in each)
            position = _agreed(reading.position for reading in each)
            sense = ";".join(sorted({reading.sense or "" for reading in each}))
            markers[form] = Marker(label, sense, category, position)
    return markers


def _agreed(values: Iterable[str | None]) -> str | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def find_examples(words: Words, lexicon: Sequence[Connective]) -> Iterator[MinedExample]:
    markers = unambiguous(lexicon)
    # Every form is matched, so that "ainsi que" hides "ainsi".
    found = match({each.form for each in lexicon}, words.form, words.sentence, words.hyphenated)
    starts = words.sentence_starts
    usable = np.array([form in markers for form in found.forms])[found.form]
    usable &= ~words.masked[words.document[found.start]]
    number = np.searchsorted(starts, found.start, "right") - 1
    # "And" is most of the matches, and is only ever a connective here after a pause.
    bare = np.array([form in AND for form in found.forms])[found.form]
    usable &= ~bare | (found.start == starts[number]) | words.upos.among("PUNCT")[found.start - 1]
    bounds = starts.tolist()
    forms = np.array([form.lower() for form in words.form.values], dtype=object)

    @lru_cache(maxsize=2)
    def sentence(number: int) -> TaggedSentence:
        at = slice(bounds[number], bounds[number + 1])
        flags = words.finite[at].tolist(), words.subjunctive[at].tolist()
        return TaggedSentence(
            forms[words.form.codes[at]].tolist(), words.upos[at], words.rel[at], *flags
        )

    def previous(number: int) -> list[int] | None:
        """The sentence before, if it is known to be the one before in the text."""
        document = words.documents[words.document[bounds[number]]]
        if document.name is None or document.start == bounds[number]:
            return None
        whole = arguments.whole_sentence(sentence(number - 1))
        return whole and [bounds[number - 1] + word for word in whole]

    columns = (number, found.start, found.end, found.form)
    rows = zip(*(column[usable].tolist() for column in columns), strict=True)
    for at, group in groupby(rows, key=lambda row: row[0]):
        base, uses = bounds[at], []
        for _, start, end, form in group:
            marker = markers[found.forms[form]]
            uses.append(
                Use(start - base, end - base, found.forms[form], marker.category, marker.position)
            )
        chosen = arguments.choose(sentence(at), uses, [markers[use.form].label for use in uses])
        for use, each in chosen:
            other = previous(at) if each.other is None else [base + word for word in each.other]
            if other:
                host = [base + word for word in each.host]
                yield MinedExample(use.form, markers[use.form], other, host)


def assign_splits(groups: Sequence[str], labels: Sequence[str], seed: int) -> list[str | None]:
    """Split 80/10/10 keeping each group whole, then balance the labels within each split.

    An example that balancing leaves out gets None.
    """

    def shuffled(key: object) -> bytes:
        return hashlib.md5(f"{seed} {key}".encode()).digest()

    members = defaultdict(list)
    for example, group in enumerate(groups):
        members[group].append(example)
    totals = Counter(labels)
    rarest = min(sorted(totals), key=totals.__getitem__, default="")
    pools: dict[tuple[str, str], list[int]] = defaultdict(list)
    for group in sorted(members, key=shuffled):
        # The rarest label sets the size of every split, so it is the one to share out exactly.
        done = sum(len(pools[split, rarest]) for split in ("train", "dev", "test")) / totals[rarest]
        split = "train" if done < 0.8 else "dev" if done < 0.9 else "test"
        for example in members[group]:
            pools[split, labels[example]].append(example)
    splits: list[str | None] = [None] * len(groups)
    for split in ("train", "dev", "test"):
        size = min((len(pools[split, label]) for label in totals if pools[split, label]), default=0)
        for label in totals:
            for example in sorted(pools[split, label], key=shuffled)[:size]:
                splits[example] = split
    return splits
