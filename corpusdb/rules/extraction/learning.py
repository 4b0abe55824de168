"""From observations to rules with their statistics. Nothing here touches the database."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from corpusdb.learn import tree, validation
from corpusdb.learn.hierarchy import arrange
from corpusdb.learn.matrix import Incidence
from corpusdb.learn.path import fit_path, penalty_grid
from corpusdb.learn.statistics import rule_statistics
from corpusdb.rules.attributes import Predictor
from corpusdb.rules.conclusions import negation
from corpusdb.rules.extraction.observe import Observations
from corpusdb.rules.settings import Settings

MAX_VALUES = 30
MAX_SYNONYMS = 50

Record = dict[str, Any]
Conditions = Sequence[tuple[int, bool]]


@dataclass
class Learned:
    """One yes/no question. Each list holds the rows of a table."""

    y: np.ndarray
    run: Record
    rules: list[Record] = field(default_factory=list)
    matches: list[np.ndarray] = field(default_factory=list)
    """For each rule, its occurrences."""
    conditions: list[Conditions] = field(default_factory=list)
    searched: list[int] = field(default_factory=list)
    """For each rule, how many patterns it was chosen from."""
    links: list[Record] = field(default_factory=list)
    steps: list[Record] = field(default_factory=list)
    coefficients: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)))


def learn(
    seen: Observations,
    held_out: Observations | None,
    settings: Settings,
    advance: Callable[[float], object],
) -> list[Learned]:
    """`advance` is given shares of the work, which add up to 1."""
    outcomes = seen.outcomes(settings.min_count, MAX_VALUES)
    sample = (
        _balanced(seen, [value for value, _ in outcomes], settings.seed)
        if settings.balance
        else None
    )
    ticks = len(outcomes) * ((settings.alpha_num or 100) + settings.stability)
    results = []
    for value, conclusion in outcomes:
        y = seen.y(value)
        run: Record = {
            "value": value,
            "conclusion": conclusion,
            "n_s": len(y),
            "n_sq": int(y.sum()),
        }
        run |= {"chance": _chance(seen, np.ones(len(y), bool)), "n_candidates": 0}
        held_out_y = held_out.y(value) if held_out else None
        if held_out_y is not None:
            run |= {"held_out_n_s": len(held_out_y), "held_out_n_sq": int(held_out_y.sum())}
        results.append(learned := Learned(y, run))
        training = _Training(seen, y, sample, settings, lambda: advance(1 / ticks))
        if training.y.any() and not training.y.all():
            fit = _fit_tree if settings.learner == "tree" else _fit_path
            found = fit(training, learned, held_out)
            _describe(found, seen, held_out, learned)
    return results


class _Training:
    def __init__(
        self,
        seen: Observations,
        y: np.ndarray,
        sample: np.ndarray | None,
        settings: Settings,
        tick: Callable[[], object],
    ) -> None:
        rows = slice(None) if sample is None else sample
        self.incidence = seen.incidence if sample is None else seen.incidence.take(sample)
        self.y, self.sentence = y[rows], seen.occurrences.sentence[rows]
        self.predictors, self.settings, self.tick = seen.predictors, settings, tick


def _fit_path(
    training: _Training, learned: Learned, held_out: Observations | None
) -> list[tuple[Conditions, Record]]:
    settings, incidence, y = training.settings, training.incidence, training.y
    path = fit_path(
        incidence,
        y,
        degree=settings.degree or 2,
        min_count=settings.min_count,
        penalties=penalty_grid(**settings.grid) if settings.grid else None,
        solver=settings.solver,
        progress=training.tick,
    )
    steps = {
        "step": np.arange(1, len(path.penalties) + 1),
        "penalty": path.penalties,
        "intercept": path.intercepts,
        "n_rules": np.count_nonzero(path.coefficients, axis=1),
        "log_loss": validation.log_loss_path(path, incidence, y),
    }
    if held_out and len(held_out.answers):
        held_out_y = held_out.y(learned.run["value"])
        steps["held_out_log_loss"] = validation.log_loss_path(path, held_out.incidence, held_out_y)
    rows = zip(*(column.tolist() for column in steps.values()), strict=True)
    learned.steps = [dict(zip(steps, row, strict=True)) for row in rows]
    learned.coefficients, learned.run["n_candidates"] = path.coefficients, path.n_candidates
    shares = [None] * len(path.entries)
    if settings.stability:
        shares = validation.stability(
            incidence,
            y,
            training.sentence,
            path,
            settings.stability,
            settings.seed,
            progress=training.tick,
        ).tolist()
    return [
        (
            _all_hold(entry.conjunction),
            {"penalty": entry.penalty, "coefficient": entry.coefficient, "stability": share}
            | {"synonyms": entry.synonyms, "n_candidates": path.n_candidates},
        )
        for entry, share in zip(path.entries, shares, strict=True)
    ]


def _fit_tree(
    training: _Training, learned: Learned, held_out: Observations | None
) -> list[tuple[Conditions, Record]]:
    settings, incidence = training.settings, training.incidence

    def grow(some: Incidence, y: np.ndarray) -> list[tree.TreeRule]:
        return tree.fit_tree(
            some,
            y,
            min_samples_leaf=settings.min_count,
            max_depth=settings.max_depth,
            seed=settings.seed,
        )

    rules = grow(incidence, training.y)
    rows = [tree.rule_holds(incidence, rule).tobytes() for rule in rules]
    found = np.zeros(len(rules))
    for half in validation.halves(training.sentence, settings.stability, settings.seed):
        y = training.y[half]
        again = grow(incidence.take(half), y) if y.any() and not y.all() else []
        again_rows = {tree.rule_holds(incidence, rule).tobytes() for rule in again}
        found += [some in again_rows for some in rows]
        training.tick()
    searched = [tree.rule_candidates(incidence, rule, settings.min_count) for rule in rules]
    learned.run["n_candidates"] = min(max(searched, default=0), 2**63 - 1)
    return [
        (
            rule,
            {
                "stability": n / settings.stability if settings.stability else None,
                "synonyms": (),
                "n_candidates": candidates,
            },
        )
        for rule, n, candidates in zip(rules, found.tolist(), searched, strict=True)
    ]


def _describe(
    found: list[tuple[Conditions, Record]],
    seen: Observations,
    held_out: Observations | None,
    learned: Learned,
) -> None:
    """Counts are those of the whole scope, even if a sample was learned from."""
    run, y = learned.run, learned.y
    learned.conditions = [conditions for conditions, _ in found]
    learned.searched = [record["n_candidates"] for _, record in found]
    masks = [tree.rule_holds(seen.incidence, tuple(conditions)) for conditions, _ in found]
    for rank, ((conditions, record), mask) in enumerate(zip(found, masks, strict=True), 1):
        counts = {"n_s": run["n_s"], "n_sq": run["n_sq"], "n_sp": int(mask.sum())}
        counts["n_spq"] = int((mask & y).sum())
        record |= counts | rule_statistics(**counts, n_candidates=record.pop("n_candidates"))
        record |= _wording(seen.predictors, conditions) | {
            "rank": rank,
            "chance": _chance(seen, mask),
        }
        record["synonyms"] = [
            _wording(seen.predictors, _all_hold(synonym))["pattern"]
            for synonym in record["synonyms"][:MAX_SYNONYMS]
            if np.array_equal(seen.incidence.holds(synonym), mask)
        ]
        if held_out:
            holds = tree.rule_holds(held_out.incidence, tuple(conditions))
            n_sp, n_spq = int(holds.sum()), int((holds & held_out.y(run["value"])).sum())
            record |= held_out_figures(run, record["direction"], n_sp, n_spq)
        learned.rules.append(record)
        learned.matches.append(np.flatnonzero(mask).astype(np.int32))
    arrange_rules(masks, learned)


def held_out_figures(run: Record, direction: str, n_sp: int, n_spq: int) -> Record:
    """A rule's `held_out_` columns, in the direction that it was learned with."""
    checked = rule_statistics(run["held_out_n_s"], run["held_out_n_sq"], n_sp, n_spq, direction)
    figures = checked | {"n_sp": n_sp, "n_spq": n_spq}
    return {f"held_out_{n}": figures[n] for n in ("n_sp", "n_spq", "precision", "coverage")}


def arrange_rules(masks: list[np.ndarray], learned: Learned) -> None:
    lengths = list(map(len, learned.conditions))
    directions, significant = ([r[k] for r in learned.rules] for k in ("direction", "significant"))
    hierarchy = arrange(masks, directions, learned.y, significant, lengths=lengths)
    relations: dict[tuple[int, int], str] = {}
    for link in hierarchy.links:
        relations[link.other, link.rule] = relations.get((link.other, link.rule), link.kind)
        relations[link.rule, link.other] = link.kind
        learned.links.append(
            {"rank": link.rule + 1, "relation": link.kind, "other_rank": link.other + 1}
            | {"shared": link.shared, "containment": link.containment, "jaccard": link.jaccard}
        )
    for index, (rule, parent) in enumerate(zip(learned.rules, hierarchy.parents, strict=True)):
        rule["in_outline"] = hierarchy.in_outline[index]
        rule["parent_rank"] = None if parent is None else parent + 1
        rule["parent_relation"] = None if parent is None else relations[index, parent]


def _all_hold(conjunction: Sequence[int]) -> Conditions:
    return [(column, True) for column in conjunction]


def _wording(predictors: Sequence[Predictor], conditions: Conditions) -> Record:
    parts = [(predictors[column], holds) for column, holds in conditions]
    is_plain = all(holds for _, holds in parts)
    return {
        "pattern": ", ".join("not " * (not holds) + p.pattern for p, holds in parts),
        "predictor": " ".join(p.blocks if holds else negation(p.blocks) for p, holds in parts),
        "grex_pattern": ",".join(p.grex for p, _ in parts)
        if is_plain
        else str([f"{holds:d}:{p.grex}" for p, holds in parts]),
    }


def _chance(seen: Observations, rows: np.ndarray) -> float | None:
    """How often the two sides would agree if each kept its values but they were independent."""
    if not seen.compared or not rows.any():
        return None
    size = max(side.max() for side in seen.compared) + 2
    a, b = (np.bincount(side[rows] + 1, minlength=size)[1:] for side in seen.compared)
    return float(a @ b / rows.sum() ** 2)


def _balanced(seen: Observations, values: list[str | None], seed: int) -> np.ndarray:
    """As many occurrences of each value as the rarest has."""
    masks = [seen.y(value) for value in values]
    groups = [np.flatnonzero(mask) for mask in (masks if len(masks) > 1 else [masks[0], ~masks[0]])]
    random, size = np.random.default_rng(seed), min(map(len, groups))
    return np.sort(np.concatenate([random.choice(rows, size, replace=False) for rows in groups]))
