import numpy as np
import pytest
from matrices import awkward_case, candidates, incidence_of

from corpusdb.learn.matrix import Incidence, explicit


@pytest.mark.parametrize("kind", [np.uint16, np.int32, np.uint32, np.int64, np.uint64])
def test_ones_may_come_in_any_order_and_twice(kind):
    dense, _ = awkward_case(1, n=77)
    rows, columns = dense.nonzero()
    order = np.random.default_rng(0).permutation(2 * len(rows)) % len(rows)
    incidence = Incidence(rows[order].astype(kind), columns[order].astype(kind), dense.shape)
    assert (incidence.to_scipy().toarray() == dense).all()
    for conjunction in [(), (3,), (1, 4), (0, 2, 7)]:
        assert (incidence.holds(conjunction) == dense[:, list(conjunction)].all(axis=1)).all()


def test_a_matrix_too_large_for_32_bit_keys():
    incidence = Incidence(np.array([99_999, 5]), np.array([69_999, 69_999]), (100_000, 70_000))
    assert np.flatnonzero(incidence.holds((69_999,))).tolist() == [5, 99_999]
    assert incidence.take([99_999]).columns.tolist() == [69_999]


@pytest.mark.parametrize("rows", [[5, 0, 5, 29], np.arange(30) % 3 == 0, []])
def test_take_follows_numpy(rows):
    dense, _ = awkward_case(2, n=30)
    taken = incidence_of(dense).take(rows)
    assert np.array_equal(taken.to_scipy().toarray(), dense[rows])


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_explicit_lists_every_frequent_conjunction(degree):
    dense, _ = awkward_case(4, n=90)
    expected = candidates(dense, degree, 5)
    matrix, conjunctions = explicit(incidence_of(dense), degree, 5)
    assert conjunctions == list(expected)
    assert (np.array(list(expected.values())) == matrix.toarray().T).all()


def test_a_one_outside_the_shape_is_refused():
    with pytest.raises(ValueError, match="outside"):
        Incidence(np.array([0]), np.array([2]), (1, 2))
