"""The `discourse train` command."""

from typing import Annotated

from corpusdb.commands import Corpora, Option, command
from corpusdb.discourse import options, storage
from corpusdb.discourse.classify.dataset import check_systems, system_names
from corpusdb.discourse.classify.reading import encode_ahead
from corpusdb.discourse.classify.training import train_relations
from corpusdb.discourse.options import Recipe
from corpusdb.discourse.splits import Part, training_parts, warn_of_sud
from corpusdb.discourse.structure.annotation import corpora_for
from corpusdb.discourse.structure.training import train_structure
from corpusdb.engine.corpora import Names, as_list, select_corpora
from corpusdb.engine.store import Store
from corpusdb.errors import CorpusdbError
from corpusdb.learn.strategies import MANUAL_SYSTEMS
from corpusdb.learn.threads import one_thread
from corpusdb.progress import progress
from corpusdb.result import Result


@command(group="discourse", writes=True)
def train(
    store: Store,
    model: Annotated[str | None, "The name to store it under. Default: model-1, model-2..."] = None,
    *,
    name: Annotated[str | None, "The same as MODEL."] = None,
    task: options.Task = "relations",
    corpus: Corpora = None,
    system: Annotated[
        str, Option("NAME", "ManAll, ManOnly, AutoOnly, Union, AddPred...")
    ] = "ManAll",
    recipe: Recipe,
    selection: Annotated[bool, "Select mined examples by confidence."] = False,
    split: Annotated[
        Names, Option("NAME", "Learn from this split. Default: train, or else dev.")
    ] = None,
    seed: options.Seed = 0,
    replace: options.Replace = False,
) -> Result:
    """Train a model on one corpus or several, and store its weights.

    With --task segmentation or attachment, it learns to find units, link them and label the links.

    Examples:
      corpusdb discourse train four-way --corpus fra.sdrt.annodis
      corpusdb discourse train parser --task segmentation --corpus fra.sdrt.annodis
      corpusdb discourse train pooled --corpus '*.rst.*'
      corpusdb discourse train mined-only --system AutoOnly
    """
    [system] = system_names(system)
    if selection and system in MANUAL_SYSTEMS:
        raise CorpusdbError(f"--selection chooses mined examples, and {system} uses none.")
    if task != "relations" and system not in MANUAL_SYSTEMS:
        raise CorpusdbError(f"{system} goes with --task relations.")
    with_mined = check_systems([system], recipe)
    with store.reading(writable=True):
        name = storage.new_name(store, "model", model or name, replace, "model")
        is_alone = system == "AutoOnly" and not selection and recipe.mined_sample != "matched"
        if is_alone and (alone := _mined_pool(store, corpus, recipe)):
            pool = alone
        else:
            corpora = corpora_for(store, task, corpus)
            if len(corpora) > 1 and not corpus:
                names = ", ".join(each.name for each in corpora)
                raise CorpusdbError(f"Choose a --corpus to train on, or several: {names}.")
            pool = training_parts(store, corpora, as_list(split))
        warn_of_sud([part.corpus for part in pool])
        if task != "connectives":
            for part in pool:
                encode_ahead(store, part.corpus, recipe, with_mined and part is pool[0])
        with store.writing(), progress(f"Training {name}"), one_thread():
            if task == "relations":
                return train_relations(store, name, pool, recipe, system, selection, seed)
            return train_structure(store, name, pool, task, recipe, system, seed)


def _mined_pool(store: Store, names: Names, recipe: Recipe) -> list[Part]:
    """AutoOnly needs no annotation: its corpus only says which language the model is for."""
    having = store.column("SELECT DISTINCT corpus FROM relations WHERE source = 'mined'")
    found = [c for c in select_corpora(store, names or recipe.mined) if names or c.name in having]
    return [Part(found[0], [])] if len({each.language for each in found}) == 1 else []
