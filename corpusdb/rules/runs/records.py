"""A run and its rules, as the tables `runs` and `rules` hold them."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from corpusdb.engine.corpora import Corpus, Names, all_corpora, as_list
from corpusdb.engine.store import Store
from corpusdb.engine.text import among, literal
from corpusdb.errors import CorpusdbError
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection
from corpusdb.result import some_of
from corpusdb.rules.catalog import as_revised
from corpusdb.rules.runs.names import require_study
from corpusdb.rules.settings import Settings
from corpusdb.rules.study import Study
from corpusdb.rules.wording.statements import PREVAILS, Phrasing, Yardstick

STAND_INS = 5


@dataclass(frozen=True, kw_only=True)
class Rule:
    """Within S, P brings Q, or not Q. docs/method.md defines each figure."""

    study: str = ""
    corpus: str = ""
    value: str | None = None
    rank: int
    statement: str = ""
    pattern: str
    predictor: str
    direction: str
    penalty: float | None = None
    coefficient: float | None = None
    n_s: int
    n_sq: int
    n_sp: int
    n_spq: int
    precision: float
    coverage: float | None
    precision_low: float
    precision_high: float
    g_statistic: float | None
    p_value: float | None
    log10_p: float | None
    p_adjusted: float | None
    significant: bool | None
    phi: float | None
    odds_ratio: float | None
    chance: float | None = None
    units_sp: int | None = None
    units_hits: int | None = None
    stability: float | None = None
    held_out_n_sp: int | None = None
    held_out_n_spq: int | None = None
    held_out_precision: float | None = None
    held_out_coverage: float | None = None
    held_out_base: float | None = None
    held_out_p_value: float | None = None
    held_out_verdict: str | None = None
    in_outline: bool = False
    parent_rank: int | None = None
    parent_relation: str | None = None
    synonyms: Sequence[str] = ()
    grex_pattern: str
    run: int = 0

    @property
    def hits(self) -> int:
        """The occurrences of P that go the rule's way."""
        return self.n_spq if self.direction == "Q" else self.n_sp - self.n_spq

    @property
    def is_tendency(self) -> bool:
        """Whether too many cases go the other way to be called exceptions."""
        return self.precision < PREVAILS


class Line(NamedTuple):
    """A rule in an outline, `depth` levels under the margin."""

    rule: Rule
    depth: int


@dataclass(frozen=True, kw_only=True)
class Run:
    """One yes/no question of a study, on one corpus or pool, with the rules that were learned."""

    study: str
    corpus: str
    value: str | None = None
    scheme: str
    scope: str
    conclusion: str
    n_s: int
    n_sq: int
    chance: float | None = None
    unit: str | None = None
    units_s: int | None = None
    design_effect: float | None = None
    n_attributes: int
    n_candidates: int = 0
    explained: float | None = None
    """The share of the deviance that the outline explains on held-back sentences."""
    held_out_n_s: int | None = None
    held_out_n_sq: int | None = None
    definition: Study
    settings: Settings
    subcorpus: str = ""
    """`global` blocks that choose the sentences, before any split is held out."""
    enhanced: bool = False
    spark: Sequence[str] = ()
    """The exports that Spark read, if it did."""
    corpora: Sequence[str]
    pooled: Sequence[str]
    checksum: str
    nodes: Sequence[str]
    created_at: datetime | None = None
    run: int = 0
    rules: Sequence[Rule] = field(default=(), repr=False)

    @property
    def title(self) -> str:
        return self.definition.title or self.study

    @property
    def part(self) -> str:
        """What of its corpus the run was learned on, in words. Empty for the whole basic tree."""
        held_out = self.settings.held_out
        said = [in_words(self.subcorpus), held_out and f"{held_out} held out"]
        return ", ".join(filter(None, [*said, "enhanced graph" * self.enhanced]))

    @property
    def where(self) -> str:
        """The corpus, as it must be named wherever the rules are shown."""
        return f"{self.corpus} ({self.part})" if self.part else self.corpus

    @property
    def outline(self) -> list[Line]:
        """In reading order. In the paper's space, if no rule is significant the first stand in."""
        stand_ins = self.rules[:STAND_INS] if self.settings.space == "paper" else ()
        lines = list(self._under(None, 0))
        if self.settings.space != "paper":
            lines = _in_rank_order(lines)
        return lines or [Line(rule, 0) for rule in stand_ins]

    def lines(self, everything: bool) -> list[Line]:
        return [Line(rule, 0) for rule in self.rules] if everything else self.outline

    def rule(self, rank: int) -> Rule:
        """The rule of this rank, from 1."""
        if not 1 <= rank <= len(self.rules):
            raise CorpusdbError(
                f"{self.study} has {len(self.rules)} rules on {self.where}, and no rule {rank}."
            )
        return self.rules[rank - 1]

    def corpora_in(self, store: Store) -> tuple[Corpus, ...]:
        """Those that it was learned from, or none if the database does not hold them all."""
        found = {corpus.name: corpus for corpus in all_corpora(store)}
        corpora = tuple(found[name] for name in self.pooled if name in found)
        return corpora if "+".join(corpus.checksum for corpus in corpora) == self.checksum else ()

    def matches(self, store: Store) -> Matches:
        """The occurrences of its scope, in the corpora that it was learned from."""
        if not (corpora := self.corpora_in(store)):
            raise CorpusdbError(
                f"No examples are stored: {self.study} was learned on Spark, from a corpus that "
                f"this database does not hold. Load a part of {self.corpus} and give "
                "`corpusdb find` the study's scope followed by the rule's predictor."
            )
        selection = Selection(
            corpora, enhanced=self.enhanced, unit=self.settings.unit, is_pool=True
        )
        return Matches(store, Question.parse(self.scope, self.conclusion, selection))

    @cached_property
    def phrasing(self) -> Phrasing:
        # In format 1 the catalog named no nodes and no outcomes.
        study = self.definition if self.definition.nodes else as_revised(self.definition)
        return Phrasing(study, self.scope, self.conclusion, self.value is not None)

    @property
    def tendency(self) -> str:
        """What holds of the whole scope, as a sentence."""
        return self.phrasing.tendency(self.n_sq, self.n_s, self.chance)

    def mirrors(self, other: "Run") -> bool:
        """Whether the two are about the only two values of one conclusion."""
        is_sibling = (self.study, self.corpus) == (other.study, other.corpus)
        return is_sibling and self.value != other.value and self.n_sq + other.n_sq == self.n_s

    def worded(self, siblings: Sequence["Run"]) -> "Run":
        """With a `statement` for each rule."""
        otherwise = next((run.conclusion for run in siblings if self.mirrors(run)), None)
        say, rules = replace(self.phrasing, otherwise=otherwise).statement, []
        for rule in self.rules:
            figures = rule.direction == "Q", rule.hits, rule.n_sp, self._yardstick(rule)
            rules.append(replace(rule, statement=say(rule.predictor, *figures)))
        return replace(self, rules=tuple(rules))

    def _yardstick(self, rule: Rule) -> Yardstick:
        share, called, reversed_rule = self.n_sq / self.n_s, "overall", None
        if rule.in_outline and rule.parent_rank and rule.parent_relation != "near-duplicate":
            parent = self.rule(rule.parent_rank)
            share, called = parent.n_spq / parent.n_sp, f"under rule {parent.rank}"
            reversed_rule = parent.rank if parent.direction != rule.direction else None
        elif rule.chance is not None and rule.direction == "Q":
            share, called = rule.chance, "by chance"
        return Yardstick(share if rule.direction == "Q" else 1 - share, called, reversed_rule)

    def _under(self, parent: int | None, depth: int) -> Iterator[Line]:
        for rule in self.rules:
            if rule.in_outline and rule.parent_rank == parent:
                yield Line(rule, depth)
                yield from self._under(rule.rank, depth + 1)


def _in_rank_order(lines: Sequence[Line]) -> list[Line]:
    """A line that is parted from its parent, as an agreement's exception is, goes to the margin."""
    placed: list[Line] = []
    above: list[int | None] = [None]
    for rule in sorted((line.rule for line in lines), key=lambda rule: rule.rank):
        depth = above.index(rule.parent_rank) if rule.parent_rank in above else 0
        above[depth + 1 :] = [rule.rank]
        placed.append(Line(rule, depth))
    return placed


def in_words(subcorpus: str) -> str:
    """
    >>> in_words('global { split = "train"|"dev" } global { genre = /news.*/ }')
    'split = train|dev, genre = /news.*/'
    """
    tests = subcorpus.removeprefix("global { ").removesuffix(" }").split(" } global { ")
    return re.sub(r'"((?:[^"\\]|\\.)*)"', r"\1", ", ".join(tests))


def read_runs(store: Store, condition: str = "true") -> list[Run]:
    """The runs whose row in `runs` meets a condition, by study and corpus."""
    with store.reading():
        rows = store.records(f"FROM runs WHERE {condition} ORDER BY study, corpus, run")
        rules: dict[int, list[Rule]] = {row["run"]: [] for row in rows}
        for row in store.records(f"FROM rules WHERE {among('run', rules)} ORDER BY run, rank"):
            rules[row["run"]].append(Rule(**row))
    runs = []
    for row in rows:
        # Format 1 had only the paper's space. The setting `unit` is not the column of that name.
        asked = row | {"space": "paper", "unit": None} | json.loads(row["parameters"])
        settings = Settings(**{f.name: asked[f.name] for f in fields(Settings) if f.name in asked})
        row = asked | {"unit": row["unit"]}
        held_out = f'global {{ split <> "{settings.held_out}" }}'
        row |= {
            # A study that was renamed keeps its first name in its definition.
            "definition": replace(Study.from_json(row["definition"]), name=row["study"]),
            "settings": settings,
            "subcorpus": row["subcorpus"].removesuffix(held_out).strip(),
            "rules": tuple(rules[row["run"]]),
        }
        runs.append(Run(**{f.name: row[f.name] for f in fields(Run) if f.name in row}))
    # Rules of format 1 were stored without their statements.
    return [run if all(rule.statement for rule in run.rules) else run.worded(runs) for run in runs]


def runs_of(store: Store, study: str) -> list[Run]:
    """None if no study is stored under that name."""
    return read_runs(store, f"study = {literal(study)}")


def find_runs(
    store: Store, study: str | None, corpus: Names = None, value: str | None = None
) -> list[Run]:
    """The runs that a user names: of a study or of all, on corpora given by name or glob."""
    if study is not None:
        require_study(store, study)
    runs = read_runs(store) if study is None else runs_of(store, study)
    globs = as_list(corpus) or ["*"]
    chosen = [r for r in runs if any(r.corpus == g or fnmatchcase(r.corpus, g) for g in globs)]
    if corpus and not chosen:
        stored = f" There are some for {_listed(runs, 'corpus')}." if runs else ""
        raise CorpusdbError(f"No rules are stored for that corpus.{stored}")
    if value is not None and all(run.value != value for run in chosen):
        values = _listed(chosen, "value")
        stored = f" The values are {values}." if values else " The conclusion is yes or no."
        raise CorpusdbError(f"No rules are stored for the value {value}.{stored}")
    return [run for run in chosen if value in (None, run.value)]


def one_run(store: Store, study: str, corpus: Names = None, value: str | None = None) -> Run:
    runs = find_runs(store, study, corpus, value)
    # A corpus where the scope never occurs is no rival to one where it does.
    runs = [run for run in runs if run.n_s] or runs
    for column in ("corpus", "value"):
        if len({getattr(run, column) for run in runs}) > 1:
            raise CorpusdbError(
                f"{study} has rules for {_listed(runs, column)}. Choose with --{column}."
            )
    return runs[0]


def _listed(runs: Sequence[Run], column: str) -> str:
    return some_of(filter(None, dict.fromkeys(getattr(run, column) for run in runs)), 10)
