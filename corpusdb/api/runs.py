"""A stored run and its rules as objects, which lead to their sentences, recounts and plots."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from corpusdb.api.methods import Commands, Names
from corpusdb.errors import CorpusdbError
from corpusdb.rules.runs import papers, records
from corpusdb.rules.runs.table import headline, in_its_place, quality, rule_rows

if TYPE_CHECKING:
    from pandas import DataFrame

    from corpusdb.render.figures import Plot
    from corpusdb.render.trees import Tree


@dataclass(frozen=True, kw_only=True, repr=False)
class Rule(records.Rule):
    """A row of the table `rules`, with each column as an attribute."""

    of: "Run" = field(compare=False)

    def examples(self, limit: int | None = None, *, context: int = 0) -> "DataFrame":
        """The cases that go the rule's way: all, or the `limit` shortest."""
        return self._cases("example", limit, context)

    def exceptions(self, limit: int | None = None, *, context: int = 0) -> "DataFrame":
        """The cases that go against the rule: all, or the `limit` shortest."""
        return self._cases("exception", limit, context)

    def recount(self, corpus: Names = None) -> "DataFrame":
        """The rule's counts and verdict in other corpora, by default all."""
        found = self.of.recount(corpus)
        return found[found["rank"] == self.rank].reset_index(drop=True)

    def plot(self) -> "Plot":
        """Its precision and coverage, among those of the run's other rules."""
        from corpusdb.render.rule_plots import precision_plot

        rules = [
            replace(r, in_outline=r.rank == self.rank, parent_rank=None) for r in self.of.rules
        ]
        return precision_plot(replace(self.of, rules=rules))

    def tree(self, number: int = 1, *, exception: bool = False) -> "Tree":
        """The tree of an example, or of an exception."""
        return self.of.db.tree(
            study=self.of.current_name(),
            rank=self.rank,
            corpus=self.corpus,
            value=self.value,
            number=number,
            exception=exception,
        )

    def _cases(self, kind: str, limit: int | None, context: int) -> "DataFrame":
        found = self.of.db.examples(
            self.of.current_name(),
            self.rank,
            corpus=self.corpus,
            value=self.value,
            exceptions=kind == "exception",
            limit=limit,
            context=context,
        )
        return found[found["kind"] == kind].reset_index(drop=True)

    def __repr__(self) -> str:
        return (
            f"Rule {self.rank} of {self.study} on {self.of.where}. {self.statement}{_doubt(self)}"
        )

    def _repr_html_(self) -> str:
        return papers.html(self.of, [records.Line(self, 0)], headline(self.of))


@dataclass(frozen=True, kw_only=True, repr=False)
class Run(records.Run):
    """A row of the table `runs`. `rule(1)` is its first rule, and `rules` holds them all."""

    db: Commands = field(compare=False)
    rules: Sequence[Rule] = ()

    @classmethod
    def of(cls, db: Commands, stored: records.Run) -> "Run":
        run = cls(**vars(stored), db=db)
        object.__setattr__(run, "rules", tuple(Rule(**vars(r), of=run) for r in stored.rules))
        return run

    def rule(self, rank: int) -> Rule:
        """The rule of this rank, from 1."""
        return self.rules[super().rule(rank).rank - 1]

    def examples(self, rank: int = 1, limit: int | None = None) -> "DataFrame":
        """The examples of the rule of this rank."""
        return self.rule(rank).examples(limit)

    def exceptions(self, rank: int = 1, limit: int | None = None) -> "DataFrame":
        """The exceptions to the rule of this rank."""
        return self.rule(rank).exceptions(limit)

    def recount(self, corpus: Names = None) -> "DataFrame":
        """Every rule's counts and verdict in other corpora, by default all."""
        found = self.db.compare(self.current_name(), rules=True, source=self.corpus, corpus=corpus)
        return found if self.value is None else found[found["value"] == self.value]

    def plot(self, kind: Literal["precision", "path", "heatmap"] = "precision") -> "Plot | Tree":
        """Its rules by precision and coverage, along the path, or as a heat map of recounts."""
        return self.db.plot(kind, self.current_name(), corpus=self.corpus, value=self.value)

    def to_pandas(self) -> "DataFrame":
        """A row per rule."""
        return rule_rows([self]).to_pandas()

    def current_name(self) -> str:
        """The study's name now: a run is renamed when another question takes its place."""
        found = self.db.sql(f"SELECT study FROM main.runs WHERE run = {self.run:d}")["study"]
        if found.empty:
            raise CorpusdbError(
                f"This run of {self.study} has been replaced or dropped. Call run() again."
            )
        return str(found[0])

    def __repr__(self) -> str:
        lines = (
            f"{'  ' * line.depth}{line.rule.rank}. {in_its_place(self, line)}{_doubt(line.rule)}"
            for line in self.outline
        )
        return "\n".join(filter(None, [headline(self), *lines, quality(self)]))

    def _repr_html_(self) -> str:
        return papers.html(self, self.outline, headline(self))


def _doubt(rule: records.Rule) -> str:
    return " Not significant." * (rule.significant is False)
