"""Seeded matrices for the learners' tests, and checks that share no code with the learners."""

from itertools import combinations

import numpy as np

from corpusdb.learn.matrix import Incidence


def incidence_of(dense):
    return Incidence(*np.nonzero(dense), np.shape(dense))


def awkward_case(seed, n=None):
    """Attributes with copies, complements, sums and a constant, and a Q that depends on them."""
    random = np.random.default_rng(seed)
    n = n or int(random.choice([8, 30, 150, 600]))
    a = random.random((n, 9)) < random.uniform(0.05, 0.8, 9)
    extra = [a[:, 0], ~a[:, 1], a[:, 2] & a[:, 3], a[:, 2] & ~a[:, 3], a[:, 4] | a[:, 5]]
    dense = np.column_stack([a, *extra, np.ones(n, bool), np.zeros(n, bool)])
    scores = 2.5 * (a[:, 0] & a[:, 4]) - 2 * a[:, 1] + 3 * (a[:, 2] & a[:, 5] & a[:, 6])
    noise = [0, 0.5, 1][seed % 3]  # 0 is perfect separation
    y = scores + noise * random.logistic(size=n) > random.uniform(-1, 2)
    y[:2] = True, False
    return dense[:, random.permutation(dense.shape[1])], y


def candidates(dense, degree, min_count):
    """Every candidate conjunction with its mask, simplest first."""
    columns = np.flatnonzero(~dense.all(axis=0)).tolist()
    every = (c for size in range(1, degree + 1) for c in combinations(columns, size))
    masks = {c: dense[:, c].all(axis=1) for c in every}
    return {c: mask for c, mask in masks.items() if mask.sum() >= min_count}


def entry_masks(path, dense):
    masks = [dense[:, entry.conjunction].all(axis=1) for entry in path.entries]
    return np.array(masks, dtype=float).reshape(len(masks), len(dense))


def scores_of(path, dense):
    return path.coefficients @ entry_masks(path, dense) + path.intercepts[:, None]


def assert_optimal(path, dense, y, matrix):
    """The optimality conditions at every penalty, where `matrix` has a column per candidate."""
    probabilities = np.exp(-np.logaddexp(0, -scores_of(path, dense)))
    residuals = (y - probabilities) / len(y) / path.penalties[:, None]
    assert np.abs(residuals.sum(axis=1)).max() < 1e-4
    assert np.abs(matrix.T @ residuals.T).max(initial=0) < 1 + 1e-4
    gaps = residuals @ entry_masks(path, dense).T - np.sign(path.coefficients)
    assert np.abs(gaps[path.coefficients != 0]).max(initial=0) < 1e-4


def planted_case(seed, n=3000):
    """Noise, but for three rules: one attribute, a pair and a triple."""
    random = np.random.default_rng(seed)
    dense = random.random((n, 30)) < 0.35
    dense[:, 3] = random.random(n) < 0.06
    rules = [(3,), (7, 12), (15, 20, 25)]
    holds = np.any([dense[:, rule].all(axis=1) for rule in rules], axis=0)
    return dense, random.random(n) < np.where(holds, 0.95, 0.03), rules
