"""How far each run was from the best at each moment."""

import numpy as np
import pandas as pd

from trifree.arrays import Floats
from trifree.report.frame import FAULTS, gaps


def trace_points(runs: pd.DataFrame) -> pd.DataFrame:
    """Return every point of every run, in order, with two gaps that are NaN until they are known.

    `run` is a position in `runs`. The last point is the run's end, and a faulty run has no other.
    """
    ends = zip(runs.seconds, runs.objective, runs.bound, strict=True)
    traces = [
        [(0.0, None, None)] if is_faulty else [*trace, end]
        for trace, end, is_faulty in zip(runs.trace, ends, runs.outcome.isin(FAULTS), strict=True)
    ]
    seconds, objective, bound = np.array([point for each in traces for point in each], float).T
    run = np.repeat(np.arange(len(runs)), list(map(len, traces)))
    best = runs.best_objective.to_numpy()[run]
    points = pd.DataFrame({"run": run, "seconds": seconds})
    points["seconds"] = points.seconds.groupby(run).cummax()
    is_last = np.diff(run, append=-1) != 0
    has_no_optimum = runs.outcome.isin(("infeasible", "unbounded")).to_numpy()[run]
    for name, low, high in (("primal", objective, best), ("dual", best, bound)):
        points[name] = np.where(is_last & has_no_optimum, 0, gaps(runs, low, high, run).clip(0, 1))
    return points


def gaps_at(points: pd.DataFrame, gap: str, moments: Floats) -> pd.DataFrame:
    """Return a row for each run with its gap at each moment, which is 1 until it is known."""
    values = points[gap].fillna(1.0)
    changes = np.zeros((points.run.iloc[-1] + 1, len(moments) + 1))
    places = points.run, np.searchsorted(moments, points.seconds)
    np.add.at(changes, places, values - values.groupby(points.run).shift(fill_value=1.0))
    return pd.DataFrame(np.maximum(1 + changes[:, :-1].cumsum(axis=1), 0))
