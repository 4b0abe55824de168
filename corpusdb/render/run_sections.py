"""What a report shows of a run."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from corpusdb.engine.corpora import all_corpora
from corpusdb.engine.store import Store
from corpusdb.render.examples import WHOLE_SCOPE, Example, examples_of_each
from corpusdb.render.heat import Recounts, recount_tables
from corpusdb.render.rule_plots import path_plot, precision_plot
from corpusdb.rules.catalog import as_revised
from corpusdb.rules.findings import RunShare, findings_of
from corpusdb.rules.runs import table
from corpusdb.rules.runs.evidence import unit_note
from corpusdb.rules.runs.records import Line, Rule, Run
from corpusdb.rules.wording.statements import PREVAILS

_LINKS = {"refines": "refines", "exception": "is an exception to", "near-duplicate": "is nearly"}


@dataclass(frozen=True)
class ShownRule:
    rule: Rule
    depth: int | None
    """In the outline, if it is there."""
    statement: str
    """As it reads in the outline."""
    details: Sequence[str]
    links: Sequence[tuple[str, int]]
    examples: Sequence[Example]
    others: Sequence[Example]
    """Cases that go the other way."""
    request: str
    command: str


@dataclass(frozen=True, kw_only=True)
class Section(RunShare):
    language: str
    is_brief: bool
    status: str = ""
    """Said in place of the figures, where they would mislead or there are none."""
    caveat: str | None = None
    seen: str = ""
    """What part of its phenomenon the study sees."""
    chance: float | None = None
    rules: Sequence[ShownRule] = ()
    examples: Sequence[Example] = ()
    """Of the general tendency."""
    others: Sequence[Example] = ()
    """Against it, if there is no rule to show some."""
    charts: Mapping[str, str] = field(default_factory=dict)
    recounts: Sequence[Recounts] = ()

    @property
    def id(self) -> str:
        return f"run{self.run.run}"

    @property
    def heading(self) -> str:
        run = self.run
        value = f": {run.value}" * (run.value is not None)
        return f"{run.title}{value}" + f" ({run.part})" * bool(run.part)

    @property
    def description(self) -> str | None:
        stored, revised = self.run.definition, as_revised(self.run.definition)
        return (revised if revised.asks_the_same(stored) else stored).description

    @property
    def holds(self) -> bool:
        """The outcome that the section leads with."""
        return self.run.phrasing.leads_with(self.n_sq, self.n_s, self.chance)

    @property
    def tendency(self) -> str:
        said = self.run.phrasing.tendency(self.n_sq, self.n_s, self.chance)
        # What nearly always holds needs no rule.
        is_enough = self.is_brief and self.prevails and not self.rules
        return said if is_enough else f"{said} {table.verdict(self.run)}".strip()

    @property
    def outcome(self) -> str:
        return self.run.phrasing.outcomes[self.holds]

    @property
    def leading(self) -> float:
        """The share of that outcome."""
        return (self.n_s - self.n_others) / self.n_s

    @property
    def n_others(self) -> int:
        return self.n_s - self.n_sq if self.holds else self.n_sq

    @property
    def prevails(self) -> bool:
        return self.leading >= PREVAILS

    @property
    def evidence(self) -> str:
        return f"{table.quality(self.run)} {unit_note(self.run)}".strip()

    @property
    def n_significant(self) -> int:
        return sum(bool(rule.significant) for rule in self.run.rules)

    def command(self, name: str, *more: str) -> str:
        run = self.run
        value = [] if run.value is None else ["--value", run.value]
        return shlex.join(["corpusdb", name, run.study, *more, "--corpus", run.corpus, *value])


def sections_of(store: Store, runs: Sequence[Run], is_brief: bool) -> list[Section]:
    """With their figures, but no rule or example yet."""
    languages = {corpus.name: corpus.language for corpus in all_corpora(store)}
    return [
        Section(
            run.n_s,
            run.n_sq,
            run=run,
            language=languages[run.pooled[0]] or "",
            is_brief=is_brief,
            # Asked for by name, rules are shown whatever stands against them.
            status=found.status if not run.n_s or (is_brief and not found.is_measured) else "",
            caveat=found.caveat,
            seen=str(found.sight) if found.sight and found.sight.seen < found.sight.whole else "",
            chance=found.chance,
        )
        for run, found in zip(runs, findings_of(store, runs), strict=True)
    ]


def illustrated(store: Store, sections: Sequence[Section], each: int) -> Iterator[Section]:
    """With their rules, and `each` example of them. A brief one has the outline, and no plot."""
    asked = [(section.run, _listed(section)) for section in sections if not section.status]
    examples = examples_of_each(store, asked, each)
    for section in sections:
        yield section if section.status else _illustrated(store, section, next(examples))


def _listed(section: Section) -> list[Rule]:
    outline = [line.rule for line in section.run.outline]
    if section.is_brief:
        return [rule for rule in outline if rule.in_outline]
    ranks = {rule.rank for rule in outline}
    return outline + [rule for rule in section.run.rules if rule.rank not in ranks]


def _illustrated(store: Store, section: Section, examples: Mapping[int, list[Example]]) -> Section:
    run, is_brief, listed = section.run, section.is_brief, _listed(section)
    outline = {line.rule.rank: line for line in run.outline}
    links, charts = _links(store, run) if listed else {}, {}
    if listed and not is_brief:
        charts = {
            "precision": precision_plot(run, f"#{section.id}-"),
            "path": path_plot(store, run),
        }

    def shown(rule: Rule) -> ShownRule:
        line, cases = outline.get(rule.rank), examples.get(rule.rank, [])
        return ShownRule(
            rule,
            line.depth if line else None,
            table.in_its_place(run, line or Line(rule, 0)),
            table.details(run, rule),
            links.get(rule.rank, []),
            [case for case in cases if case.q == (rule.direction == "Q")],
            [case for case in cases if case.q != (rule.direction == "Q")],
            request=f"{run.scope}\n{rule.predictor}",
            command=section.command("examples", str(rule.rank), "--limit", str(rule.n_sp)),
        )

    # Two words taken at random may match by chance, and would be no example of agreement.
    is_mixed = run.chance is not None and any(rule.direction == "Q" for rule in listed)
    typical = [] if is_mixed else examples.get(WHOLE_SCOPE, [])
    return replace(
        section,
        rules=list(map(shown, listed)),
        examples=[case for case in typical if case.q == section.holds],
        others=[case for case in typical if case.q != section.holds and not listed],
        charts={k: plot.inline(f"{section.id}{k}") for k, plot in charts.items() if plot},
        recounts=recount_tables(store, run, listed[: len(outline)]),
    )


def _links(store: Store, run: Run) -> dict[int, list[tuple[str, int]]]:
    links: dict[int, list[tuple[str, int]]] = {}
    for rank, relation, other in store.rows(
        f"SELECT rank, relation, other_rank FROM rule_links WHERE run = {run.run} "
        "QUALIFY row_number() OVER (PARTITION BY rank ORDER BY jaccard DESC, other_rank) <= 4 "
        "ORDER BY rank, jaccard DESC, other_rank"
    ):
        links.setdefault(rank, []).append((_LINKS.get(relation, relation), other))
    return links
