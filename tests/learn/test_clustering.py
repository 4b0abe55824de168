"""Tests and intervals on occurrences that come in units."""

import math

import numpy as np
import pytest
from scipy import stats

from corpusdb.learn.clustering import RuleSpread, Spread, log_t_tails
from corpusdb.learn.statistics import rule_statistics, wilson


def spread_of(unit, p, q):
    counts = [np.bincount(unit, weights).astype(int) for weights in (q | ~q, q, p, p & q)]
    scope = Spread.of(*(column[counts[0] > 0].tolist() for column in counts[:2]))
    return RuleSpread.of(scope, *(column[counts[2] > 0].tolist() for column in counts))


def figures(unit, p, q, allowing=True):
    spread = spread_of(unit, p, q) if allowing else None
    return rule_statistics(len(q), q.sum(), p.sum(), (p & q).sum(), spread=spread)


def documents(random, number):
    """Of uneven lengths, with a pattern that some favour."""
    unit = np.repeat(np.arange(number), 1 + random.geometric(1 / 30, number))
    return unit, random.random(len(unit)) < random.beta(1, 4, number)[unit]


@pytest.mark.parametrize("freedom", [1, 2.5, 17, 400, 9999])
@pytest.mark.parametrize("square", [1e-6, 0.5, 3.84, 60, 900])
def test_the_tail_is_scipys(square, freedom):
    assert log_t_tails(square, freedom) == pytest.approx(stats.f.logsf(square, 1, freedom), 1e-6)


def test_the_design_effect_is_that_of_the_summed_residuals():
    random = np.random.default_rng(0)
    unit, p = documents(random, 40)
    q = random.random(len(p)) < np.where(p, random.random(40)[unit], 0.2)
    residuals = (p - p.mean()) * (q - q.mean())
    expected = (np.bincount(unit, residuals) ** 2).sum() / (residuals**2).sum()
    assert expected > 2
    assert spread_of(unit, p, q).effect_by_case == pytest.approx(expected)


def test_with_one_occurrence_in_each_unit_nothing_changes():
    p, q = np.random.default_rng(1).random((2, 60)) < 0.3
    ours, plain = (figures(np.arange(60), p, q | p, allowing) for allowing in (True, False))
    assert ours == plain | {"units_sp": p.sum(), "units_hits": p.sum()}


def test_copies_of_each_occurrence_add_no_evidence():
    p, noise = np.random.default_rng(2).random((2, 200)) < 0.3
    q = noise | (p & (np.arange(200) % 3 == 0))
    once = figures(np.arange(200), p, q)
    copied = figures(*(np.repeat(column, 25) for column in (np.arange(200), p, q)))
    assert copied["log10_p"] == pytest.approx(once["log10_p"], abs=0.3)
    assert copied["precision_low"] == pytest.approx(once["precision_low"])


@pytest.mark.parametrize("number", [8, 20, 100])
@pytest.mark.parametrize("habit", ["coin", "leaning", "own rule"])
def test_habits_of_documents_raise_false_alarms_at_the_stated_rate(number, habit):
    random, ours, plain = np.random.default_rng(number), [], []
    for _ in range(400):
        unit, p = documents(random, number)
        rates = random.random(number) < 0.4 if habit == "coin" else random.beta(1, 2, number)
        own = random.normal(0, 0.25, number)[unit] * (p - 0.5)
        q = random.random(len(p)) < (0.5 + own if habit == "own rule" else rates[unit])
        ours.append(figures(unit, p, q)["p_value"] or 1)
        plain.append(figures(unit, p, q, allowing=False)["p_value"] or 1)
    assert np.mean(np.less(plain, 0.05)) > 0.1
    assert np.mean(np.less(ours, 0.05)) < 0.07
    assert min(ours) > 1e-4


def test_a_rare_scattered_rule_and_a_frequent_one_in_few_units_are_both_seen():
    unit, place = np.divmod(np.arange(3000), 30)
    inserts = (place == 0) & (unit < 14)
    assert figures(unit, inserts, inserts | (np.arange(3000) % 31 == 1))["log10_p"] < -12
    everywhere = place < 10
    assert figures(unit // 10, everywhere, everywhere ^ (place == 29))["log10_p"] < -10


def test_what_one_document_repeats_is_one_case():
    unit, place = np.divmod(np.arange(3000), 30)
    found = figures(unit, unit == 0, (unit == 0) | (place < 6))
    assert found["p_value"] > 0.05
    assert (found["units_sp"], found["precision_low"]) == (1, pytest.approx(wilson(1, 1)[0]))


def test_with_too_few_units_there_is_no_test():
    unit, place = np.divmod(np.arange(400), 100)
    found = figures(unit, place < 50, place < 45)
    assert (found["p_value"], found["significant"]) == (None, None)
    assert found["phi"] > 0.8 and math.isfinite(found["g_statistic"])


def test_pooled_sums_are_those_of_all_the_units():
    n, k = [3, 9, 1, 20, 7, 7], [0, 9, 1, 4, 2, 0]
    parts = Spread.of(n[:2], k[:2]), Spread.of(n[2:], k[2:])
    assert Spread.pooled(parts) == pytest.approx(Spread.of(n, k))
