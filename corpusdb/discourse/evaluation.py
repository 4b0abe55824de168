"""The `discourse evaluate` command."""

from corpusdb.discourse import protocols, results, storage, tables
from corpusdb.discourse.dataset import (
    EVERY_RELATION,
    Dataset,
    Task,
    check_systems,
    read_dataset,
    system_names,
)
from corpusdb.discourse.encoder import DEFAULT_ENCODER
from corpusdb.discourse.lexicons import LexiconName
from corpusdb.discourse.projection import annotated_corpora
from corpusdb.discourse.protocols import Method
from corpusdb.errors import CorpusdbError
from corpusdb.learn.strategies import MANUAL_SYSTEMS, PAPER_SYSTEMS, SYSTEMS
from corpusdb.progress import progress
from corpusdb.rows import Rows
from corpusdb.store.corpora import Names
from corpusdb.store.store import Store

PROTOCOLS = ("nested", "paper", "splits")
PAPER_CAP = 70


def evaluate(
    store: Store,
    *,
    corpus: Names = None,
    protocol: str = "nested",
    system: Names = None,
    features: str = "paper",
    labels: str | None = None,
    implicit: str | None = None,
    lexicon: LexiconName = None,
    mined: Names = None,
    encoder: str = DEFAULT_ENCODER,
    selection: bool = True,
    cap: int | None = None,
    natural: bool = False,
    folds: int = 10,
    fold_by: str | None = None,
    seeds: int | None = None,
    seed: int = 0,
    c: float | None = None,
    iterations: int = 100,
    shuffle_labels: bool = False,
    name: str | None = None,
    replace: bool = False,
) -> Rows:
    """Score classifiers of discourse relations, and save their predictions."""
    fold_by = fold_by or ("relation" if protocol == "paper" else "document")
    _check(protocol, fold_by, folds, seeds, seed)
    if natural and cap is not None:
        raise CorpusdbError("--natural keeps every example, so it cannot go with --cap.")
    splits = protocol == "splits"
    task = Task(
        features,
        labels or ("label" if splits else "core"),
        implicit or (EVERY_RELATION if splits else None),
        lexicon,
        encoder,
        mined,
        cap if cap is not None or natural or splits else PAPER_CAP,
        iterations,
        shuffle_labels,
        c,
    )
    asked = system_names(system)
    by_default = not asked and task.can_use_mined and (features == "paper" or bool(mined))
    with_mined = check_systems(asked, task) or by_default
    notes, done = [], []
    with store.reading(writable=True):
        name = storage.new_name(store, "experiment", name, replace, "evaluation")
        for each in annotated_corpora(store, corpus):
            data = read_dataset(store, each, task, with_mined)
            check_systems(asked or (["AutoOnly"] if mined else []), task, data)
            if by_default and data.manual.all():
                notes.append(f"{each.name}: eight more systems run after `discourse mine`.")
            systems = _systems(data, asked)
            varies = protocol == "nested" or (splits and not {*systems} <= {*MANUAL_SYSTEMS})
            draws = range(seed, seed + (seeds or (5 if varies else 1)))
            with progress(f"Evaluating {each.name}", len(draws)) as advance:
                method = Method(protocol, systems, selection, folds, fold_by, advance)
                runs = {number: list(method.run(data, data.draw(number))) for number in draws}
            described = {
                "folds": None if splits else min(len(run[0].settings) for run in runs.values()),
                "fold_by": None if splits else fold_by,
                "seeds": list(draws),
                "trained_on": "train" if "train" in data.split[data.manual] else "dev",
            }
            done.append((each, data, runs, data.parameters | described))
        with store.writing():
            storage.forget_experiment(store, name)
            for each, data, runs, parameters in done:
                results.add_experiment(store, each, name, protocol, parameters)
                results.add_trials(store, each, name, data, runs, protocol == "paper")
        rows = tables.scores(store, name)
    rows.notes += notes
    return rows


def _systems(data: Dataset, asked: list[str]) -> list[str]:
    """Those asked for, or all that the data allows, always beside the two baselines."""
    systems = {"Majority", "ManOnly", *asked}
    if not asked and not data.manual.all():
        systems.update(PAPER_SYSTEMS)
    elif not asked and (data.task.cap or not data.target.all()):
        systems.add("ManAll")
    return [system for system in SYSTEMS if system in systems]


def _check(protocol: str, fold_by: str, folds: int, seeds: int | None, seed: int) -> None:
    if protocol not in PROTOCOLS:
        raise CorpusdbError(f"--protocol is {', '.join(PROTOCOLS)}, not {protocol}.")
    if fold_by not in ("document", "relation"):
        raise CorpusdbError(f"--fold-by is document or relation, not {fold_by}.")
    if folds < protocols.FEWEST_FOLDS:
        raise CorpusdbError(f"--folds must be at least {protocols.FEWEST_FOLDS}.")
    if seed < 0 or (seeds is not None and seeds < 1):
        raise CorpusdbError("--seeds must be at least 1, and --seed at least 0.")
