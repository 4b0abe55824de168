"""What the templates show of a run, and of a comparison."""

import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from corpusdb.analyses.typology.comparison import compare_measures
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.emptiness import why_empty
from corpusdb.query.selection import Selection
from corpusdb.query.shares import Share
from corpusdb.render import comparison_plots as plots
from corpusdb.render.examples import WHOLE_SCOPE, Example, examples_of, matches_of
from corpusdb.render.figures import clipped
from corpusdb.render.rule_plots import path_plot, precision_plot
from corpusdb.rules.catalog import catalog_study
from corpusdb.rules.findings import MIN_COUNT
from corpusdb.rules.runs.records import Rule, Run
from corpusdb.rules.study import Study

MOST_HEAT_ROWS = 40
_PARTNER = "nominal-object-order"
_LINKS = {"refines": "refines", "exception": "is an exception to", "near-duplicate": "is nearly"}


@dataclass(frozen=True)
class ShownRule:
    rule: Rule
    depth: int | None
    """In the outline, if it is there."""
    links: Sequence[tuple[str, int]]
    examples: Sequence[Example]
    has_trees: bool
    request: str
    command: str


@dataclass(frozen=True, kw_only=True)
class Section(Share):
    run: Run
    language: str
    reason: str | None = None
    """Why there is no data."""
    rules: Sequence[ShownRule] = ()
    examples: Sequence[Example] = ()
    """Of the whole scope."""
    charts: Mapping[str, str] = field(default_factory=dict)

    @property
    def design_effect(self) -> float:
        return self.run.design_effect or 1.0

    @property
    def id(self) -> str:
        return f"run{self.run.run}"

    @property
    def heading(self) -> str:
        run = self.run
        return (
            run.title
            + f": {run.value}" * (run.value is not None)
            + f" ({run.part})" * bool(run.part)
        )

    @property
    def gloss(self) -> str | None:
        return gloss(self.run.definition)

    @property
    def n_significant(self) -> int:
        return sum(bool(rule.significant) for rule in self.run.rules)


def run_section(store: Store, run: Run, each: int, is_brief: bool) -> Section:
    """A brief section lists only the significant rules, and draws trees only for its outline."""
    matches = matches_of(store, run)
    corpora = matches.question.selection.corpora
    section = Section(run.n_s, run.n_sq, run=run, language=corpora[0].language or "")
    if not run.n_s:
        return replace(section, reason=why_empty(matches, corpora)[corpora[0].id])
    depths = {rule.rank: depth for rule, depth in run.outline}
    outline = [rule for rule, _ in run.outline]
    rest = [r for r in run.rules if r.rank not in depths and (r.significant or not is_brief)]
    listed = outline + rest if section.n_significant or not is_brief else []
    examples = examples_of(store, run, listed, each) if each else {}
    links = _links(store, run)
    charts = {}
    if listed:
        charts = {
            "precision": precision_plot(run, f"#{section.id}-"),
            "path": path_plot(store, run),
            "heat": plots.heat_map(store, run, outline[:MOST_HEAT_ROWS]),
        }
    which = ["--corpus", run.corpus, *(["--value", run.value] if run.value is not None else [])]
    return replace(
        section,
        rules=[
            ShownRule(
                rule,
                depths.get(rule.rank),
                links.get(rule.rank, []),
                examples.get(rule.rank, []),
                has_trees=rule.rank in depths or not is_brief,
                request=f"{run.scope}\n{rule.predictor}",
                command=shlex.join(["corpusdb", "examples", run.study, str(rule.rank), *which]),
            )
            for rule in listed
        ],
        examples=examples.get(WHOLE_SCOPE, []),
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


def gloss(study: Study) -> str | None:
    return study.outcomes.get("holds")


def axis_titles(studies: Sequence[Study]) -> dict[str, str]:
    """A title alone would not say which order 100% is, so the conclusion follows it."""
    titles = {}
    for study in studies:
        q = gloss(study) or min(study.conclusion.values(), key=len)
        titles[study.name] = f"{clipped(study.title or study.name, 60)}\n({clipped(q, 60)})"
    return titles


def comparison_section(
    store: Store, studies: Sequence[Study], selection: Selection
) -> dict[str, object]:
    from corpusdb.analyses.typology.distances import Profiles

    found = compare_measures(store, studies, selection)
    records, names = (
        list(found.measurements),
        list(dict.fromkeys(m.name for m in found.measurements)),
    )
    # One measure is plotted against the order that typologists sort languages by.
    partner = catalog_study("subject-order" if names == [_PARTNER] else _PARTNER)
    extra = (
        list(compare_measures(store, [partner], selection).measurements) if len(names) == 1 else []
    )
    titles = axis_titles([partner, *studies])
    axes = plots.first_measures(extra + records, titles, len(names) + bool(extra))
    first, *others = axes
    pooled = plots.by_language(extra + records)
    charts = [plots.scatter_plot(pooled, {n: axes[n] for n in (first, y)}) for y in others[:3]]
    if len(names) > 2 and len(selection.corpora) > 2:
        with suppress(CorpusdbError):
            charts.append(plots.cluster_plot(Profiles.of_measures(records, found.keys, MIN_COUNT)))
    for name in names if len(names) <= 3 else ():
        charts.append(plots.shares_plot([r for r in records if r.name == name], axes[name]))
    lines: dict[str, list[Measurement]] = {}
    for record in records:
        lines.setdefault(record.corpus, []).append(record)
    return {
        "names": names,
        "studies": studies,
        "lines": list(lines.values()),
        "notes": found.notes,
        "charts": [chart.inline(f"comparison{i}") for i, chart in enumerate(charts)],
    }
