"""Keyness: what one part of the corpora uses more often than another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from corpusdb.commands import Names, Where
from corpusdb.engine.corpora import Corpus, all_corpora, as_list
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, warn
from corpusdb.learn.keyness import Keyness, Usage, most_typical
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection, select
from corpusdb.query.units import Units
from corpusdb.request import build as sql
from corpusdb.request.kinds import WORDS, NodeKind
from corpusdb.request.parser import parse_request
from corpusdb.request.syntax import Block, Condition, Request
from corpusdb.result import Kind, Result

REST = "rest"
SHOWN = ["count", "count_against", "log_ratio", "units", "dispersion", "p_adjusted"]
_KINDS = dict.fromkeys(["p_value", "p_adjusted"], Kind.P_VALUE)
_SENTENCES = Request(())


class Part(NamedTuple):
    """Some sentences, less those that the other part has a better claim to."""

    selection: Selection
    less: Condition = ()

    def matches(self, store: Store, scope: Request) -> Matches:
        selection = self.selection.named(store)
        return Matches(store, Question(scope.narrowed(self.less), (), selection))

    def is_empty(self, store: Store) -> bool:
        if not (self.selection.subcorpus or self.less):
            return not any(corpus.words for corpus in self.selection.corpora)
        query = self.matches(store, _SENTENCES).select(lambda _: {"one": 1})
        return not store.rows(query.limit(1, copy=False))


@dataclass(frozen=True)
class Contrast:
    """A corpus or a part of it, and what it is set against. No sentence is in both."""

    corpus: Corpus
    target: Part
    reference: Part

    @property
    def whole(self) -> Selection:
        """All of every corpus on either side."""
        corpora = dict.fromkeys([self.corpus, *self.reference.selection.corpora])
        return replace(self.target.selection, subcorpus="").only(*corpora)

    def rank(
        self,
        store: Store,
        found: str,
        keys: Sequence[str],
        least: int,
        limit: int | None,
        within: Request = _SENTENCES,
    ) -> tuple[list[tuple[tuple[Any, ...], Keyness]], str]:
        """Each value of the keys, the most typical first, and a note on the two sides.

        The query `found` gives `sentence` and the keys for each occurrence in `whole`. Only
        sentences that match `within` are counted.
        """
        units = Units.of(store, self.whole)
        with self._sides(store, units, within):
            totals = {
                side: rest
                for side, *rest in store.rows(
                    "SELECT is_target, count(*), sum(words), sum(words * words) "
                    "FROM keyness_units GROUP BY ALL"
                )
            }
            for side, what in ((True, f"to count in {self.corpus.name}"), (False, "for --against")):
                if side not in totals:
                    raise CorpusdbError(
                        f"No sentence is left {what}. A sentence counts on one side only; "
                        "`corpusdb describe` lists the metadata."
                    )
            rows = store.rows(_sums(found, keys, totals[True][1], least))
        n = len(keys)
        usages = [
            (
                Usage(*totals[True], *row[n + 1 : n + 6]),
                Usage(*totals[False], *row[n + 6 :]),
                row[n],
            )
            for row in rows
        ]
        ranked = [(rows[i][:n], found) for i, found in most_typical(usages, bool(units), limit)]
        if ranked and ranked[0][1].p_value is None:
            warn(f"There are too few {units.name()} for a test. Choose smaller ones with --unit.")
        sizes = [
            f"{words:,} words in {n:,} {units.name(corpus) or 'sentences'}"
            for (n, words, _), corpus in ((totals[True], self.corpus.id), (totals[False], None))
        ]
        others = ", ".join(corpus.name for corpus in self.reference.selection.corpora)
        note = f"{self.corpus.name}: {sizes[0]}, against {sizes[1]} of {others}."
        return ranked, note

    def behind(self, store: Store, scope: Request, in_reference: bool) -> Matches:
        return (self.reference if in_reference else self.target).matches(store, scope)

    @contextmanager
    def _sides(self, store: Store, units: Units, within: Request) -> Iterator[None]:
        def sentences(part: Part, is_target: bool) -> str:
            query = part.matches(store, within).select(
                lambda match: (
                    {name: match.home[name] for name in ("sentence", "words")}
                    | {"is_target": is_target, "unit": units.number(match)}
                )
            )
            return sql.to_sql(query)

        both = f"{sentences(self.target, True)} UNION ALL {sentences(self.reference, False)}"
        summed = "SELECT is_target, unit, sum(words)::BIGINT AS words FROM keyness_sentences"
        with (
            store.temporary("keyness_sentences", both),
            store.temporary("keyness_units", f"{summed} GROUP BY ALL HAVING sum(words) > 0"),
        ):
            yield


def contrasts(
    store: Store, where: Where, against: Names, selection: Selection, kind: NodeKind = WORDS
) -> list[Contrast]:
    """One for each corpus that `where` chose, as `selection`."""
    items, known = as_list(against), {corpus.name for corpus in all_corpora(store)}
    if is_rest := (REST in items and REST not in known):
        items.remove(REST)
    tests = [item for item in items if "=" in item and item not in known]
    names = [item for item in items if item not in tests]
    asked = select(store, Where(corpus=names or None, meta=tests, enhanced=where.enhanced), kind)
    targets = list(selection.corpora)
    if names and not where.corpus:
        targets = [corpus for corpus in targets if corpus not in asked.corpora] or targets
    found = []
    for corpus in targets:
        is_inner = not names and bool(tests or (is_rest and selection.subcorpus))
        target = Part(selection.only(corpus))
        reference = Part(asked.only(*([corpus] if is_inner else asked.corpora)))
        if corpus in reference.selection.corpora:
            target, reference = _apart(target, reference)
        found.append(Contrast(corpus, target, reference))
    empty = [
        pair for pair in found if pair.target.is_empty(store) or pair.reference.is_empty(store)
    ]
    if empty and empty != found:
        names = [pair.corpus.name for pair in empty]
        warn(f"Left out, since one of the two sides has no sentence: {', '.join(names)}.")
    return [pair for pair in found if pair not in empty] or found


def ranked_result(columns: Sequence[str], rows: list[list[Any]], **more: Any) -> Result:
    """Its table has the columns that are read first."""
    hidden = {"request", *Keyness._fields} - {*SHOWN}
    result = Result(columns, rows, kinds=_KINDS, **more)
    shown = [name for name in columns if name not in hidden]
    result.summary = Result.of(result.records(), shown, kinds=_KINDS)
    return result


def _apart(target: Part, reference: Part) -> tuple[Part, Part]:
    """The reference gives up what the two share, unless the target is a whole corpus."""
    [corpus], others = target.selection.corpora, reference.selection
    if target.selection.subcorpus:
        name = parse_request(target.selection.within("corpus", [corpus.name]).subcorpus)
        ours = name if others.corpora[1:] else parse_request(target.selection.subcorpus)
        return target, reference._replace(less=(Block(ours.pattern, False),))
    if others.subcorpus:
        theirs = parse_request(others.subcorpus).pattern
        return target._replace(less=(Block(theirs, False),)), reference
    if not (rest := [each for each in others.corpora if each != corpus]):
        raise CorpusdbError(
            f"{corpus.name} would be set against itself. Name another corpus, or choose a part "
            "of it with --meta, --split, --file or --document."
        )
    return target, Part(others.only(*rest))


def _sums(found: str, keys: Sequence[str], target_words: int, least: int) -> str:
    """For each value: Gries's DP in the target, then what `Usage` holds of it on each side."""
    names = "".join(f"{key}, " for key in keys)
    sums = []
    # Only integers are summed, so that the result does not depend on the order of the rows.
    for side in ("is_target", "NOT is_target"):
        sums += [f"sum(if({side}, {term}, 0))" for term in ("1", "k", "words * k", "k * k")]
        sums.append(f"sum(if({side}, (1e9 * k * k / words)::HUGEINT, 0)) / 1e9")
    return f"""
        WITH by_unit AS (
            SELECT {names} is_target, unit, count(*) AS k
            FROM ({found}) JOIN keyness_sentences USING (sentence) GROUP BY ALL
        ), by_value AS (
            SELECT *, (sum(k * is_target::INTEGER) OVER value)::BIGINT AS own FROM by_unit
            WINDOW value AS ({f"PARTITION BY {names[:-2]}" * bool(keys)})
            QUALIFY sum(k) OVER value >= {least:d}
        )
        SELECT {names}
            sum(if(is_target, greatest(0, k * {target_words:d} - words * own), NULL))
                / (min(own) * {target_words:d}),
            {", ".join(sums)}
        FROM by_value JOIN keyness_units USING (is_target, unit)
        GROUP BY ALL HAVING count(*) > 0 ORDER BY ALL
    """
