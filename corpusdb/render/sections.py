"""What the templates show of a comparison."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from corpusdb.analyses.typology.comparison import compare_measures
from corpusdb.analyses.typology.measures import Measurement
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.selection import Selection
from corpusdb.render import comparison_plots as plots
from corpusdb.render.figures import clipped
from corpusdb.rules.catalog import catalog_study
from corpusdb.rules.findings import MIN_COUNT
from corpusdb.rules.study import Study

OBJECT_ORDER = "nominal-object-order"


class Across(NamedTuple):
    """The values of the template comparison.html."""

    names: Sequence[str]
    studies: Sequence[Study]
    lines: Sequence[Sequence[Measurement]]
    """One for each corpus."""
    notes: Sequence[str]
    charts: Sequence[str]


def axis_titles(studies: Sequence[Study]) -> dict[str, str]:
    """A title alone would not say which order 100% is, so the conclusion follows it."""
    titles = {}
    for study in studies:
        q = study.outcomes.get("holds") or min(study.conclusion.values(), key=len)
        titles[study.name] = f"{clipped(study.title or study.name, 60)}\n({clipped(q, 60)})"
    return titles


def comparison_section(store: Store, studies: Sequence[Study], selection: Selection) -> Across:
    from corpusdb.analyses.typology.distances import Profiles

    found = compare_measures(store, studies, selection)
    records, names = (
        list(found.measurements),
        list(dict.fromkeys(m.name for m in found.measurements)),
    )
    # One measure is plotted against the order that typologists sort languages by.
    partner = catalog_study("subject-order" if names == [OBJECT_ORDER] else OBJECT_ORDER)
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
    drawn = [chart.inline(f"comparison{i}") for i, chart in enumerate(charts)]
    return Across(names, studies, list(lines.values()), found.notes, drawn)
