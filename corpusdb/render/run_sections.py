"""What a report shows of a run, and how runs make up the chapters of a grammar."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from corpusdb.engine.store import Store
from corpusdb.render import comparison_plots as plots
from corpusdb.render.examples import WHOLE_SCOPE, Example, examples_of
from corpusdb.render.rule_plots import path_plot, precision_plot
from corpusdb.result import percentage
from corpusdb.rules.catalog import as_revised
from corpusdb.rules.findings import MEASURED, RunShare, finding_of
from corpusdb.rules.runs import table
from corpusdb.rules.runs.evidence import unit_note
from corpusdb.rules.runs.records import Line, Rule, Run
from corpusdb.rules.wording.english import capitalised
from corpusdb.rules.wording.statements import PREVAILS

MOST_HEAT_ROWS = 40
CHAPTERS = {"order": "Word order", "agreement": "Agreement", "case": "Case", "omission": "Omission"}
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
    charts: Mapping[str, str] = field(default_factory=dict)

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
        return f"{said} {table.verdict(self.run)}".strip()

    @property
    def gist(self) -> str:
        """For the summary of the language."""
        outcome = capitalised(self.run.phrasing.outcomes[self.holds])
        chance = "" if self.chance is None else f", against {percentage(self.chance, 0)} by chance"
        share = percentage(self._leading, 0)
        return (
            f"{outcome} ({share}{chance})."
            if self.prevails
            else f"{outcome} in {share} of cases{chance}."
        )

    @property
    def prevails(self) -> bool:
        return self._leading >= PREVAILS

    @property
    def _leading(self) -> float:
        return (self.n_sq if self.holds else self.n_s - self.n_sq) / self.n_s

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


@dataclass(frozen=True)
class Chapter:
    title: str
    sections: Sequence[Section]

    @property
    def measured(self) -> list[Section]:
        return [section for section in self.sections if not section.status]

    @property
    def summary(self) -> list[Section]:
        """Of the sections that ask the same of the same words, the first."""
        first: dict[object, Section] = {}
        for section in self.measured:
            first.setdefault(frozenset(section.run.phrasing.outcomes.values()), section)
        return list(first.values())


def chapters_of(sections: Sequence[Section]) -> list[Chapter]:
    """By topic, and by corpus if there are several."""
    several = len({section.run.corpus for section in sections}) > 1
    grouped: dict[str, list[Section]] = {}
    for section in sections:
        topic = section.run.definition.topic or "studies"
        title = CHAPTERS.get(topic, capitalised(topic)) + f" in {section.run.corpus}" * several
        grouped.setdefault(title, []).append(section)
    return [Chapter(*chapter) for chapter in grouped.items()]


def run_section(store: Store, run: Run, each: int, is_brief: bool) -> Section:
    """A brief section has the outline alone, and no plot but the heat map."""
    language = run.matches(store).question.selection.corpora[0].language or ""
    section = Section(run.n_s, run.n_sq, run=run, language=language, is_brief=is_brief)
    found = finding_of(store, run)
    is_partial = found.sight and found.sight.seen < found.sight.whole
    section = replace(
        section,
        caveat=found.caveat,
        seen=str(found.sight) if is_partial else "",
        chance=found.chance,
    )
    # Asked for by name, rules are shown whatever stands against them.
    if not run.n_s or (is_brief and found.status != MEASURED):
        return replace(section, status=found.status)
    outline = {line.rule.rank: line for line in run.outline}
    listed = [line.rule for line in outline.values() if line.rule.in_outline or not is_brief]
    listed += [rule for rule in run.rules if rule.rank not in outline and not is_brief]
    examples = examples_of(store, run, listed, each) if each else {}
    links, charts = _links(store, run), {}
    if listed:
        charts["heat"] = plots.heat_map(store, run, listed[: len(outline)][:MOST_HEAT_ROWS])
    if listed and not is_brief:
        charts |= {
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
        charts={k: plot.inline(f"{section.id}{k}") for k, plot in charts.items() if plot},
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
