"""A study's space of predictors: what to read around each occurrence, and what to keep."""

import pkgutil
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from corpusdb.engine.store import Store
from corpusdb.engine.text import among
from corpusdb.errors import nearest
from corpusdb.learn.matrix import Array, Incidence
from corpusdb.query.chance import is_agreement
from corpusdb.query.question import Question
from corpusdb.request.kinds import WORDS
from corpusdb.request.syntax import META
from corpusdb.rules.attributes.attribute import Attribute, Context, Key, Role
from corpusdb.rules.attributes.leaks import harmonic, one_sided, restating, unmarked
from corpusdb.rules.attributes.query import CLAUSE, features_query
from corpusdb.rules.attributes.tested import Tested, tested_by
from corpusdb.rules.study import PLACES, Study

LEAST_IN_LIST = 2
GIVES_Q_AWAY = "gives Q away"
RESTATES_S = "true of the whole scope"
ONE_SIDED = "not annotated in every corpus"
EXCLUDED = "excluded by the study"


@cache
def families() -> list[type[Attribute]]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")
    return sorted(Attribute.families, key=lambda family: (family.node_kind, family.kind))


class Space:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._tested = Tested() if context.is_grex else tested_by(context.question)
        self._exclusions = {text: re.compile(text) for text in context.study.exclude}
        self._used: set[str] = set()
        self._names: set[str] = set()
        self.left_out: dict[str, str] = {}
        """The reason, by pattern."""
        question = context.question
        has_words = bool(context.nodes) or question.kind is WORDS
        fitting = [f for f in families() if f.node_kind in ("", WORDS.name * has_words)]
        self._first = next(
            (f for f in families() if f.node_kind == question.kind.name != WORDS.name), None
        )
        """The family of a first node that is no word."""
        self._families = {family.kind: family for family in fitting}
        columns: dict[str, dict[str, str]] = {place: {} for place in PLACES}
        for family in fitting:
            for place in PLACES:
                columns[place] |= (read := family.columns(context, place))
                self._families |= dict.fromkeys(read, family)
        others = [query for family in fitting if (query := family.query(context))]
        self.columns, self.others = columns, others
        self.query = features_query(
            question, columns, self._first.columns(context, "own") if self._first else {}, others
        )
        listed = (each for family in fitting for each in family.instances(context))
        self.clauses = [each for each in listed if self._admits(each)]
        """The attributes that are tested by their own clauses."""

    @classmethod
    def of(cls, store: Store, study: Study, question: Question) -> "Space":
        corpora = [corpus.name for corpus in question.selection.corpora]
        rows = store.rows(
            "SELECT corpus, kind, name, CASE WHEN kind = 'edge' THEN value END, sum(count) "
            f"FROM inventory WHERE {among('corpus', corpora)} "
            "AND (kind IN ('feats', 'misc') OR (kind = 'edge' AND name = 'label')) GROUP BY ALL"
        )
        context = Context(study, question, {row[1:3] for row in rows})
        if _is_contrast(context):
            context = replace(context, one_sided=one_sided(rows))
        return cls(context)

    def choose(self, counts: Mapping[Key, int], min_count: int) -> dict[Key, Attribute]:
        """The rows of the feature query to search, simplest first. Several may be one attribute."""
        by_kind: dict[str, dict[Key, int]] = {}
        # In a list, a word counts with fewer occurrences than a rule needs.
        least = min(min_count, LEAST_IN_LIST) if self.context.is_full else min_count
        first = self.context.question.scope.nodes[0] if self._first else None
        for key, count in counts.items():
            by_kind.setdefault("" if key.node == first else key.kind, {})[key] = count
        clauses = sorted(by_kind.pop(CLAUSE, {}), key=lambda key: int(key.item))
        offered: dict[Key, Attribute] = {}
        for kind, some in by_kind.items():
            family = self._first if self._first and not kind else self._families[kind]
            offered |= family.offered(self.context, some)
        totals: Counter[Attribute] = Counter()
        for key, attribute in offered.items():
            totals[attribute] += counts[key]
        kept = {
            a
            for a, n in totals.items()
            if self._admits(a, n >= (least if a.sort == "word" else min_count))
        }
        found = sorted((a.simplicity, key) for key, a in offered.items() if a in kept)
        chosen = {key: self.clauses[int(key.item)] for key in clauses}
        return chosen | {key: offered[key] for _, key in found}

    def leave_out_leaks(
        self, attributes: Sequence[Attribute], incidence: Incidence, answers: Array
    ) -> set[Attribute]:
        if not self.context.is_full:
            return set()
        found = restating(self.context, self._tested, attributes, incidence, answers)
        found |= harmonic(self.context, attributes, incidence, answers)
        reasons = dict.fromkeys(found, GIVES_Q_AWAY)
        if _is_contrast(self.context):
            reasons |= dict.fromkeys(unmarked(attributes, incidence, answers), ONE_SIDED)
        self.left_out |= {a.pattern: reasons[a] for a in attributes if a in reasons}
        return set(reasons)

    @property
    def roles(self) -> dict[str, Role]:
        """By node. What is of no node has the empty name."""
        tested, governors = self._tested, self.context.governors
        agrees = is_agreement(self.context.question.conclusion)
        role = Role("agreement" if agrees else "order" if tested.ordered else "other")
        return {
            node: role._replace(
                governs=node in governors.values(),
                is_inflected=node in tested.inflected,
            )
            for node in ("", *self.context.question.scope.nodes)
        }

    @property
    def unused_exclusions(self) -> dict[str, str]:
        """Those that have matched nothing, each with a hint."""
        unused = (regex for regex in self.context.study.exclude if regex not in self._used)
        return {regex: nearest(regex, self._names) for regex in unused}

    def _admits(self, attribute: Attribute, is_frequent: bool = True) -> bool:
        matching: set[str] = set()
        if self._exclusions:
            self._names.update(names := attribute.names(self.context))
            for text, regex in self._exclusions.items():
                if text in names or any(map(regex.fullmatch, names)):
                    matching.add(text)
            self._used |= matching
        if not is_frequent:
            return False
        reason = self._fault(attribute) or (EXCLUDED if matching else None)
        if reason:
            self.left_out[attribute.pattern] = reason
        return not reason

    def _fault(self, attribute: Attribute) -> str | None:
        tested, context = self._tested, self.context
        if attribute.gives_away(tested) or (context.is_full and attribute.follows_from(tested)):
            return GIVES_Q_AWAY
        if context.one_sided and any(name in context.one_sided for name in attribute.annotations):
            return ONE_SIDED
        return None


def _is_contrast(context: Context) -> bool:
    """Whether Q may tell which of several corpora an occurrence is from."""
    question = context.question
    is_of_sentences = any(owner == META for owner, _ in tested_by(question).columns)
    return context.is_full and is_of_sentences and len(question.selection.corpora) > 1
