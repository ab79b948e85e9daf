import math

import numpy as np
import pytest
from scipy.stats import ttest_1samp, wilcoxon

from trifree.report import statistics
from trifree.report.differences import gap_saving, speed_up, verdicts
from trifree.report.statistics import margin, mean_time, shifted_logs


def test_shifted_geometric_mean_of_a_worked_example():
    assert mean_time(shifted_logs([0, 0.03, 0.15])) == pytest.approx(0.03)


@pytest.mark.parametrize("cases", [2, 5, 400])
def test_the_interval_of_a_mean_is_students(cases):
    values = np.random.default_rng(1).normal(size=cases)
    _, high = ttest_1samp(values, 0).confidence_interval()
    assert values.mean() + margin(values) == pytest.approx(high)
    assert math.isnan(margin(values[:1]))


@pytest.mark.parametrize("cases", [3, 30])
@pytest.mark.parametrize("seconds", [0.001, 0.02, 5])
def test_intervals_hold_the_true_speed_up_about_95_times_in_100(cases, seconds):
    random = np.random.default_rng(0)
    times = seconds * random.lognormal(0, 0.7, size=(1000, cases))
    ours, theirs = shifted_logs([times, times * random.lognormal(1, 0.5, size=times.shape)])
    truth = mean_time(theirs.ravel()) / mean_time(ours.ravel())
    assert 0.9 < np.mean([x.low <= truth <= x.high for x in map(speed_up, ours, theirs)]) < 0.98


def test_a_clean_sweep_has_the_exact_p_value_whatever_its_ties_and_zeros():
    assert statistics.signed_rank_p(np.array([1.0, 1, 2, 3, 3, 4, 0, 0])) == 2 / 2**6
    assert statistics.signed_rank_p(np.zeros(3)) == 1


@pytest.mark.parametrize("cases", [1, 7, 50, 70, 400])
def test_the_signed_rank_test_agrees_with_scipy(cases):
    differences = np.random.default_rng(cases).normal(0.2, size=cases)
    if cases > 50:
        differences = differences.round(1)  # with ties and zeros
    method = "exact" if np.count_nonzero(differences) <= 50 else "approx"
    expected = wilcoxon(differences, method=method).pvalue
    assert statistics.signed_rank_p(differences) == pytest.approx(expected)


def test_a_speed_up_is_paired_by_case():
    times = np.geomspace(10, 1e4, 12)
    speed = speed_up(shifted_logs(times), shifted_logs(2 * times))
    assert speed[:3] == pytest.approx((2, 2, 2), rel=1e-3)
    assert speed.tally == (12, 0, 0)


@pytest.mark.parametrize(
    ("factors", "expected"),
    [
        ([2] * 6, "clear"),
        ([2] * 5, "not settled"),
        ([1.05] * 20, "tie"),
        ([3, 0.4] * 9, "not settled"),
    ],
)
def test_verdicts(factors, expected):
    logs = shifted_logs([np.ones(len(factors)), factors])
    assert verdicts([speed_up(*logs)]) == [expected]


def test_gaps_are_compared_where_both_have_a_solution():
    saving = gap_saving(np.array([0.1, np.nan, 0.2]), np.array([0.3, 0.9, 0.20001]), 1e-4)
    assert (saving.size, saving.tally) == (pytest.approx(0.1, abs=1e-4), (1, 1, 0))


def test_holm_on_a_worked_example():
    adjusted = statistics.holm([0.04, 0.01, 0.03, 0.005, 0.9])
    assert adjusted == pytest.approx([0.09, 0.04, 0.09, 0.025, 0.9])
    assert statistics.holm([0.6, 0.7]) == pytest.approx([1, 1])


def test_performance_ratios_keep_cases_that_nobody_solved():
    ratios = statistics.performance_ratios([[1, 6, 5, math.inf], [2, 2, math.inf, math.inf]])
    assert ratios.tolist() == [[1, 3, 1, math.inf], [2, 1, math.inf, math.inf]]


def test_gap_integrals_on_a_worked_example():
    areas = statistics.gap_integrals(
        run=[0, 0, 1, 2, 2], seconds=[1, 3, 0, 8, 12], gap=[0.5, 0.1, 1, 0.25, 0], horizon=10
    )
    assert areas == pytest.approx([1 + 2 * 0.5 + 7 * 0.1, 10, 8 + 2 * 0.25])
