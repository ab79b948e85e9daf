"""The statistics of a comparison. Each is a function of plain arrays.

scipy.stats has the signed-rank test too, but importing it takes half a second.
"""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from trifree.arrays import Floats

SHIFT = 0.01  # seconds; the usual 1 s would make a proof in 1 ms look like one in 50 ms
INSTANT = 1e-6  # seconds; a coarse clock can say 0
SIGNIFICANCE = 0.05
_MOST_EXACT_PAIRS = 50


def shifted_logs(times: ArrayLike) -> Floats:
    """Return `ln(1 + t/s)`, the scale on which times are averaged."""
    return np.log1p(np.asarray(times, float) / SHIFT)


def mean_time(logs: Floats) -> Floats:
    """Return the shifted geometric mean `exp(mean ln(t + s)) − s` from the `shifted_logs`.

    Neither the shortest nor the longest times dominate it.
    """
    return np.maximum(SHIFT * np.expm1(logs.mean(axis=-1)), INSTANT)


def known_mean(values: Floats) -> Floats:
    """Return the mean of the values that are not NaN, or NaN if there are none."""
    counts = np.sum(~np.isnan(values), axis=-1)
    return np.nansum(values, axis=-1) / np.where(counts, counts, np.nan)


def margin(values: Floats) -> float:
    """Return half the width of Student's 95% interval for the mean, or NaN for a single value."""
    if (count := len(values)) < 2:
        return math.nan
    return float(stdtrit(count - 1, 0.975) * values.std(ddof=1) / math.sqrt(count))


def influences(logs: Floats) -> Floats:
    """Return each case's linear effect on the logarithm of `mean_time` (the delta method).

    The `margin` of two solvers' differences in these is that of the logarithm of their speed-up.
    """
    return logs * (1 + SHIFT / mean_time(logs))


def signed_rank_p(differences: Floats) -> float:
    """Return the two-sided p-value of Wilcoxon's signed-rank test, without differences of 0."""
    differences = differences[differences != 0]
    ranks = (2 * pd.Series(np.abs(differences)).rank()).to_numpy(int)  # doubled, for ties' halves
    lesser = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    if len(ranks) > _MOST_EXACT_PAIRS:
        return math.erfc((ranks.sum() - 2 * lesser) / math.sqrt(2 * (ranks**2).sum()))
    chances = np.ones(1)  # of each sum of ranks, when each rank counts with chance 1/2
    for rank in ranks:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return min(1.0, 2 * chances[: lesser + 1].sum())


def holm(p_values: ArrayLike) -> Floats:
    """Holm's adjusted p-values: they bound the chance of any false finding among the tests."""
    p = np.asarray(p_values, float)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def performance_ratios(times: ArrayLike) -> Floats:
    """Dolan and Moré's ratios: each time over the best on its case, and infinite where unsolved.

    Rows are solvers and columns cases. An unsolved case has an infinite time.
    """
    table = np.maximum(np.asarray(times, float), INSTANT)
    best = table.min(axis=0)
    return table / np.where(np.isfinite(best), best, 1)


def gap_integrals(run: ArrayLike, seconds: ArrayLike, gap: ArrayLike, horizon: float) -> Floats:
    """Berthold's integral for runs 0, 1, …: the area under a gap that is 1 until its first point.

    The points come run by run, each run's in order of time.
    """
    runs, gaps = np.asarray(run), np.asarray(gap, float)
    start = np.minimum(np.asarray(seconds, float), horizon)
    first = np.diff(runs, prepend=-1) != 0
    end = np.where(np.roll(first, -1), horizon, np.roll(start, -1))
    return np.bincount(runs, gaps * (end - start) + first * start).astype(float)
