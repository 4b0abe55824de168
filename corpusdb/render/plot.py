"""Single plots and trees, for papers and notebooks."""

from collections.abc import Sequence
from typing import Unpack

from corpusdb.analyses.compare import MIN_COUNT, compare_measures
from corpusdb.analyses.typology.joining import column_named
from corpusdb.analyses.typology.measures import Studies, find_studies, measure_name, study_names
from corpusdb.engine.corpora import Names
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, nearest
from corpusdb.query.selection import Selection, Where, select
from corpusdb.query.sentences import read_sentences
from corpusdb.render import comparison_plots as across
from corpusdb.render import discourse
from corpusdb.render.examples import examples_of
from corpusdb.render.figures import Plot
from corpusdb.render.rule_plots import path_plot, precision_plot
from corpusdb.render.sections import MOST_HEAT_ROWS, axis_titles, rules_of
from corpusdb.render.trees import Tree
from corpusdb.request import build as sql
from corpusdb.request import syntax
from corpusdb.request.parser import parse_request
from corpusdb.rules.rules import one_run, outline_of

OF_RULES = ("path", "precision", "heatmap")
OF_MEASURES = ("shares", "scatter", "clusters")
OF_EXPERIMENTS = ("scores", "confusions")


def plot(
    store: Store,
    kind: str,
    study: Studies = None,
    *,
    corpus: Names = None,
    value: str | None = None,
    join: Studies = None,
    colour: str | None = None,
    system: str | None = None,
    all: bool = False,
) -> Plot:
    """A plot to `save` or to display.

    `path`, `precision` and `heatmap` show a stored study's rules; `shares`, `scatter` and
    `clusters` measure one, two or many studies; `scores` and `confusions` take an experiment.
    """
    kinds = (*OF_RULES, *OF_MEASURES, *OF_EXPERIMENTS)
    if kind not in kinds:
        hint = nearest(kind, kinds) or f" The kinds are {', '.join(kinds)}."
        raise CorpusdbError(f"No plot is called {kind}.{hint}")
    names = study_names(study, [])
    with store.reading():
        if kind in OF_MEASURES:
            return _of_measures(
                store, kind, names, select(store, corpus=corpus), value, join, colour
            )
        if len(names) > 1 or (kind in OF_RULES and not names):
            raise CorpusdbError(f"Name one {'study' if kind in OF_RULES else 'experiment'}.")
        if kind in OF_RULES:
            return _of_rules(store, kind, names[0], corpus, value, all)
        found = discourse.evaluation(store, names[0] if names else None)
    if kind == "scores":
        return discourse.scores_plot(found)
    ranked = sorted(found["best"], key=lambda s: (s["tested_on"] == "mined", -s["accuracy"]))
    systems = [score["strategy"] for score in ranked]
    for matrix in found["matrices"]:
        if matrix["strategy"].lower() == (system or systems[0]).lower():
            return discourse.confusion_plot(found["labels"], matrix)
    raise CorpusdbError(f"The systems are {', '.join(dict.fromkeys(systems))}, not {system}.")


def _of_rules(
    store: Store, kind: str, study: str, corpus: Names, value: str | None, everything: bool
) -> Plot:
    run = one_run(store, study, corpus, value)
    if not (rules := rules_of(store, run)):
        raise CorpusdbError(f"{study} has no rule on {run['corpus']}.")
    if kind == "precision":
        return precision_plot(run, rules)
    if kind == "path":
        found, lack = path_plot(store, run, rules), "A decision tree has no regularisation path."
    else:
        shown = rules if everything else [rule for rule, _ in outline_of(rules)][:MOST_HEAT_ROWS]
        found = across.heat_map(store, run, shown)
        lack = f"Recount the rules first: `corpusdb compare {study} --rules`."
    if not found:
        raise CorpusdbError(lack)
    return found


def _of_measures(
    store: Store,
    kind: str,
    names: Sequence[str],
    selection: Selection,
    value: str | None,
    join: Studies,
    colour: str | None,
) -> Plot:
    from corpusdb.analyses.typology.distances import Profiles

    studies = find_studies(store, names)
    if len(studies) > {"shares": 1, "scatter": 2}.get(kind, len(studies)):
        raise CorpusdbError("`shares` takes one study, and `scatter` two.")
    found = compare_measures(store, studies, selection, join)
    records = [r for r in found.records if value is None or r["value"] in (None, value)]
    if kind == "clusters":
        return across.cluster_plot(Profiles.of_measures(records, found.keys, MIN_COUNT))
    titles = across.first_measures(records, axis_titles(studies), 1 if kind == "shares" else 2)
    if kind == "scatter":
        colour = colour and column_named(colour, ["scheme", *found.joined])
        return across.scatter_plot(across.by_language(records), titles, colour)
    return across.shares_plot([r for r in records if measure_name(r) in titles], *titles.values())


def tree(
    store: Store,
    request: str | None = None,
    *,
    sent_id: str | None = None,
    study: str | None = None,
    rank: int = 1,
    value: str | None = None,
    exception: bool = False,
    number: int = 1,
    **where: Unpack[Where],
) -> Tree:
    """The tree of a request's match, of a sentence, or of a rule's example or `exception`.

    `number` chooses among them, from 1.
    """
    if bool(study) == bool(request or sent_id):
        raise CorpusdbError("Give a request or a --sent-id, or else a --study with a --rank.")
    if number < 1:
        raise CorpusdbError("--number starts at 1.")
    with store.reading():
        if not study:
            selection = select(store, **where)
            selection = selection.within("sent_id", [sent_id]) if sent_id else selection
            return _of_match(store, selection, parse_request(request or ""), number)
        run = one_run(store, study, where.get("corpus"), value)
        if not (rules := [rule for rule in rules_of(store, run) if rule["rank"] == rank]):
            raise CorpusdbError(f"{study} has no rule {rank} on {run['corpus']}.")
        q = (rules[0]["direction"] == "Q") != exception
        found = examples_of(store, run, rules, number).get(rank, [])
    trees = [example.tree for example in found if example.q == q and example.tree]
    if len(trees) < number:
        kind = "exceptions" if exception else "examples"
        raise CorpusdbError(f"Rule {rank} has {len(trees)} {kind} to draw.")
    return trees[number - 1]


def _of_match(store: Store, selection: Selection, request: syntax.Request, number: int) -> Tree:
    match, names = selection.match(request), syntax.declared_nodes(request.pattern)
    columns = [match.home["sentence"], *(match.node(name)["node"] for name in names)]
    query = sql.to_sql(match.select([*columns]))
    found = store.rows(f"{query} ORDER BY ALL LIMIT 1 OFFSET {int(number) - 1}")
    if not found:
        raise CorpusdbError("There is no match" + f" number {number}" * (number > 1) + ".")
    sentence, *nodes = found[0]
    return Tree(read_sentences(store, [sentence])[sentence], dict(zip(nodes, names, strict=True)))
