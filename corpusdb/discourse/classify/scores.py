"""The stored scores and confusions of an experiment, laid out as in the paper's Tables 3 to 5."""

from functools import partial
from typing import Annotated

from corpusdb.commands import Option, command
from corpusdb.discourse import storage
from corpusdb.discourse.classify.answers import Answers
from corpusdb.discourse.classify.parameters import EvaluationParameters
from corpusdb.discourse.labels import CORE_LABELS, in_order
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError
from corpusdb.result import Hint, Kind, Result

SYSTEM = ("corpus", "strategy", "setting", "tested_on")
_WIDEST_TABLE = 6
# With n differences, the two-sided signed-rank test gives at least 2 / 2^n.
_FEWEST_COMPARED = 6


@command(group="discourse")
def scores(store: Store, experiment: str | None = None) -> Result:
    """Print an evaluation's scores again. Default: the latest.

    Examples:
      corpusdb discourse scores evaluation-1 --format csv
    """
    with store.reading():
        where = f"WHERE experiment = {literal(experiment := _named(store, experiment))}"
        if store.value(f"SELECT count(*) FROM detection_scores {where}"):
            return _detection_scores(store, experiment)
        records = store.records(
            f"""SELECT corpus, experiment, strategy, mode(setting ORDER BY seed) AS setting,
                       tested_on, round(avg(n))::INT AS n, count(*) AS seeds,
                       avg(accuracy) AS accuracy, stddev(accuracy) AS sd, median(p) AS p,
                       avg(majority) AS majority, min(compared) AS compared,
                       avg(macro_f1) AS macro_f1, list(f1) AS f1,
                       mode(confusion ORDER BY seed) AS top_confusion,
                       row_number() OVER (PARTITION BY corpus, strategy, tested_on
                           ORDER BY avg(accuracy) DESC, line) = 1 AS optimistic_best
                FROM scores {where} GROUP BY corpus, experiment, line, strategy, tested_on
                ORDER BY corpus, contains(strategy, '+'), line"""
        )
        runs = store.rows(
            f"SELECT corpus, protocol, parameters FROM experiments {where} ORDER BY 1"
        )
    if not records:
        raise CorpusdbError(f"{experiment} holds predictions but no scores; see `predictions`.")
    labels = in_order({label for record in records for f1 in record["f1"] for label in f1})
    for record in records:
        for label in labels:
            values = [f1[label] for f1 in record["f1"] if label in f1]
            record[f"f1_{label}"] = sum(values) / len(values) if values else None
    optimistic = runs[0][1] == "paper"
    first = ["strategy", "setting", "tested_on", "n", "accuracy", "sd", "p"]
    f1s, last = [f"f1_{label}" for label in labels], ["optimistic_best"] * optimistic
    kinds = dict.fromkeys(["accuracy", "sd", "majority", "macro_f1", *f1s], Kind.SHARE) | {
        "p": Kind.P_VALUE
    }
    columns = ["corpus", "experiment", *first, "seeds", "macro_f1", *f1s, "top_confusion", *last]
    columns.append("majority")
    shown = ["corpus"] * (len(runs) > 1) + [*first[:-1], "majority", "macro_f1", "p"]
    shown += [*(f1s if len(f1s) <= _WIDEST_TABLE else []), "top_confusion", *last]
    shown = [name for name in shown if any(record[name] is not None for record in records)]
    name = records[0]["experiment"]
    notes = []
    for corpus, protocol, text in runs:
        parameters = EvaluationParameters.from_json(text)
        notes += [_describe(corpus, protocol, parameters), *parameters.left_out(corpus)]
        tests = {(r["tested_on"], r["compared"]) for r in records if r["corpus"] == corpus}
        notes += [
            _too_few(corpus, on, n, "document" if on != "folds" else "fold")
            for on, n in sorted(test for test in tests if test[1] and test[1] < _FEWEST_COMPARED)
        ]
    notes.append(
        Hint(f"Saved as {name}. `corpusdb discourse confusions {name}` shows every error count.")
    )
    summary, behind = Result.of(records, shown, kinds=kinds), partial(Answers, store, name)
    return Result.of(records, columns, kinds=kinds, notes=notes, summary=summary, behind=behind)


def _too_few(corpus: str, tested_on: str, n: int, what: str) -> str:
    where = "" if tested_on == "folds" else f" in {tested_on}"
    return (
        f"{corpus}: with only {n} {what}{'s' * (n > 1)}{where}, p cannot fall below "
        f"{min(1, 2 / 2**n):.2g}, so it says nothing against a difference."
    )


def _detection_scores(store: Store, experiment: str) -> Result:
    where = f"WHERE experiment = {literal(experiment)}"
    records = store.records(
        f"""SELECT corpus, experiment, strategy, units, tested_on, gold, predicted, correct,
                   correct / nullif(predicted, 0) AS precision, correct / nullif(gold, 0) AS recall,
                   2 * correct / nullif(gold + predicted, 0) AS f1
            FROM detection_scores {where} ORDER BY corpus, line"""
    )
    notes = store.column(f"SELECT parameters ->> 'method' FROM experiments {where} ORDER BY corpus")
    columns = [name for name in records[0] if name != "units" or records[0][name]]
    hidden = ["experiment", "correct"] + ["corpus"] * (len(notes) == 1)
    kinds = dict.fromkeys(["precision", "recall", "f1"], Kind.SHARE)
    summary = Result.of(records, [name for name in columns if name not in hidden], kinds=kinds)
    notes.append(Hint(f"Saved as {experiment}."))
    return Result.of(records, columns, kinds=kinds, notes=notes, summary=summary)


@command(group="discourse")
def confusions(
    store: Store,
    experiment: str | None = None,
    *,
    system: Annotated[str | None, Option("NAME", "Only this one, such as AddPred+selec.")] = None,
) -> Result:
    """Count gold labels against predicted ones. Default: the latest evaluation.

    Examples:
      corpusdb discourse confusions --system ManOnly
    """
    keys = [*SYSTEM, "gold"]
    with store.reading():
        only = "" if system is None else f"AND lower(strategy) = lower({literal(system)})"
        found = store.rows(
            f"""SELECT {", ".join(keys)}, map(list(predicted), list(count)) FROM confusions
                WHERE experiment = {literal(name := _named(store, experiment))} {only}
                GROUP BY {", ".join(keys)} ORDER BY corpus, strategy, setting, tested_on,
                    list_position({literal(CORE_LABELS)}, gold), gold"""
        )
    if not found:
        raise CorpusdbError(f"No prediction of {system or 'this experiment'} has a gold label.")
    labels = in_order({label for *_, gold, counts in found for label in [gold, *counts]})
    rows = [[*key, *(counts.get(label, 0) for label in labels)] for *key, counts in found]
    columns = [*keys, *(f"as_{label}" for label in labels)]
    return Result(columns, rows, behind=partial(Answers, store, name))


def labels_of(confusions: Result) -> list[str]:
    return [name.removeprefix("as_") for name in confusions.columns if name.startswith("as_")]


def _named(store: Store, experiment: str | None) -> str:
    if experiment is not None:
        storage.require(store, "experiment", experiment)
        return experiment
    latest = store.value(
        "SELECT arg_max(experiment, created_at) FROM experiments WHERE protocol <> 'predict'"
    )
    if latest is None:
        raise CorpusdbError("Nothing has been evaluated yet. Run `corpusdb discourse evaluate`.")
    return str(latest)


def _describe(corpus: str, protocol: str, parameters: EvaluationParameters) -> str:
    rule = parameters.implicit
    if rule == "off":
        examples = "explicit and implicit relations" if parameters.unmapped else "all relations"
    elif rule == "as marked":
        examples = "the relations it marks as implicit"
    else:
        examples = f"implicit relations ({rule}, lexicon {parameters.lexicon})"
    if parameters.cap:
        examples += f", at most {parameters.cap} per label"
    folds = f"{parameters.folds} folds by {parameters.fold_by}"
    method = {
        "nested": f"{folds}, with settings chosen inside the training folds",
        "paper": f"{folds}, every setting scored on the test folds: picking the best is optimistic",
        "splits": f"trained on {parameters.trained_on}, with no setting chosen on test",
    }[protocol]
    text = f"{corpus}: {examples}; {parameters.features} features; {method}."
    if parameters.mined:
        matched = ", matched in position and source" * (parameters.mined_sample == "matched")
        text += f" Mined examples: {', '.join(parameters.mined)}{matched}."
    return text + " The labels were shuffled." * parameters.shuffle_labels
