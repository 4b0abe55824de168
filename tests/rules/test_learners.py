"""What every learner must do."""

import pkgutil

import numpy as np
import pytest
from matrices import incidence_of

from corpusdb.commands.index import entry
from corpusdb.learn.solvers import solver_names
from corpusdb.learn.tree import rule_holds
from corpusdb.rules.extraction import learners
from corpusdb.rules.settings import Settings

NAMES = [module.name for module in pkgutil.iter_modules(learners.__path__)]


def test_extract_offers_every_learner_and_solver():
    parameters = entry("extract").load().parameters
    assert sorted(parameters["learner"].choices) == NAMES
    assert sorted(parameters["solver"].choices) == solver_names()


@pytest.mark.parametrize("name", NAMES)
def test_a_planted_rule_is_found_again_and_again(name):
    random = np.random.default_rng(0)
    dense = random.random((1500, 10)) < 0.5
    planted = dense[:, 2] & dense[:, 7]
    y = random.random(1500) < np.where(planted, 0.9, 0.1)
    incidence, ticks = incidence_of(dense), []
    training = learners.Training(
        incidence, y, np.arange(1500), Settings(stability=4), None, lambda: ticks.append(1)
    )
    fit = learners.learner_called(name)(training)
    [found] = [
        f for f in fit.patterns[:4] if (rule_holds(incidence, f.conditions) == planted).all()
    ]
    assert found.stability == 1
    assert 45 <= found.searched <= fit.n_candidates
    assert len(ticks) >= 4, "it can be stopped"
    assert learners.learner_called(name)(training).patterns == fit.patterns
