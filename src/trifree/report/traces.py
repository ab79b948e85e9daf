"""How far each run was from the best at each moment."""

import numpy as np
import pandas as pd

from trifree.arrays import Floats
from trifree.report.frame import pairwise
from trifree.results.gaps import relative_gap


def trace_points(runs: pd.DataFrame) -> pd.DataFrame:
    """Every point of every run, with three gaps that are 1 where nothing is known.

    A run that counts for nothing has one empty point. `run` is a position in `runs`.
    """
    traces = [
        (trace or [(seconds, objective, bound)]) if counts else [(0.0, None, None)]
        for trace, seconds, objective, bound, counts in zip(
            runs.trace, runs.seconds, runs.objective, runs.bound, runs.counts, strict=True
        )
    ]
    values = np.array([point for trace in traces for point in trace], float)
    points = pd.DataFrame(values, columns=["seconds", "objective", "bound"])
    points["run"] = np.repeat(np.arange(len(runs)), list(map(len, traces)))
    best = pd.Series(runs.best_objective.to_numpy()[points.run])
    for name, low, high in (
        ("primal", points.objective, best),
        ("dual", best, points.bound),
        ("primal_dual", points.objective, points.bound),
    ):
        points[name] = capped(pairwise(relative_gap, low, high))
    return points


def capped(gap: pd.Series) -> pd.Series:
    """Gaps from 0 to 1, with 1 for none, so that no failure does better than a solution."""
    return gap.clip(0, 1).fillna(1.0)


def mean_gap_at(points: pd.DataFrame, gap: str, weights: Floats, moments: Floats) -> Floats:
    """The weighted mean of a gap over the runs in `points`. `weights` is indexed by run."""
    change = points[gap] - points.groupby("run")[gap].shift(fill_value=1.0)
    slot = np.searchsorted(moments, points.seconds)
    steps = np.bincount(slot, change * weights[points.run], len(moments) + 1)[:-1]
    return np.maximum(1 + np.cumsum(steps) / weights[points.run.unique()].sum(), 0)
