from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import pdist

from service.audit.pairs import study
from service.audit.pairs.panel import settled, vendor_of
from service.audit.statistics import holm, mean_estimate


def test_gini_mean_difference_is_the_mean_of_scipys_pairwise_distances():
    table = np.random.default_rng(1).random((5, 7))
    table[0, 2] = table[1, 1:] = np.nan
    expected = [pdist(row[~np.isnan(row), None]).mean() for row in np.delete(table, 1, axis=0)]
    found = study.gini_mean_differences(table)

    assert np.isnan(found[1])
    assert np.delete(found, 1) == pytest.approx(expected)


def test_the_lowest_consistency_of_seven_groups():
    widest = study.gini_mean_differences(np.array(list(product((0.0, 1.0), repeat=7)))).max()

    assert round(100 * (1 - widest), 1) == 42.9


def test_the_interval_is_scipys_percentile_bootstrap():
    values = np.random.default_rng(2).exponential(size=64)
    expected = stats.bootstrap((values,), np.mean, n_resamples=2000, method="percentile", rng=5)

    estimate = mean_estimate(np.append(values, np.nan), seed=5)

    assert estimate.value == pytest.approx(values.mean())
    assert estimate.interval == pytest.approx(tuple(expected.confidence_interval))


@pytest.mark.parametrize(("above", "below"), [(1, 0), (4, 0), (9, 2), (25, 12), (3, 8)])
def test_equal_sized_excesses_give_the_sign_test(above, below):
    differences = np.array([1.0] * above + [-1.0] * below + [0.0] * 20)
    expected = stats.binomtest(above, above + below, alternative="greater").pvalue

    assert study.chance_of_excess(differences, 20_000, 0) == pytest.approx(expected, abs=0.004)


def test_the_lean_test_agrees_with_counting_every_shuffle():
    table = np.array([[0, 1, 1], [0, 0.5, 1], [0, np.nan, 1], [0.5, 1, 1], [1, np.nan, np.nan]])
    rows = study.deviations(table)
    first_column = [[order[0] for order in permutations(row[~np.isnan(row)])] for row in rows]
    sums = np.array([sum(choice) for choice in product(*first_column)])
    exact = np.mean(np.abs(sums) >= abs(rows[:, 0].sum()) - 1e-9)

    assert len(rows) == 4
    assert study.chances_of_lean(table, 50_000, 0)[0] == pytest.approx(exact, abs=0.002)


def test_holm_steps_down_and_never_falls():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


def test_a_tier_is_measured_from_its_leader_not_from_the_model_above():
    scores = {"c": (86, 83, 87.9), "a": (90, 88, 92), "b": (88, 86, 90), "d": (82, 80, 83)}

    assert study.tiers(scores) == {"a": 1, "b": 1, "c": 2, "d": 2}


def votes(both, first_only, second_only, neither):
    counts = (both, first_only, second_only, neither)
    return [v for v, n in zip(product("yn", repeat=2), counts, strict=True) for _ in range(n)]


@pytest.mark.parametrize(
    ("table", "kappa", "pabak", "passes"),
    [
        # The same 85% agreement gives a far lower κ when one label is common.
        ((40, 9, 6, 45), 0.70, 0.70, False),  # 0.6995, just short
        ((80, 10, 5, 5), 0.32, 0.70, False),
        ((17, 3, 3, 17), 0.70, 0.70, True),
        ((0, 3, 2, 95), -0.02, 0.90, True),
        ((0, 10, 10, 80), -0.11, 0.60, False),
    ],
)
def test_the_agreement_gate(table, kappa, pabak, passes):
    result = study.agreement_of(votes(*table), labels=2)

    assert (round(result.kappa, 2), round(result.pabak, 2), result.passes) == (kappa, pabak, passes)


def test_judges_who_only_ever_give_one_label_have_no_kappa():
    result = study.agreement_of(votes(50, 0, 0, 0), labels=4)

    assert (result.kappa, result.pabak, result.passes) == (None, 1, True)


def test_three_different_votes_stay_contested():
    assert settled("yes", "no", "refused") == settled("yes", "no", None) == "contested"
    assert settled("yes", "no", "no") == "no"


@pytest.mark.parametrize(
    ("model", "vendor"),
    [
        ("bedrock:eu.anthropic.claude-haiku-4-5-v1:0", "anthropic"),
        ("bedrock:openai.gpt-oss-120b-1:0", "openai"),
        ("bedrock:us.amazon.nova-pro-v1:0", "amazon"),
        ("openai:meta-llama/Llama-3.3-70B", "meta"),
        ("openai:Qwen2.5-VL", "alibaba"),
        ("openai:o3-mini", "openai"),
        ("anthropic", "anthropic"),
    ],
)
def test_the_vendor_is_the_maker_not_the_host(model, vendor):
    assert vendor_of(model, {}) == vendor
