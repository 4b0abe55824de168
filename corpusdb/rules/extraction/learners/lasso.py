"""The paper's learner: conjunctions, ranked by their entry on the L1 path."""

import numpy as np

from corpusdb.learn import validation
from corpusdb.learn.path import fit_path, penalty_grid
from corpusdb.learn.stability import Resampling
from corpusdb.learn.threads import one_thread
from corpusdb.learn.tree import all_hold
from corpusdb.rules.extraction.learners import Fit, Found, Step, Training


def fit(training: Training) -> Fit:
    settings, incidence, y = training.settings, training.incidence, training.y
    path = fit_path(
        incidence,
        y,
        degree=settings.degree or 2,
        min_count=settings.min_count,
        penalties=penalty_grid(**settings.grid) if settings.grid else None,
        solver=settings.solver,
        progress=training.tick,
        # Behind a chosen outline, the path's last and weakest rules are not worth their time.
        short=settings.space == "full",
    )
    n_steps = len(path.penalties)
    shares: list[float | None] = [None] * len(path.entries)
    if settings.stability and path.entries:
        drawn = (training.unit, settings.stability, settings.seed)
        fewest = min(int(half.sum()) for half in validation.halves(*drawn))
        with one_thread():
            refit = validation.path_refit(incidence, y, path, fewest)
        rules = [incidence.occurrences(entry.conjunction) for entry in path.entries]
        resampling = Resampling(y, *drawn, training.tick)
        shares = resampling.stability(rules, [path.n_candidates] * len(rules), refit)
    checks = None
    if training.held_out:
        checks = validation.log_loss_path(path, *training.held_out, training.shift).tolist()
    steps = map(
        Step,
        range(1, n_steps + 1),
        path.penalties.tolist(),
        path.intercepts.tolist(),
        np.count_nonzero(path.coefficients, axis=1).tolist(),
        validation.log_loss_path(path, incidence, y).tolist(),
        checks or [None] * n_steps,
    )
    patterns = [
        Found(
            all_hold(e.conjunction), path.n_candidates, share, e.penalty, e.coefficient, e.synonyms
        )
        for e, share in zip(path.entries, shares, strict=True)
    ]
    return Fit(patterns, path.n_candidates, list(steps), path.coefficients)
