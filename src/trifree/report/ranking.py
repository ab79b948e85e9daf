"""Solvers in order, from their scores on each case."""

import numpy as np
import pandas as pd

from trifree.report.statistics import bootstrap_interval, shifted_geometric_mean

_COUNTS = ("runs", "solved", "timed_out", "failed", "missing")
_LOWER_IS_BETTER = ("gap", "proven_gap", "primal", "primal_dual")


def ranking(scores: pd.DataFrame, by_proof: bool) -> pd.DataFrame:
    """A row per solver, the best first."""
    solvers = scores.groupby("series")
    table = solvers.agg(
        dict.fromkeys(_COUNTS, "sum")
        | dict.fromkeys(("share", *_LOWER_IS_BETTER), "mean")
        | {"memory": "max"}
    )
    times = [group.to_numpy() for _, group in solvers.time]
    table[["time", "low", "high"]] = pd.DataFrame(
        [(shifted_geometric_mean(each), *bootstrap_interval(each)) for each in times],
        table.index,
        ["time", "low", "high"],
        dtype=float,
    )
    return best_first(table, by_proof)


def virtual_best(scores: pd.DataFrame, by_proof: bool) -> pd.DataFrame:
    """The ranking's row for an oracle that takes, case by case, the best of each score."""
    ordered = best_first(scores, by_proof).reset_index()
    lowest = {name: ordered.groupby("case")[name].transform("min") for name in _LOWER_IS_BETTER}
    chosen = ordered.assign(series="virtual best", **lowest).drop_duplicates("case")
    return ranking(chosen.set_index(["series", "case"]).sort_index(), by_proof)


def best_first(table: pd.DataFrame, by_proof: bool) -> pd.DataFrame:
    """In order of the share solved and then of time, or else of the gap and then of time."""
    keys = [-table.share, table.time, table.gap] if by_proof else [table.gap, table.time]
    # Rounded, because equal means can differ in their last bits.
    return table.iloc[np.lexsort(np.round(keys[::-1], 12))]
