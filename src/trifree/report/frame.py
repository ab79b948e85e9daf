"""Records as a table, with each run measured against the best that any run found and proved."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd

from trifree.report.names import case_names, series_names
from trifree.results.best import refuted
from trifree.results.gaps import is_closed, refutes, relative_gap
from trifree.results.record import Record
from trifree.results.store import read_records

PROVEN_GAP = 1e-4  # fixed, so that runs with a loose tolerance prove no optimum
FAULTS = ("invalid", "error", "refuted")
_OPTIONAL_NUMBERS = ("objective", "gap", "guarantee", "time_limit", "memory_limit", "peak_memory")


def read_results(folder: Path | str) -> pd.DataFrame:
    """A row per run: its record, its noted figures, and its gap and ratio against all the runs."""
    return results_frame(read_records(folder))


def results_frame(records: Sequence[Record]) -> pd.DataFrame:
    rows = list(map(msgspec.structs.astuple, records))
    runs = pd.DataFrame(rows, columns=Record.__struct_fields__).astype(
        dict.fromkeys(_OPTIONAL_NUMBERS, float) | {"budget": "Int64", "selected": "Int64"}
    )
    runs["case"], runs["series"] = case_names(records), series_names(records)
    rivals = {id(record): rival.objective for record, rival in refuted(records)}
    runs["refuted_by"] = np.array([rivals.get(id(record)) for record in records], float)
    runs["outcome"] = runs.status.mask(runs.refuted_by.notna(), "refuted")
    _add_best(runs)
    _add_quality(runs)
    noted = pd.DataFrame([record.figures for record in records])
    return runs.join(noted.drop(columns=runs.columns, errors="ignore"))


def pairwise(rule: Callable[[float, float], float], left: pd.Series, right: pd.Series) -> pd.Series:
    """One of the rules in `results.gaps`, over two columns."""
    return pd.Series(list(map(rule, left.tolist(), right.tolist())), left.index, dtype=float)


def _add_best(runs: pd.DataFrame) -> None:
    best = runs["best_objective"] = runs.groupby("case").objective.transform("max")
    believed = runs.bound.mask(runs.outcome.isin(("invalid", "refuted")))
    runs["best_bound"] = believed.groupby(runs.case).transform("min").clip(lower=best)
    closed = pairwise(lambda low, high: is_closed(low, high, PROVEN_GAP), best, runs.best_bound)
    runs["optimum_proven"] = closed.astype(bool)


def _add_quality(runs: pd.DataFrame) -> None:
    objective = runs.objective.mask(runs.outcome.isin(FAULTS))
    runs["optimality_gap"] = pairwise(relative_gap, objective, runs.best_bound)
    # A ratio means nothing for a negative objective.
    scale = runs.best_objective.where(runs.optimum_proven, runs.best_bound)
    ratio = np.where(objective == scale, 1.0, objective / scale)
    runs["ratio"] = pd.Series(ratio, runs.index).where(objective >= 0)
    # A guarantee is about a finished run, and only a checked solution can show it to be broken.
    promised = runs.guarantee * runs.best_objective
    short = (promised > 0) & pairwise(refutes, promised, runs.objective).astype(bool)
    runs["guarantee_broken"] = short & runs.status.isin(("optimal", "feasible"))
