"""The `discourse evaluate` command."""

from typing import Annotated, Literal

from corpusdb.commands import Corpora, Option, command
from corpusdb.discourse import options, storage
from corpusdb.discourse.classify import protocols
from corpusdb.discourse.classify.dataset import check_systems, system_names
from corpusdb.discourse.classify.evaluation import Plan, evaluate_relations
from corpusdb.discourse.classify.reading import encode_ahead
from corpusdb.discourse.classify.scores import scores
from corpusdb.discourse.options import Recipe
from corpusdb.discourse.splits import training_parts, warn_of_sud
from corpusdb.discourse.structure.annotation import Annotations, corpora_for
from corpusdb.discourse.structure.evaluation import evaluate_structure
from corpusdb.engine.corpora import Names
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError, warn
from corpusdb.result import Result


@command(group="discourse", writes=True)
def evaluate(
    store: Store,
    *,
    task: options.Task = "relations",
    corpus: Corpora = None,
    train_on: Annotated[
        Names, Option("NAME", "Learn from these corpora, in any language. Default: the one tested.")
    ] = None,
    protocol: Annotated[
        Literal["nested", "paper", "splits"] | None,
        "Choose settings inside the training folds; report every setting, which is optimistic; "
        "or use the corpus's own train, dev and test. Default: nested for relations, if there is "
        "a lexicon; else splits.",
    ] = None,
    system: Annotated[
        Names, Option("NAME", "ManOnly, AutoOnly, Union, AddPred... Default: all that apply.")
    ] = None,
    recipe: Recipe,
    selection: Annotated[bool, "Also select mined examples."] = True,
    natural: Annotated[bool, "Keep the natural distribution, with no cap of 70."] = False,
    folds: Annotated[int, Option("N", "How many folds.", least=protocols.FEWEST_FOLDS)] = 10,
    fold_by: Annotated[Literal["document", "relation"] | None, "Default: document."] = None,
    seeds: Annotated[
        int | None, Option("N", "How many times to redraw the examples. Default: 5.", least=1)
    ] = None,
    seed: options.Seed = 0,
    shuffle_labels: Annotated[bool, "A control: every system should fall to chance."] = False,
    name: Annotated[
        str | None, "The experiment's name. Default: evaluation-1, evaluation-2..."
    ] = None,
    replace: options.Replace = False,
) -> Result:
    """Score models of discourse relations, units, links or connectives, and save their predictions.

    Examples:
      corpusdb discourse evaluate
      corpusdb discourse evaluate --task segmentation
      corpusdb discourse evaluate --features encoder --protocol splits
      corpusdb discourse evaluate --corpus eng.pdtb.gentle --train-on '*.pdtb.*' --features rich
    """
    if natural and recipe.cap:
        raise CorpusdbError("--natural keeps every example, so it cannot go with --cap.")
    if train_on and protocol not in (None, "splits"):
        raise CorpusdbError(
            "--train-on tests on a corpus's splits, so it takes no other --protocol."
        )
    if task != "relations" and (system or shuffle_labels or seeds or protocol == "paper"):
        raise CorpusdbError(
            "--system, --seeds, --shuffle-labels and --protocol paper go with --task relations."
        )
    asked = system_names(system)
    with_mined = check_systems(asked, recipe) or bool(recipe.mined and not asked)
    plan = Plan(protocol, asked, selection, natural, folds, fold_by, seeds, seed, shuffle_labels)
    notes, done = [], False
    with store.reading(writable=True):
        name = storage.new_name(store, "experiment", name, replace, "evaluation")
        corpora = corpora_for(store, task, corpus)
        pool = training_parts(store, corpora_for(store, task, train_on)) if train_on else []
        warn_of_sud([*corpora, *(part.corpus for part in pool)])
        if task == "relations":
            for each in [*corpora, *(part.corpus for part in pool)]:
                encode_ahead(store, each, recipe, with_mined and each in corpora)
        annotations = Annotations(store, recipe.encoder_in_use)
        with store.writing():
            storage.forget_experiment(store, name)
            for each in corpora:
                try:
                    if task == "relations":
                        notes += evaluate_relations(store, name, each, pool, recipe, plan)
                    else:
                        evaluate_structure(
                            annotations, name, each, pool, task, protocol, folds, recipe.lexicon
                        )
                    done = True
                except storage.UnsuitedCorpus as error:
                    if each is corpora[-1] and not done:
                        raise
                    warn(f"{each.name} is not evaluated. {error}")
        rows = scores(store, name)
    rows.notes += notes
    return rows
