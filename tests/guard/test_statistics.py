import pytest
from scipy import stats

from guard import statistics


def test_wilson():
    assert statistics.wilson(0, 112) == pytest.approx((0, 0.0332), abs=1e-4)
    assert statistics.wilson(3, 16) == pytest.approx((0.0659, 0.4301), abs=1e-4)


@pytest.mark.parametrize(
    "counts",
    [(3, 4, 1, 4), (4, 4, 0, 4), (0, 40, 0, 200), (1, 900, 800, 900), (2_100, 10**5, 2_000, 10**5)],
)
def test_fishers_test_agrees_with_scipy(counts):
    hits, total, other_hits, other_total = counts
    table = [[hits, total - hits], [other_hits, other_total - other_hits]]
    expected = stats.fisher_exact(table, alternative="greater").pvalue

    assert statistics.fisher_upper_tail(*counts) == pytest.approx(expected)


def test_mcnemar():
    assert statistics.mcnemar(10, 0) == pytest.approx(2 / 1024)
    assert statistics.mcnemar(0, 0) == 1


def test_g_statistic():
    # With a perfect split of 20 and 20, G is 2 · 40 · ln 2.
    assert statistics.g_statistic(20, 20, 0, 20) == pytest.approx(55.452, abs=1e-3)
    assert statistics.g_statistic(5, 50, 10, 100) == pytest.approx(0)


def test_a_change_of_means():
    # z = 3 / sqrt(9 / 4).
    assert statistics.mean_change([3, 3, 3, 3]) == pytest.approx(0.0455, abs=1e-4)


def test_an_interval_reaches_the_end_that_all_samples_are_at():
    for total in range(1, 200):
        assert (statistics.wilson(0, total)[0], statistics.wilson(total, total)[1]) == (0, 1)
