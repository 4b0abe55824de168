import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matrices import assert_optimal, awkward_case, candidates, incidence_of, planted_case, scores_of

from corpusdb.errors import CorpusdbError
from corpusdb.learn import newton, search
from corpusdb.learn.matrix import explicit
from corpusdb.learn.path import fit_path, penalty_grid
from corpusdb.learn.solvers import solver_names
from corpusdb.learn.statistics import rule_statistics

GRIDS = [None, penalty_grid(), np.geomspace(0.2, 1e-5, 12), [0.002]]


def run_python(code, **environment):
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[1]), **environment}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize("seed", range(24))
def test_path_is_optimal_on_the_explicit_matrix(seed, degree):
    dense, y = awkward_case(seed)
    min_count = 1 if len(y) < 50 else 5
    path = fit_path(
        incidence_of(dense),
        y,
        degree=degree,
        min_count=min_count,
        penalties=GRIDS[seed % 4],
    )
    masks = candidates(dense, degree, min_count)
    assert path.entries
    assert_optimal(path, dense, y, np.array(list(masks.values())).T)
    assert path.n_candidates == len(masks) if degree < 3 else path.n_candidates >= len(masks)

    assert len({masks[entry.conjunction].tobytes() for entry in path.entries}) == len(path.entries)
    assert [entry.step for entry in path.entries] == sorted(entry.step for entry in path.entries)
    for entry, weights in zip(path.entries, path.coefficients.T, strict=True):
        same = [c for c, mask in masks.items() if (mask == masks[entry.conjunction]).all()]
        minimal = [c for c in same if not any(set(other) < set(c) for other in same)]
        assert [entry.conjunction, *entry.synonyms] == minimal
        assert entry.step == np.flatnonzero(weights)[0]
        assert (entry.penalty, entry.coefficient) == (
            path.penalties[entry.step],
            weights[entry.step],
        )


@pytest.mark.parametrize("degree", [2, 3])
@pytest.mark.parametrize("small_memory", [False, True])
def test_path_is_optimal_with_many_rows_and_rare_attributes(degree, small_memory, monkeypatch):
    if small_memory:
        monkeypatch.setattr(search, "_CACHED_BYTES", 0)
        monkeypatch.setattr(search, "_HEAD", 8)
        monkeypatch.setattr(newton, "_BYTES", 0)
    random = np.random.default_rng(5)
    dense = random.random((5000, 320)) < 2 / (np.arange(320) + 3)
    effects = random.normal(size=320) * 4 * (random.random(320) < 0.1)
    y = dense @ effects + 3 * (dense[:, 0] & dense[:, 290]) > random.logistic(size=5000)
    incidence = incidence_of(dense)
    path = fit_path(incidence, y, degree=degree, penalties=penalty_grid(0.02, 0.0008, 20))
    matrix, conjunctions = explicit(incidence, degree, 5)
    assert any(max(entry.conjunction) > 260 for entry in path.entries)
    assert_optimal(path, dense, y, matrix)
    assert degree == 3 or path.n_candidates == len(conjunctions)


def test_path_is_optimal_when_large_columns_differ_in_a_few_rows():
    random = np.random.default_rng(0)
    dense = np.repeat(random.random((200_000, 1)) < 0.5, 4, axis=1)
    y = random.random(200_000) < np.where(dense[:, 0], 0.6, 0.4)
    for column in (1, 2, 3):
        dense[np.flatnonzero(y & ~dense[:, 0])[column * 5 :][: 2 * column], column] = True
    path = fit_path(incidence_of(dense), y, degree=1, penalties=np.geomspace(0.01, 1e-6, 9))
    assert len(path.entries) > 1
    assert_optimal(path, dense, y, dense)


def test_objective_is_no_worse_than_skglm(tmp_path):
    code = """
import numpy as np
from matrices import incidence_of, awkward_case, candidates
from skglm import SparseLogisticRegression
for seed, degree in [(1, 1), (2, 2), (4, 3)]:
    dense, y = awkward_case(seed, n=120)
    x = np.array(list(candidates(dense, degree, 5).values()), dtype=float).T
    for penalty in (0.03, 0.01):
        model = SparseLogisticRegression(alpha=penalty, tol=1e-8).fit(x, y.astype(int))
        assert model.coef_.any()
        z = x @ model.coef_.ravel() + model.intercept_
        print(np.mean(np.logaddexp(0, z) - y * z) + penalty * np.abs(model.coef_).sum())
"""
    theirs = np.array(run_python(code, NUMBA_DISABLE_JIT="1").split(), dtype=float)
    ours = []
    for seed, degree in [(1, 1), (2, 2), (4, 3)]:
        dense, y = awkward_case(seed, n=120)
        path = fit_path(incidence_of(dense), y, degree=degree, penalties=[0.03, 0.01])
        z = scores_of(path, dense)
        norms = np.abs(path.coefficients).sum(axis=1)
        ours.extend(np.mean(np.logaddexp(0, z) - y * z, axis=1) + path.penalties * norms)
    assert (ours <= theirs + 1e-8).all()
    assert ours == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize("solver", sorted(set(solver_names()) - {"working-set"}))
def test_every_solver_gives_the_path_of_the_default_one(solver):
    code = f"""
import numpy as np
from matrices import incidence_of, planted_case, scores_of
from corpusdb.learn.matrix import Incidence
from corpusdb.learn.path import fit_path
dense, y, _ = planted_case(0, n=400)
dense = np.column_stack([dense[:, :14], dense[:, 3], ~dense[:, 3]])
ours, theirs = (
    fit_path(incidence_of(dense), y, penalties=[0.2, 0.05, 0.02], solver=solver)
    for solver in ("working-set", "{solver}")
)
named = [[(e.conjunction, e.synonyms, e.step) for e in path.entries] for path in (ours, theirs)]
assert len(named[0]) >= 3 and named[0] == named[1], named
assert ours.n_candidates == theirs.n_candidates
assert np.abs(scores_of(ours, dense) - scores_of(theirs, dense)).max() < 0.02
"""
    run_python(code, NUMBA_DISABLE_JIT="1")


@pytest.mark.parametrize("seed", range(3))
def test_planted_rules_come_first(seed):
    random = np.random.default_rng(seed)
    dense = random.random((4000, 30)) < 0.45
    for rule in [(3,), (7, 12), (15, 20, 25)]:
        y = random.random(4000) < np.where(dense[:, rule].all(axis=1), 0.8, 0.1)
        path = fit_path(incidence_of(dense), y, degree=3)
        assert (path.entries[0].conjunction, path.entries[0].step) == (rule, 1)
    dense, y, rules = planted_case(seed)
    path = fit_path(incidence_of(dense), y, degree=3)
    assert {entry.conjunction for entry in path.entries[:3]} == set(rules)


def test_entries_of_one_step_are_ordered_as_on_a_fine_grid():
    random = np.random.default_rng(0)
    dense = random.random((5000, 8)) < random.uniform(0.05, 0.5, 8)
    y = dense @ random.normal(size=8) > random.logistic(size=5000)
    fine, coarse = (
        fit_path(incidence_of(dense), y, degree=1, penalties=penalty_grid(0.1, 0.001, num))
        for num in (1000, 10)
    )
    assert len({entry.step for entry in coarse.entries}) <= len(coarse.entries) - 3
    assert [e.conjunction for e in coarse.entries] == [e.conjunction for e in fine.entries]


def test_complements_enter_together_with_the_side_of_q_first():
    dense, y, _ = planted_case(0)
    dense = np.column_stack([~dense[:, 3], dense[:, 3]])
    first, second = fit_path(incidence_of(dense), y).entries
    assert (first.conjunction, second.conjunction) == ((1,), (0,))
    assert first.coefficient == -second.coefficient > 0


def test_pairs_are_found_when_no_single_attribute_tells_anything():
    a, b = np.tile([[0, 0, 1, 1], [0, 1, 0, 1]], 25).astype(bool)
    path = fit_path(incidence_of(np.column_stack([a, b])), a ^ b)
    assert path.entries[0].conjunction == (0, 1)


@pytest.mark.parametrize("rate", [0.01, 0.3])
def test_shuffled_q_seldom_gives_a_significant_rule(rate):
    random = np.random.default_rng(0)
    dense = random.random((600, 25)) < random.uniform(0.01, 0.5, 25)
    incidence, alarms, tested = incidence_of(dense), 0, 0
    for _ in range(60):
        y = random.permutation(600) < 600 * rate
        path = fit_path(incidence, y)
        masks = [incidence.holds(entry.conjunction) for entry in path.entries]
        counts = [(600, y.sum(), mask.sum(), y[mask].sum()) for mask in masks]
        tested += len(counts)
        alarms += any(rule_statistics(*c, None, path.n_candidates)["significant"] for c in counts)
    assert tested > 60 and alarms <= 3


def test_default_grid_gives_a_small_scope_a_handful_of_rules():
    dense, y, _ = planted_case(1, n=150)
    path = fit_path(incidence_of(dense), y)
    assert len(path.penalties) == 100 and path.entries[0].step == 1
    assert {(3,), (7, 12)} <= {entry.conjunction for entry in path.entries}
    assert len(path.entries) <= 10


def test_default_grid_reaches_the_rules_of_a_very_rare_q():
    dense = np.random.default_rng(0).random((100_000, 4)) < [0.5, 0.3, 0.0003, 0.0001]
    path = fit_path(incidence_of(dense), dense[:, 2] | dense[:, 3])
    assert [entry.conjunction for entry in path.entries] == [(2,), (3,)]


@pytest.mark.parametrize("dense", [np.zeros((9, 0)), np.ones((9, 2)), np.eye(9)])
@pytest.mark.parametrize("degree", [1, 2, 3])
def test_no_candidates_give_an_empty_path(dense, degree):
    calls = []
    incidence, y = incidence_of(dense), np.arange(9) < 3
    path = fit_path(incidence, y, degree=degree, progress=lambda: calls.append(1))
    assert (path.entries, path.n_candidates, path.coefficients.shape) == ((), 0, (100, 0))
    assert path.intercepts == pytest.approx(np.log(3 / 6))
    assert len(calls) == 100


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degree": 4}, "degree"),
        ({"solver": "saga"}, "working-set"),
        ({"penalties": [0.1, 0]}, "greater than 0"),
        ({"penalties": []}, "one or more"),
        ({"y": [1, 1, 1]}, "3 of 3"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(CorpusdbError, match=message):
        fit_path(incidence_of(np.eye(3)), **{"y": [1, 0, 0], **options})


def test_output_depends_on_neither_order_nor_threads_and_imports_stay_light():
    code = """
import hashlib, os, sys
import corpusdb.learn.statistics
assert "numpy" not in sys.modules
import numpy as np
from matrices import incidence_of, planted_case
from corpusdb.learn import hierarchy, validation
from corpusdb.learn.matrix import Incidence
from corpusdb.learn.path import fit_path
dense, y, _ = planted_case(0)
rows, columns = dense.nonzero()
order = np.random.default_rng(int(os.environ["PYTHONHASHSEED"])).permutation(len(rows))
path = fit_path(Incidence(rows[order], columns[order], dense.shape), y)
assert path.entries and not {"scipy", "sklearn", "numba"} & set(sys.modules)
print(path.entries, hashlib.md5(path.coefficients.tobytes()).hexdigest())
"""
    outputs = {
        run_python(code, PYTHONHASHSEED=k, OMP_NUM_THREADS=k, OPENBLAS_NUM_THREADS=k) for k in "12"
    }
    assert len(outputs) == 1
