import math

import numpy as np
import pytest
from scipy import stats

from trifree.report import statistics


def test_shifted_geometric_mean_of_a_worked_example():
    assert statistics.shifted_geometric_mean([0, 3, 15], shift=1) == pytest.approx(3)
    assert statistics.shifted_geometric_mean([0, 30], shift=10) == pytest.approx(10)


@pytest.mark.parametrize("size", [40, 1200])
def test_bootstrap_interval_agrees_with_scipy(size):
    times = np.random.default_rng(1).lognormal(size=size)
    theirs = stats.bootstrap(
        [times + 1], stats.gmean, n_resamples=3000, method="percentile", random_state=2
    ).confidence_interval
    slack = 0.08 * (theirs.high - theirs.low)
    assert statistics.bootstrap_interval(times, shift=1) == pytest.approx(
        np.array(theirs) - 1, abs=slack
    )


def test_one_instance_has_no_interval():
    assert np.isnan(statistics.bootstrap_interval([2.0])).all()


@pytest.mark.parametrize("size", [1, 2, 6, 20, 50, 51, 400])
def test_wilcoxon_agrees_with_scipy(size):
    differences = np.random.default_rng(size).normal(0.3, 1, size)
    assert statistics.wilcoxon(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)


@pytest.mark.parametrize("size", [7, 9, 200])
def test_wilcoxon_agrees_with_scipy_on_ties_and_zeros(size):
    differences = np.random.default_rng(size).integers(-2, 4, size)
    method = stats.PermutationMethod() if size < 50 else "approx"
    expected = stats.wilcoxon(differences[differences != 0], method=method).pvalue
    assert statistics.wilcoxon(differences) == pytest.approx(expected)


def test_wilcoxon_finds_nothing_without_differences():
    assert statistics.wilcoxon([0, 0, 0]) == statistics.wilcoxon([]) == 1


def test_holm_on_a_worked_example():
    adjusted = statistics.holm([0.04, 0.01, 0.03, 0.005, 0.9])
    assert adjusted == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])
    assert statistics.holm([0.6, 0.7]) == pytest.approx([1, 1])


@pytest.mark.parametrize("tests", [1, 3, 45])
def test_fewest_cases_is_where_a_clean_sweep_becomes_significant(tests):
    cases = statistics.fewest_cases(tests)
    fewer, enough = (statistics.wilcoxon(np.arange(n) + 1) for n in (cases - 1, cases))
    assert tests * fewer >= 0.05 > tests * enough


def test_performance_profile_keeps_instances_that_nobody_solved():
    ratios = statistics.performance_ratios([[1, 2], [6, 2], [5, math.inf], [math.inf, math.inf]])
    assert statistics.share_within(ratios[:, 0], [1, 2.9, 3, 1e9]).tolist() == [
        0.5,
        0.5,
        0.75,
        0.75,
    ]
    assert statistics.share_within(ratios[:, 1], [1, 2, 1e9]).tolist() == [0.25, 0.5, 0.5]


def test_gap_integrals_on_a_worked_example():
    areas = statistics.gap_integrals(
        run=[0, 0, 1, 2, 2], seconds=[1, 3, 0, 8, 12], gap=[0.5, 0.1, 1, 0.25, 0], horizon=10
    )
    assert areas == pytest.approx([1 + 2 * 0.5 + 7 * 0.1, 10, 8 + 2 * 0.25])


def test_power_law_recovers_an_exponent_and_needs_three_sizes():
    sizes = np.array([10, 100, 400])
    assert statistics.power_law(sizes, 3 * sizes**1.5) == pytest.approx((1.5, 3))
    assert np.isnan(statistics.power_law([10, 10, 100], [1, 2, 3])).all()
    assert np.isnan(statistics.power_law([100, 101, 102], [1, 2, 3])).all()
