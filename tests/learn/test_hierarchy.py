import numpy as np

from corpusdb.learn.hierarchy import Link, arrange

ROWS = np.arange(4000)


def span(first, last):
    return (first <= ROWS) & (last > ROWS)


def conclusion(*rates):
    """Q at 10%, but for these (mask, rate), the later overriding the earlier."""
    tenths = np.ones(len(ROWS))
    for mask, rate in rates:
        tenths[mask] = rate * 10
    return tenths > ROWS % 10


def test_rules_are_linked_and_outlined_by_their_occurrences():
    broad, copy, sharper, exception = span(0, 1000), span(0, 950), span(0, 200), span(300, 400)
    idle, apart, chance = span(500, 700), span(2000, 2200), span(3000, 3100)
    y = conclusion((broad, 0.6), (sharper, 1), (exception, 0), (apart, 0.8))
    found = arrange(
        [broad, apart, copy, sharper, exception, idle, chance],
        ["Q", "Q", "Q", "Q", "not Q", "Q", "Q"],
        y,
        [True] * 6 + [False],
    )
    assert {link for link in found.links if link.other == 0} == {
        Link(2, 0, "near-duplicate", 950, 1, 0.95),
        Link(3, 0, "refines", 200, 1, 0.2),
        Link(4, 0, "exception", 100, 1, 0.1),
        Link(5, 0, "refines", 200, 1, 0.2),
    }
    assert found.parents == (None, None, 0, 0, 0, 0, None)
    assert found.in_outline == (True, True, False, True, True, False, False)


def test_a_complement_and_a_union_of_earlier_rules_add_nothing():
    a, b = span(0, 500), span(500, 1000)
    y = conclusion((a, 0.9), (b, 0.5))
    found = arrange([a, ~a, b, a | b], ["Q", "not Q", "Q", "Q"], y, [True] * 4)
    assert found.in_outline == (True, False, True, False)


def test_the_shorter_of_two_near_duplicates_stands_for_both():
    masks = [span(0, 480), span(0, 500)]
    found = arrange(masks, ["Q", "Q"], conclusion((masks[0], 0.9)), [True, True], lengths=[2, 1])
    assert (found.in_outline, found.parents) == ((False, True), (1, None))


def test_two_wide_rules_that_leave_out_different_rows_are_not_duplicates():
    masks = [~span(0, 200), ~span(200, 400)]
    found = arrange(masks, ["not Q"] * 2, conclusion((span(0, 400), 1)), [True, True])
    assert found.in_outline == (True, True)


def test_the_outline_stays_short():
    masks = [span(first, first + 40) for first in range(0, 1600, 40)]
    found = arrange(masks, ["Q"] * 40, span(0, 1600), [True] * 40)
    assert found.in_outline == (True,) * 25 + (False,) * 15


def test_no_rules():
    assert arrange([], [], conclusion(), []).in_outline == ()
