"""Single plots and trees, for papers and notebooks."""

from dataclasses import replace as changed
from typing import Annotated, Literal

from corpusdb.commands import Corpora, File, Files, Languages, Option, Unit, Where, command
from corpusdb.discourse.documents import read_document
from corpusdb.engine.corpora import Names, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.query.listing import marks_of
from corpusdb.query.matches import Matches
from corpusdb.query.question import Question
from corpusdb.query.selection import select
from corpusdb.query.sentences import read_sentences
from corpusdb.render import discourse
from corpusdb.render.across import ACROSS_CORPORA, WITH_INTERVALS, plot_across
from corpusdb.render.document import document_plot
from corpusdb.render.examples import examples_of
from corpusdb.render.figures import Plot
from corpusdb.render.heat import MOST_HEAT_ROWS, heat_map
from corpusdb.render.rule_plots import path_plot, precision_plot
from corpusdb.render.trees import Tree
from corpusdb.request.parser import parse_request
from corpusdb.result import Result
from corpusdb.rules.catalog import study_names
from corpusdb.rules.runs.records import Run, one_run

OF_RULES = ("path", "precision", "heatmap")

PlotKind = Literal[
    "path", "precision", "heatmap", "shares", "scatter", "clusters", "directions", "entropy",
    "lengths", "implication", "scores", "confusions", "document", "tree",
]  # fmt: skip
Value = Annotated[str | None, "For a conclusion with several values, this one."]
SentId = Annotated[str | None, "For a tree, this sentence."]
Rank = Annotated[int, Option("N", "For a tree, an example of this rule of the study.", least=1)]
IsException = Annotated[bool, "For a tree, an exception to the rule."]
Number = Annotated[int, Option("N", "Which match, example, exception or document.", least=1)]


@command(gives=Plot | Tree)
def plot(
    store: Store,
    kind: PlotKind,
    study: Files = None,
    *,
    output: Annotated[
        File | None,
        Option("FILE", "A .svg, .png or .pdf.", aliases=("-o",), unless_typed="{kind}.svg"),
    ] = None,
    corpus: Corpora = None,
    language: Languages = None,
    value: Value = None,
    unit: Unit = None,
    join: Annotated[
        Files, Option("TABLE", "For scatter, a table or CSV file to join by language.")
    ] = (),
    colour: Annotated[
        str | None,
        Option(
            "COLUMN",
            "For scatter, colour by family, genus or a joined column.",
            aliases=("--color",),
        ),
    ] = None,
    system: Annotated[
        str | None, "For confusions or a document, this system's. Default: the most accurate."
    ] = None,
    all: Annotated[bool, "For heatmap, every rule, not only the outline."] = False,
    document: Annotated[
        str | None, Option("NAME", "For a document, this one. Default: by --number.")
    ] = None,
    request: Annotated[str | None, "For a tree, a match of this Grew request."] = None,
    sent_id: SentId = None,
    rank: Rank = 1,
    exception: IsException = False,
    number: Number = 1,
    replace: Annotated[bool, "Overwrite what is there."] = False,
) -> Result:
    """Draw a plot or a tree, and save it as SVG, PNG or PDF.

    KIND is path, precision or heatmap for a stored study's rules; shares, scatter or clusters for
    one, two or many studies across corpora, and implication for two; directions, entropy or
    lengths for word order as a whole; scores or confusions for a discourse experiment; document
    for a text's discourse relations, beside those of an experiment if one is named; or tree.

    Examples:
      corpusdb plot path subject-inversion --output path.pdf
      corpusdb plot scatter object-order adposition-order --colour family
      corpusdb plot tree subject-inversion --rank 1 --output example.png
    """
    names = study_names(study, [])
    drawn: Plot | Tree
    if unit and kind not in WITH_INTERVALS:
        raise CorpusdbError(f"--unit is for the intervals of {' and '.join(WITH_INTERVALS)}.")
    if language:
        corpus = [each.name for each in select_corpora(store, corpus, language)]
    if kind in ACROSS_CORPORA:
        with store.reading():
            selection = changed(select(store, Where(corpus)), unit=unit)
            drawn = plot_across(store, kind, names, selection, value, join, colour)
    elif kind == "document":
        if len(names) > 1:
            raise CorpusdbError("Name one experiment.")
        with store.reading():
            found = read_document(store, corpus, document, next(iter(names), None), system, number)
        drawn = document_plot(found)
    elif kind != "tree":
        drawn = _plot(store, kind, names, corpus, value, system, all)
    elif len(names) > 1:
        raise CorpusdbError("Name one study.")
    else:
        drawn = tree(
            store,
            request,
            sent_id=sent_id,
            study=next(iter(names), None),
            rank=rank,
            value=value,
            exception=exception,
            number=number,
            where=Where(corpus),
        )
    if output:
        drawn.save(output, replace=replace)
    return Result(["plot", "file"], [[kind, output]], value=drawn)


def _plot(
    store: Store,
    kind: str,
    names: list[str],
    corpus: Names,
    value: str | None,
    system: str | None,
    all: bool,
) -> Plot:
    with store.reading():
        if len(names) > 1 or (kind in OF_RULES and not names):
            raise CorpusdbError(f"Name one {'study' if kind in OF_RULES else 'experiment'}.")
        if kind in OF_RULES:
            return plot_of_run(store, one_run(store, names[0], corpus, value), kind, all)
        found = discourse.evaluation(store, names[0] if names else None)
    if kind == "scores":
        return discourse.scores_plot(found)
    systems = [matrix.system["strategy"] for matrix in found.matrices]
    for name, matrix in zip(systems, found.matrices, strict=True):
        if name.lower() == (system or systems[0]).lower():
            return discourse.confusion_plot(matrix)
    raise CorpusdbError(f"The systems are {', '.join(dict.fromkeys(systems))}, not {system}.")


def plot_of_run(store: Store, run: Run, kind: str, everything: bool = False) -> Plot:
    if not run.rules:
        raise CorpusdbError(f"{run.study} has no rule on {run.where}.")
    if kind == "precision":
        return precision_plot(run)
    if kind == "path":
        found, lack = path_plot(store, run), "A decision tree has no regularisation path."
    else:
        shown = [line.rule for line in run.lines(everything)]
        found = heat_map(store, run, shown if everything else shown[:MOST_HEAT_ROWS])
        lack = f"Recount the rules first: `corpusdb compare {run.study} --rules`."
    if not found:
        raise CorpusdbError(lack)
    return found


@command(python_only=True)
def tree(
    store: Store,
    request: str | None = None,
    *,
    sent_id: SentId = None,
    study: Annotated[str | None, "A stored study."] = None,
    rank: Rank = 1,
    value: Value = None,
    exception: IsException = False,
    number: Number = 1,
    where: Where,
) -> Tree:
    """The tree of a request's match, of a sentence, or of a rule's example or exception."""
    if bool(study) == bool(request or sent_id):
        raise CorpusdbError("Give a request or a --sent-id, or else a --study with a --rank.")
    with store.reading():
        if not study:
            selection = select(store, where)
            selection = selection.within("sent_id", [sent_id]) if sent_id else selection
            return _of_match(
                Matches(store, Question(parse_request(request or ""), (), selection)), number
            )
        run = one_run(store, study, where.corpus, value)
        rule = run.rule(rank)
        q = (rule.direction == "Q") != exception
        found = examples_of(store, run, [rule], number).get(rank, [])
    trees = [example.tree for example in found if example.q == q and example.tree]
    if len(trees) < number:
        kind = "exceptions" if exception else "examples"
        raise CorpusdbError(f"Rule {rank} has {len(trees)} {kind} to draw.")
    return trees[number - 1]


def _of_match(matches: Matches, number: int) -> Tree:
    if matches.question.kind.listing:
        raise CorpusdbError("A relation may span sentences. `corpusdb find --tree` draws them.")
    if not (found := matches.store.rows(matches.page_query(1, number - 1))):
        raise CorpusdbError("There is no match" + f" number {number}" * (number > 1) + ".")
    sentence, *nodes = found[0]
    names = marks_of(matches.question.scope.nodes, nodes)
    return Tree(read_sentences(matches.store, [sentence])[sentence], names)
