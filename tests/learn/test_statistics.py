import json
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from corpusdb.learn.statistics import grex_statistics, rule_statistics, wilson


def tables():
    random = np.random.default_rng(0)
    yield from ([[18, 49], [85, 2574]], [[5, 5], [5, 5]], [[0, 6], [6, 0]], [[3, 7], [7, 3]])
    yield [[501_000, 499_000], [1_499_000, 1_501_000]]
    for _ in range(150):
        table = random.integers(0, random.choice([4, 30, 500], size=(2, 2)))
        if table.sum(axis=0).all() and table.sum(axis=1).all():
            yield table.tolist()


def test_statistics_agree_with_scipy():
    for table in tables():
        (a, b), (c, d) = table
        found = rule_statistics(a + b + c + d, a + c, a + b, a, "Q", n_candidates=7)
        p = stats.fisher_exact(table).pvalue
        g = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        chi_square = stats.chi2_contingency(table, correction=False).statistic
        interval = stats.binomtest(a, a + b).proportion_ci(method="wilson")
        assert found["p_value"] == pytest.approx(p, rel=1e-6, abs=1e-300)
        assert found["p_adjusted"] == pytest.approx(min(1, 7 * p), rel=1e-6, abs=1e-300)
        assert found["significant"] == (7 * p < 0.05 and a * d > b * c)
        assert found["g_statistic"] == pytest.approx(g, abs=1e-8)
        assert found["phi"] ** 2 == pytest.approx(chi_square / (a + b + c + d))
        assert (found["precision_low"], found["precision_high"]) == pytest.approx(interval)


def test_the_far_tail_is_exact_and_never_zero():
    n, n_q, n_p, both = 20_000, 3000, 2000, 1900
    ways = sum(math.comb(n_q, k) * math.comb(n - n_q, n_p - k) for k in range(both, n_p + 1))
    p = Fraction(ways, math.comb(n, n_p))
    found = rule_statistics(n, n_q, n_p, both)
    assert found["log10_p"] == pytest.approx(math.log10(p.numerator) - math.log10(p.denominator))
    assert found["log10_p"] < -1000 and found["p_value"] > 0 and found["p_adjusted"] > 0


def test_a_rule_against_q_is_measured_on_its_own_side():
    found = rule_statistics(100, 60, 20, 2)
    assert (found["direction"], found["precision"], found["coverage"]) == ("not Q", 0.9, 0.45)
    assert found["odds_ratio"] == pytest.approx(18.5 * 58.5 / (2.5 * 22.5))
    assert found["phi"] > 0 and found["significant"]


def test_a_given_direction_is_kept_and_can_fail():
    found = rule_statistics(100, 60, 20, 2, "Q")
    assert (found["direction"], found["precision"], found["significant"]) == ("Q", 0.1, False)
    assert found["phi"] < 0


def test_undefined_values_are_none():
    assert set(rule_statistics(0, 0, 0, 0).values()) == {None}
    assert wilson(0, 0) == (None, None)
    unseen = rule_statistics(10, 4, 0, 0, "Q")
    assert (unseen["precision"], unseen["coverage"], unseen["p_value"]) == (None, 0, None)
    always = rule_statistics(10, 10, 4, 4)
    assert (always["direction"], always["precision"], always["significant"]) == ("Q", 1, None)


@pytest.mark.parametrize("study", ["adjective_first", "number_agreement", "subject_inversion"])
def test_grex_fields_match_its_output(shared, study):
    output = json.loads((shared / "reference" / "grex" / f"{study}.json").read_text())
    assert output["rules"]
    for rule in output["rules"]:
        found = grex_statistics(
            output["s_occs"], output["q_occs"], rule["p_occs"], rule["p_q_occs"]
        )
        expected = {k: v for k, v in rule.items() if k not in ("pattern", "lambda", "coef")}
        assert found == pytest.approx(expected, abs=1e-9)
