"""The `discourse` commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from corpusdb.cli import options
from corpusdb.cli.session import command
from corpusdb.result import Result

if TYPE_CHECKING:
    from corpusdb.engine.store import Store

_RULES = ["both-units", "second-unit"]
_RULE_HELP = "Where an implicit relation may have no connective. Default: both-units, the paper's."

Decorator = Callable[[Any], Any]
_lexicon: Decorator = click.option(
    "--lexicon",
    metavar="NAME|FILE",
    help="Default: the one last projected, the only one loaded, or the bundled French one.",
)
_parser: Decorator = click.option(
    "--parser", metavar="MODEL", help="The spaCy model for raw text. Default: fr_core_news_md."
)
_seed: Decorator = click.option("--seed", type=int, help="Default: 0.")
_task: Decorator = options.together(
    options.corpus,
    click.option(
        "--features",
        type=click.Choice(["paper", "rich", "encoder"]),
        help="The paper's; those and words, connectives and position; all that and an encoder.",
    ),
    click.option(
        "--labels",
        type=click.Choice(["core", "label", "orig_label"]),
        help="The paper's four relations, or a column of the corpus's own labels.",
    ),
    click.option(
        "--implicit",
        type=click.Choice([*_RULES, "off"]),
        help=f"{_RULE_HELP} With off, explicit relations count too.",
    ),
    _lexicon,
    options.several("--mined", "NAME", "A mined corpus. Default: all in the same language."),
    click.option("--encoder", metavar="NAME|FOLDER", help="Default: FacebookAI/xlm-roberta-base."),
    click.option("--cap", type=int, help="At most this many annotated examples per label."),
    click.option("--c", type=float, help="The inverse L2 penalty. Default: 0.1, or tuned."),
    click.option("--iterations", type=int, help="At most this many per fit. Default: 100."),
    _seed,
    options.flag("--replace", "Replace the result that has this name."),
)


def _set(given: dict[str, Any]) -> dict[str, Any]:
    """Leave out the options that were not given, so that the function's defaults apply."""
    return {name: value for name, value in given.items() if value is not None}


@command()
@click.argument("path", required=False)
@click.option("--name", help="Default: the file's name.")
@click.option("--language", metavar="CODE", help="Default: from its forms.")
@options.flag("--replace", "Replace a different lexicon of the same name.")
def lexicon(store: "Store", **given: Any) -> Result:
    """Load a connective lexicon (LexConn, DiMLex or CSV), or list those loaded.

    Examples:
      corpusdb discourse lexicon Lexconn.xml
      corpusdb discourse lexicon starter-fr
    """
    from corpusdb.discourse.connectives.lexicons import lexicon

    return lexicon(store, **given)


@command()
@options.corpus
@_lexicon
@click.option("--implicit", type=click.Choice(_RULES), help=_RULE_HELP)
def project(store: "Store", **given: Any) -> Result:
    """Find a lexicon's connectives, and mark each relation as explicit or implicit.

    Examples:
      corpusdb discourse project --lexicon Lexconn.xml --implicit second-unit
    """
    from corpusdb.discourse.connectives.projection import project

    return project(store, **_set(given))


@command()
@click.argument("paths", nargs=-1, required=True)
@click.option("--name", help="The corpus's name. Default: the file's or folder's.")
@_parser
@options.flag("--replace", "Replace different data under the same name.")
@options.drop_results
def parse(store: "Store", **given: Any) -> Result:
    """Parse raw text (.txt, .jsonl) with spaCy, and load it as a corpus.

    Examples:
      corpusdb discourse parse articles/ --name Articles
    """
    from corpusdb.corpus.raw_text import parse

    return parse(store, **_set(given))


@command()
@click.argument("paths", nargs=-1)
@options.several("--corpus", "NAME", "A corpus or a glob. Default: all with no annotated relation.")
@_lexicon
@_parser
@_seed
@options.flag("--replace", "Replace the examples mined before.")
@options.drop_results
def mine(store: "Store", **given: Any) -> Result:
    """Make examples of implicit relations by removing unambiguous connectives.

    PATHS, CoNLL-U or raw text, are loaded first.

    Examples:
      corpusdb discourse mine --corpus Wikipedia --lexicon Lexconn.xml
      corpusdb discourse mine articles.jsonl
    """
    from corpusdb.corpus.raw_text import mine

    return mine(store, **_set(given))


@command()
@_task
@click.option(
    "--protocol",
    type=click.Choice(["nested", "paper", "splits"]),
    help="Choose settings inside the training folds (default); report every setting, which is "
    "optimistic; or use the corpus's own train, dev and test.",
)
@options.several(
    "--system", "NAME", "ManOnly, AutoOnly, Union, AddPred... Default: all that apply."
)
@click.option("--selection/--no-selection", default=True, help="Also select mined examples.")
@options.flag("--natural", "Keep the natural distribution, with no cap of 70.")
@click.option("--folds", type=int, help="Default: 10.")
@click.option("--fold-by", type=click.Choice(["document", "relation"]), help="Default: document.")
@click.option("--seeds", type=int, help="How many times to redraw the examples. Default: 5.")
@options.flag("--shuffle-labels", "A control: every system should fall to chance.")
@click.option("--name", help="The experiment's name. Default: evaluation-1, evaluation-2...")
def evaluate(store: "Store", **given: Any) -> Result:
    """Score classifiers of discourse relations, and save their predictions.

    Examples:
      corpusdb discourse evaluate
      corpusdb discourse evaluate --features rich --implicit second-unit
      corpusdb discourse evaluate --features encoder --protocol splits
    """
    from corpusdb.discourse.classify.evaluation import evaluate

    return evaluate(store, **_set(given))


@command()
@click.argument("experiment", required=False)
def scores(store: "Store", **given: Any) -> Result:
    """Print an evaluation's scores again. Default: the latest.

    Examples:
      corpusdb discourse scores evaluation-1 --format csv
    """
    from corpusdb.discourse.classify.scores import scores

    return scores(store, **given)


@command()
@click.argument("experiment", required=False)
@click.option("--system", metavar="NAME", help="Only this one, such as AddPred+selec.")
def confusions(store: "Store", **given: Any) -> Result:
    """Count gold labels against predicted ones. Default: the latest evaluation.

    Examples:
      corpusdb discourse confusions --system ManOnly
    """
    from corpusdb.discourse.classify.scores import confusions

    return confusions(store, **given)


@command()
@click.argument("model", required=False)
@click.option("--name", help="The same as MODEL. Default: model-1, model-2...")
@_task
@click.option("--system", metavar="NAME", help="Default: ManAll.")
@options.flag("--selection", "Select mined examples by confidence.")
@options.several("--split", "NAME", "Learn from this split. Default: all but test.")
def train(store: "Store", model: str | None, name: str | None, **given: Any) -> Result:
    """Train a classifier of discourse relations, and store its weights.

    Examples:
      corpusdb discourse train four-way --corpus fra.sdrt.annodis
      corpusdb discourse train mined-only --system AutoOnly
    """
    from corpusdb.discourse.classify.training import train

    return train(store, model or name, **_set(given))


@command()
@click.argument("trained", required=False, metavar="[MODEL]")
@click.option("--model", help="The same as MODEL. Default: the only one.")
@options.corpus
@options.several("--split", "NAME", "Only train, dev or test.")
@options.flag("--adjacent", "Label adjacent sentences even if the corpus has annotated pairs.")
@click.option("--name", help="The experiment's name. Default: prediction-1, prediction-2...")
@options.flag("--replace", "Replace the experiment that has this name.")
def predict(store: "Store", trained: str | None, model: str | None, **given: Any) -> Result:
    """Label a corpus's annotated pairs or, if it has none, its adjacent sentences.

    Examples:
      corpusdb discourse predict four-way --corpus Articles --format csv
    """
    from corpusdb.discourse.classify.prediction import predict

    return predict(store, trained or model, **given)


@command()
@options.several("--experiment", "NAME", "An experiment, with its predictions and scores.")
@options.several("--model", "NAME", "A trained model.")
@options.several("--lexicon", "NAME", "A lexicon, with the connectives that it found.")
def drop(store: "Store", **given: Any) -> Result:
    """Remove experiments, models or lexicons.

    Examples:
      corpusdb discourse drop --experiment evaluation-1
    """
    from corpusdb.discourse.storage import drop

    return drop(store, **given)


@click.group(
    commands=[lexicon, project, parse, mine, evaluate, scores, confusions, train, predict, drop]
)
def discourse() -> None:
    """Mine, classify and predict discourse relations."""


COMMANDS = [discourse]
