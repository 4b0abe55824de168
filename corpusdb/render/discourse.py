"""A discourse evaluation's scores, confusions and documents."""

from itertools import groupby
from typing import Any, NamedTuple

from corpusdb.discourse import storage
from corpusdb.discourse.classify import scores as tables
from corpusdb.discourse.classify.scores import SYSTEM, labels_of
from corpusdb.discourse.documents import documents_of, read_document
from corpusdb.engine.store import Store
from corpusdb.engine.text import literal
from corpusdb.errors import CorpusdbError
from corpusdb.render.document import document_plot
from corpusdb.render.figures import GREY, INK, TEAL, Plot, clipped, drawing, in_percent
from corpusdb.result import Result, percentage

Record = dict[str, Any]
_DOCUMENTS_SHOWN = 2
_BASELINES = ("Majority", "ManOnly")


class Confusions(NamedTuple):
    """One system's answers: for each gold label, how often it gave each label."""

    title: str
    system: dict[str, str]
    """Its corpus, strategy, setting if it has one, and what it was tested on."""
    lines: dict[str, list[int]]


class Evaluation(NamedTuple):
    name: str
    corpora: list[str]
    notes: list[str]
    scores: list[Record]
    f1: list[str]
    """The columns that hold each label's F1."""
    labels: list[str]
    matrices: list[Confusions]
    """The most accurate first. Of a grid of settings, only the best one's."""


def evaluation(store: Store, experiment: str | None) -> Evaluation:
    rows = tables.scores(store, experiment)
    if "accuracy" not in rows.columns:
        raise CorpusdbError(
            "That experiment finds units, links or connectives, so it has no labels to plot. "
            "See `corpusdb discourse scores`, or `corpusdb plot document`."
        )
    scores = rows.records()
    for score in scores:
        rivals = [s["accuracy"] for s in scores if _trial(s)[1:] == _trial(score)[1:]]
        score["is_best"] = len(rivals) > 1 and score["accuracy"] == max(rivals)
        score["is_baseline"] = score["strategy"] in _BASELINES
    name, corpora = scores[0]["experiment"], list(dict.fromkeys(s["corpus"] for s in scores))
    f1 = [column for column in rows.columns if column.startswith("f1_")]
    counted = tables.confusions(store, name)
    matrices = _matrices(counted, scores, len(corpora) > 1)
    return Evaluation(name, corpora, rows.remarks, scores, f1, labels_of(counted), matrices)


def _matrices(counted: Result, scores: list[Record], of_several: bool) -> list[Confusions]:
    best, labels, matrices = _best_settings(scores), labels_of(counted), []
    beaten = {tuple(score[key] for key in SYSTEM) for score in scores if score not in best}
    for system, group in groupby(counted.records(), lambda r: tuple(r[key] for key in SYSTEM)):
        if system not in beaten:
            counts = {line["gold"]: [line[f"as_{label}"] for label in labels] for line in group}
            # Rows in the order of the columns, or the diagonal would not be the hits.
            lines = {label: counts.get(label, [0] * len(labels)) for label in labels}
            corpus, strategy, setting, tested_on = system
            title = strategy + f" ({setting})" * bool(setting) + f" on {tested_on}"
            own = {key: value for key, value in zip(SYSTEM, system, strict=True) if value}
            matrices.append(Confusions(title + f" of {corpus}" * of_several, own, lines))
    ranked = sorted(best, key=lambda score: (score["tested_on"] == "mined", -score["accuracy"]))
    places = {_trial(score): place for place, score in enumerate(ranked)}
    return sorted(matrices, key=lambda each: places.get(_trial(each.system), len(places)))


def _best_settings(scores: list[Record]) -> list[Record]:
    return [score for score in scores if score.get("optimistic_best", True)]


def _trial(record: Record) -> tuple[str, str, str]:
    return record["strategy"], record["corpus"], record["tested_on"]


def section(store: Store, experiment: str, number: int) -> Record:
    """For a page: an experiment's scores, if it has any, and its first documents."""
    storage.require(store, "experiment", experiment)
    found: Record = {"name": experiment, "notes": [], "scores": [], "detections": []}
    where = f"WHERE experiment = {literal(experiment)}"
    if store.value(f"SELECT count(*) FROM scores {where}"):
        scored = evaluation(store, experiment)
        found |= scored._asdict() | {"chart": scores_plot(scored).inline(f"scores{number}")}
    elif store.value(f"SELECT count(*) FROM detection_scores {where}"):
        rows = tables.scores(store, experiment)
        found |= {"notes": rows.remarks, "detections": rows.records()}
    listed, found["documents"] = documents_of(store, None, experiment), []
    for place, (corpus, name) in enumerate(listed[:_DOCUMENTS_SHOWN]):
        document = read_document(store, corpus, name, experiment)
        found["documents"].append((name, document_plot(document).inline(f"doc{number}-{place}")))
    return found | {"more_documents": len(listed[_DOCUMENTS_SHOWN:])}


def scores_plot(found: Evaluation) -> Plot:
    """Accuracy, with its standard deviation over seeds."""
    scores = _best_settings(found.scores)
    varying = [key for key in ("corpus", "tested_on") if len({s[key] for s in scores}) > 1]
    with drawing(4.6, 0.22 * len(scores) + 0.2) as axes:
        ys, spread = range(len(scores)), [score["sd"] or 0 for score in scores]
        accuracies = [score["accuracy"] for score in scores]
        axes.barh(ys, accuracies, 0.62, xerr=spread, color=list(map(_colour, scores)), ecolor=INK)
        for y, accuracy, sd in zip(ys, accuracies, spread, strict=True):
            text = percentage(accuracy) + f" ± {100 * sd:.1f}" * bool(sd)
            text += ", best" * scores[y]["is_best"] + ", baseline" * scores[y]["is_baseline"]
            axes.text(accuracy + sd + 0.01, y, text, va="center", size=8, color=GREY)
        names = [" · ".join(score[key] for key in ("strategy", *varying)) for score in scores]
        axes.set_yticks(ys, names, color=INK)
        in_percent(axes.xaxis, 0)
        optimistic = ", best setting on the test folds" * ("optimistic_best" in scores[0])
        axes.set(ylim=(len(scores) - 0.4, -0.6), xlabel=f"accuracy ± sd over seeds{optimistic}")
    return Plot(axes.figure)


def _colour(score: Record) -> str:
    return TEAL if score["is_best"] else "#b6bdc3" if score["is_baseline"] else "#8fc1c8"


def confusion_plot(matrix: Confusions) -> Plot:
    from matplotlib.colors import LinearSegmentedColormap

    lines, labels = matrix.lines, list(matrix.lines)
    shares = [[n / (sum(line) or 1) for n in line] for line in lines.values()]
    with drawing(0.5 * len(labels), 0.4 * len(lines)) as axes:
        shades = LinearSegmentedColormap.from_list("shades", ["#f7f9f9", TEAL])
        axes.pcolormesh(shares, cmap=shades, vmin=0, vmax=1, edgecolors="white")
        for y, line in enumerate(lines.values()):
            for x, n in enumerate(line):
                colour = "white" if shares[y][x] > 0.6 else INK
                axes.text(x + 0.5, y + 0.5, n, ha="center", va="center", color=colour)
        slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        axes.set_xticks([x + 0.5 for x in range(len(labels))], labels, **slant)
        axes.set_yticks([y + 0.5 for y in range(len(lines))], [clipped(x, 30) for x in lines])
        axes.set(ylim=(len(lines), 0), xlabel="predicted", ylabel="gold", frame_on=False)
        axes.set_title(matrix.title, size=10)
    return Plot(axes.figure)
