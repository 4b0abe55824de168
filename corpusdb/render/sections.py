"""What the templates show of a run, and of a comparison."""

import json
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress

from corpusdb.analyses.compare import MIN_COUNT, compare_measures
from corpusdb.analyses.stats import shares
from corpusdb.analyses.typology.measures import Record, measure_name
from corpusdb.engine.corpora import select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.diagnosis import why_empty
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import Selection
from corpusdb.render import comparison_plots as plots
from corpusdb.render.examples import WHOLE_SCOPE, examples_of
from corpusdb.render.figures import clipped
from corpusdb.render.rule_plots import path_plot, precision_plot
from corpusdb.request.parser import parse_scope
from corpusdb.rules.catalog import catalog_study
from corpusdb.rules.conclusions import as_blocks
from corpusdb.rules.rules import hits_of, outline_of
from corpusdb.rules.runs.records import read_runs
from corpusdb.rules.study import Study

MOST_HEAT_ROWS = 40
_PARTNER = "nominal-object-order"
_LINKS = {"refines": "refines", "exception": "is an exception to", "near-duplicate": "is nearly"}


def rules_of(store: Store, run: Record) -> list[Record]:
    return store.records(f"FROM rules WHERE run = {run['run']} ORDER BY rank")


def run_section(store: Store, run: Record, each: int, is_brief: bool) -> Record:
    """A brief section lists only the significant rules, and draws trees only for its outline."""
    study = Study.from_json(run["definition"])
    corpora = select_corpora(store, run["pooled"])
    part = read_runs(store, f"run = {run['run']}")[0].part
    section = run | shares(run["n_s"], run["n_sq"])
    section |= {
        "id": f"run{run['run']}",
        "heading": (run["title"] or run["study"])
        + f": {run['value']}" * (run["value"] is not None)
        + f" ({part})" * bool(part),
        "part": part,
        "gloss": gloss(study),
        "topic": study.topic or "studies",
        "language": corpora[0].language or "",
        "settings": json.loads(run["parameters"]),
    }
    if not run["n_s"]:
        reasons = why_empty(
            Matches(store, Question(parse_scope(run["scope"]), (), Selection(tuple(corpora)))),
            corpora,
        )
        return section | {"reason": reasons[corpora[0].id]}
    rules = rules_of(store, run)
    outline = outline_of(rules)
    depths = {rule["rank"]: depth for rule, depth in outline}
    rest = [r for r in rules if r["rank"] not in depths and (r["significant"] or not is_brief)]
    n_significant = sum(bool(rule["significant"]) for rule in rules)
    listed = [rule for rule, _ in outline] + rest if n_significant or not is_brief else []
    examples = examples_of(store, run, listed, each) if each else {}
    links = _links(store, run)
    charts = {}
    if listed:
        charts = {
            "precision": precision_plot(run, rules, f"#{section['id']}-"),
            "path": path_plot(store, run, rules),
            "heat": plots.heat_map(store, run, [rule for rule, _ in outline][:MOST_HEAT_ROWS]),
        }
    return section | {
        "n_rules": len(rules),
        "n_significant": n_significant,
        "rules": [
            rule
            | {"depth": depths.get(rule["rank"]), "links": links.get(rule["rank"], [])}
            | {"examples": examples.get(rule["rank"], [])}
            | {"has_trees": rule["rank"] in depths or not is_brief}
            | _requests(run, rule)
            for rule in listed
        ],
        "examples": examples.get(WHOLE_SCOPE, []),
        "charts": {k: plot.inline(f"{section['id']}{k}") for k, plot in charts.items() if plot},
    }


def _links(store: Store, run: Record) -> dict[int, list[tuple[str, int]]]:
    links: dict[int, list[tuple[str, int]]] = {}
    for rank, relation, other in store.rows(
        f"SELECT rank, relation, other_rank FROM rule_links WHERE run = {run['run']} "
        "QUALIFY row_number() OVER (PARTITION BY rank ORDER BY jaccard DESC, other_rank) <= 4 "
        "ORDER BY rank, jaccard DESC, other_rank"
    ):
        links.setdefault(rank, []).append((_LINKS.get(relation, relation), other))
    return links


def _requests(run: Record, rule: Record) -> Record:
    words = ["corpusdb", "examples", run["study"], str(rule["rank"]), "--corpus", run["corpus"]]
    return {
        "request": f"{run['scope']}\n{as_blocks(rule['predictor'])}",
        "command": shlex.join(words + ["--value", run["value"]] * (run["value"] is not None)),
        "hits": hits_of(rule),
    }


def gloss(study: Study) -> str | None:
    """Q in words, if the description says "Q is true when …", as the catalog's do."""
    found = re.search(r"Q is true when (.+?)(?:[.;](?!\S)|, [a-z]|$)", study.description or "")
    return found[1] if found else None


def axis_titles(studies: Sequence[Study]) -> dict[str, str]:
    """A title alone would not say which order 100% is, so the conclusion follows it."""
    titles = {}
    for study in studies:
        q = gloss(study) or min(study.conclusion.values(), key=len)
        titles[study.name] = f"{clipped(study.title or study.name, 60)}\n({clipped(q, 60)})"
    return titles


def comparison_section(store: Store, studies: Sequence[Study], selection: Selection) -> Record:
    from corpusdb.analyses.typology.distances import Profiles

    found = compare_measures(store, studies, selection)
    records, names = found.records, list(dict.fromkeys(map(measure_name, found.records)))
    # One measure is plotted against the order that typologists sort languages by.
    partner = catalog_study("subject-order" if names == [_PARTNER] else _PARTNER)
    extra = compare_measures(store, [partner], selection).records if len(names) == 1 else []
    titles = axis_titles([partner, *studies])
    axes = plots.first_measures(extra + records, titles, len(names) + bool(extra))
    first, *others = axes
    pooled = plots.by_language(extra + records)
    charts = [plots.scatter_plot(pooled, {n: axes[n] for n in (first, y)}) for y in others[:3]]
    if len(names) > 2 and len(selection.corpora) > 2:
        with suppress(CorpusdbError):
            charts.append(plots.cluster_plot(Profiles.of_measures(records, found.keys, MIN_COUNT)))
    for name in names if len(names) <= 3 else ():
        charts.append(
            plots.shares_plot([r for r in records if measure_name(r) == name], axes[name])
        )
    lines: dict[str, list[Record]] = {}
    for record in records:
        lines.setdefault(record["corpus"], []).append(record)
    return {
        "names": names,
        "studies": studies,
        "lines": list(lines.values()),
        "notes": found.notes,
        "charts": [chart.inline(f"comparison{i}") for i, chart in enumerate(charts)],
    }
