"""Measuring corpora for each kind of plot that compares them."""

from collections.abc import Sequence
from dataclasses import replace

from corpusdb.analyses.typology.comparison import (
    compare_entropies,
    compare_lengths,
    compare_measures,
    named_studies,
)
from corpusdb.analyses.typology.implications import Implication
from corpusdb.analyses.typology.joining import column_named
from corpusdb.analyses.typology.measures import HEAD_DIRECTION
from corpusdb.commands import Files
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.formats.languages import FACTS
from corpusdb.query.selection import Selection
from corpusdb.query.units import NONE
from corpusdb.render import comparison_plots as plots
from corpusdb.render.figures import Plot, clipped
from corpusdb.render.sections import axis_titles
from corpusdb.render.typology_plots import directions_plot, implication_plot, scores_plot
from corpusdb.rules.findings import MIN_COUNT

ACROSS_CORPORA = (
    *("shares", "scatter", "clusters"),
    *("directions", "entropy", "lengths", "implication"),
)
WITH_INTERVALS = ("shares", "scatter")
_MOST_STUDIES = {"shares": 1, "scatter": 2, "directions": 0, "entropy": 1, "lengths": 0}


def plot_across(
    store: Store,
    kind: str,
    names: Sequence[str],
    selection: Selection,
    value: str | None = None,
    join: Files = None,
    colour: str | None = None,
    link: plots.Link = None,
) -> Plot:
    is_of_all_words = not names and kind in ("directions", "entropy", "lengths")
    studies = [] if is_of_all_words else named_studies(store, names)
    if len(studies) > (most := _MOST_STUDIES.get(kind, len(studies))):
        raise CorpusdbError(f"`{kind}` takes {('no study', 'one study', 'two studies')[most]}.")
    if kind == "lengths":
        scores = compare_lengths(store, selection).measurements
        return scores_plot(scores, "length", "Mean dependency length, in words")
    if kind == "entropy":
        scores = compare_entropies(store, studies or [HEAD_DIRECTION], selection).measurements
        what = (
            studies[0].title or studies[0].name if studies else "Head direction, given the relation"
        )
        return scores_plot(scores, "entropy", f"{clipped(what, 60)}\n(entropy in bits)")
    if kind not in WITH_INTERVALS:
        selection = replace(selection, unit=NONE)
    found = compare_measures(store, studies or [HEAD_DIRECTION], selection, join)
    records = [r for r in found.measurements if None in (value, r.value) or str(r.value) == value]
    if kind == "directions":
        return directions_plot(plots.by_language(records), link)
    if kind == "implication":
        return implication_plot(Implication.of(studies, records), link)
    if kind == "clusters":
        from corpusdb.analyses.typology.distances import Profiles

        return plots.cluster_plot(Profiles.of_measures(records, found.keys, MIN_COUNT))
    if found.split_by:
        raise CorpusdbError("Head direction has its own plot, `directions`.")
    titles = plots.first_measures(records, axis_titles(studies), most)
    if kind == "scatter":
        colour = colour and column_named(colour, ["scheme", *found.joined, *FACTS])
        return plots.scatter_plot(plots.by_language(records), titles, colour, link)
    [(name, title)] = titles.items()
    return plots.shares_plot([r for r in records if r.name == name], title, link)
