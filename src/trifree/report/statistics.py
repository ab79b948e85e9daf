"""The statistics of a comparison. Each is a function of plain arrays."""

import math

import numpy as np
from numpy.typing import ArrayLike

from trifree.arrays import Floats

SHIFT = 0.01  # seconds; the usual 1 s would make a proof in 1 ms look like one in 50 ms
SIGNIFICANCE = 0.05
_RESAMPLES = 2000
_MOST_EXACT_PAIRS = 50


def shifted_geometric_mean(times: ArrayLike, shift: float = SHIFT) -> float:
    """`exp(mean ln(t + s)) − s`, which neither the shortest nor the longest times dominate."""
    return shift * math.expm1(np.log1p(np.asarray(times, float) / shift).mean())


def bootstrap_interval(times: ArrayLike, shift: float = SHIFT) -> tuple[float, float]:
    """Efron's 95% percentile interval for the shifted geometric mean, or NaN for a single time.

    Pass one time per instance: seeds of one instance are not independent evidence.
    """
    logs = np.log1p(np.asarray(times, float) / shift)
    if len(logs) < 2:
        return math.nan, math.nan
    random = np.random.default_rng(0)
    batches = max(1, len(logs) // 500)  # which bounds the memory
    shape = (math.ceil(_RESAMPLES / batches), len(logs))
    means = [logs[random.integers(len(logs), size=shape)].mean(axis=1) for _ in range(batches)]
    low, high = shift * np.expm1(np.quantile(means, [0.025, 0.975]))
    return float(low), float(high)


def signed_ranks(differences: ArrayLike) -> Floats:
    """The ranks by size of the differences that are not 0, with their signs. Ties share a rank."""
    values = np.asarray(differences, float)
    values = values[values != 0]
    _, group, counts = np.unique(np.abs(values), return_inverse=True, return_counts=True)
    return np.sign(values) * (np.cumsum(counts) - (counts - 1) / 2)[group]


def wilcoxon(differences: ArrayLike) -> float:
    """The two-sided p-value of Wilcoxon's signed-rank test, which leaves out differences of 0.

    It is exact, ties included, up to 50 pairs, and from the normal distribution beyond.
    """
    ranks = signed_ranks(differences)
    if len(ranks) > _MOST_EXACT_PAIRS:
        return math.erfc(abs(ranks.sum()) / math.sqrt(2 * (ranks**2).sum()))
    doubled = np.rint(2 * ranks).astype(int)  # a shared rank may end in a half
    smaller_sum = min(doubled[doubled > 0].sum(), -doubled[doubled < 0].sum())
    ways = np.zeros(smaller_sum + 1)  # the number of sign patterns that give each sum
    ways[0] = 1
    for rank in np.abs(doubled):
        ways[rank:] = ways[rank:] + ways[:-rank]
    return min(1.0, float(2 * ways.sum() / 2 ** len(ranks)))


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjusted p-values: they bound the chance of any false finding among the tests."""
    p = np.asarray(p_values, float)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def fewest_cases(tests: int) -> int:
    """The pairs at which a clean sweep, with p = 2/2ⁿ, is significant among that many tests."""
    return math.floor(math.log2(2 * max(tests, 1) / SIGNIFICANCE)) + 1


def performance_ratios(times: ArrayLike) -> Floats:
    """Dolan and Moré's ratios: each time over the best in its row, and infinite where unsolved.

    Rows are instances and columns solvers. An unsolved instance has an infinite time.
    """
    table = np.maximum(np.asarray(times, float), 1e-9)  # a coarse clock can say 0
    best = table.min(axis=1, keepdims=True)
    return table / np.where(np.isfinite(best), best, 1)


def share_within(values: ArrayLike, limits: ArrayLike) -> Floats:
    """For each limit, the share of the values that do not exceed it."""
    ordered = np.sort(np.asarray(values, float))
    return np.searchsorted(ordered, np.asarray(limits), side="right") / len(ordered)


def gap_integrals(run: ArrayLike, seconds: ArrayLike, gap: ArrayLike, horizon: float) -> Floats:
    """Berthold's integral for runs 0, 1, …: the area under a gap that is 1 until its first point.

    The points come run by run, each run's in order of time.
    """
    runs, gaps = np.asarray(run), np.asarray(gap, float)
    start = np.minimum(np.asarray(seconds, float), horizon)
    first = np.diff(runs, prepend=-1) != 0
    end = np.where(np.roll(first, -1), horizon, np.roll(start, -1))
    return np.bincount(runs, gaps * (end - start) + first * start).astype(float)


def power_law(sizes: ArrayLike, times: ArrayLike) -> tuple[float, float]:
    """The exponent and factor of `time = factor · size^exponent`, by least squares on logarithms.

    NaN unless there are three sizes, the largest at least twice the smallest.
    """
    x, y = np.asarray(sizes, float), np.asarray(times, float)
    usable = (x > 0) & (y > 0)
    x, y = x[usable], y[usable]
    if len(np.unique(x)) < 3 or x.max() < 2 * x.min():
        return math.nan, math.nan
    exponent, intercept = np.polyfit(np.log(x), np.log(y), 1)
    return float(exponent), math.exp(intercept)
