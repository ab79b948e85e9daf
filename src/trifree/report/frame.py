"""Records as a table, with each run measured against the best that any run found and proved."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from trifree.arrays import Floats
from trifree.report.names import case_names, latest_versions, series_names
from trifree.results.best import refuted
from trifree.results.gaps import BOUND_TOLERANCE, relative_gap, sign
from trifree.results.record import Record
from trifree.results.store import read_records
from trifree.specs import parse_spec

PROVEN_GAP = 1e-4  # fixed, so that runs with a loose tolerance prove no optimum
FAULTS = ("invalid", "error", "refuted")
_OPTIONAL_NUMBERS = (
    *("objective", "bound", "gap", "guarantee"),
    *("time_limit", "memory_limit", "peak_memory"),
)


def read_results(folder: Path | str) -> pd.DataFrame:
    """Read a results folder as a table with a row per run.

    Args:
        folder: A folder that `trifree run` wrote, or the `results.jsonl` in it.

    Returns:
        Each run's record, its noted figures, the options in its specs, and its gap and ratio
        against all the runs. docs/metrics.md lists the columns.

    Raises:
        InputError: If the folder has no results, or a line is not a record.
    """
    return results_frame(read_records(folder))


def results_frame(records: Sequence[Record]) -> pd.DataFrame:
    """Return the table of `read_results` for these records, of which the last is the newest."""
    rows = list(map(msgspec.structs.astuple, records))
    runs = pd.DataFrame(rows, columns=Record.__struct_fields__).astype(
        dict.fromkeys(_OPTIONAL_NUMBERS, float) | {"budget": "Int64", "selected": "Int64"}
    )
    latest = latest_versions(records)
    runs["latest"] = np.array(latest, bool)
    runs["case"], runs["series"] = case_names(records), series_names(records, latest)
    rivals = {id(record): rival.objective for record, rival in refuted(records)}
    runs["refuted_by"] = np.array([rivals.get(id(record)) for record in records], float)
    runs["outcome"] = runs.status.mask(runs.refuted_by.notna(), "refuted")
    _add_best(runs)
    _add_quality(runs)
    noted = pd.DataFrame([record.figures for record in records])
    return _with_options(runs, noted.drop(columns=runs.columns, errors="ignore"))


def signs(runs: pd.DataFrame) -> pd.Series:
    """Return 1 for each run that maximises, and −1 for each that minimises."""
    return runs.sense.map({sense: sign(sense) for sense in runs.sense.unique()}).astype(float)


def gaps(runs: pd.DataFrame, objectives: ArrayLike, bounds: ArrayLike, of: Any = ...) -> Floats:
    """Return `relative_gap` over arrays, in each run's sense, with NaN where a value is.

    The arrays have a value for each run, or else for the runs at the positions `of`.
    """
    low, high = (signs(runs).to_numpy()[of] * np.asarray(x, float) for x in (objectives, bounds))
    rounding = runs.rounding.groupby(runs.case).transform("max").to_numpy(float)[of]
    found = np.array(list(map(relative_gap, low.tolist(), high.tolist())), float)
    return np.where(np.abs(high - low) <= rounding, 0.0, found)


def guaranteed_shares(runs: pd.DataFrame) -> pd.Series:
    """Return each run's guarantee as a ratio. That of a minimisation is a factor from 1 up."""
    return runs.guarantee.where(signs(runs) > 0, 1 / runs.guarantee)


def _add_best(runs: pd.DataFrame) -> None:
    direction = signs(runs)
    best = (direction * runs.objective).groupby(runs.case).transform("max")
    believed = (direction * runs.bound).mask(runs.outcome.isin(("invalid", "refuted")))
    bound = believed.groupby(runs.case).transform("min").clip(lower=best)
    runs["best_objective"], runs["best_bound"] = direction * best + 0.0, direction * bound + 0.0
    runs["optimum_proven"] = gaps(runs, runs.best_objective, runs.best_bound) <= PROVEN_GAP + 1e-13


def _add_quality(runs: pd.DataFrame) -> None:
    objective = runs.objective.mask(runs.outcome.isin(FAULTS))
    runs["optimality_gap"] = gaps(runs, objective, runs.best_bound)
    scale = runs.best_objective.where(runs.optimum_proven, runs.best_bound)
    runs["ratio"] = _ratios(runs, objective, scale)
    runs["ratio_at_most"] = _ratios(runs, objective, runs.best_objective)
    # A guarantee is about a finished run, and only a checked solution can show it to be broken.
    promised = runs.guarantee * runs.best_objective
    short = (promised > 0) & (gaps(runs, objective, promised) > BOUND_TOLERANCE)
    runs["guarantee_broken"] = short & runs.status.isin(("optimal", "feasible"))


def _ratios(runs: pd.DataFrame, objective: pd.Series, best: pd.Series) -> pd.Series:
    """At most 1 in either sense. A ratio means nothing for a negative objective or bound."""
    ratio = (objective / best).where(signs(runs) > 0, best / objective)
    return ratio.mask(gaps(runs, objective, best) == 0, 1.0).where((objective >= 0) & (best >= 0))


def _with_options(runs: pd.DataFrame, noted: pd.DataFrame) -> pd.DataFrame:
    """Add the noted figures, and a column for each option of a solver, instance or problem."""
    columns = dict(noted.items())
    for owner in ("solver", "instance", "problem"):
        codes, specs = pd.factorize(runs[owner])
        for option, texts in pd.DataFrame([parse_spec(spec).options for spec in specs]).items():
            with suppress(ValueError):
                texts = pd.to_numeric(texts)
            values = list(texts.to_numpy()[codes])
            if owner == "solver":  # which may have noted the default, where the spec has no value
                both = zip(values, runs.figures, strict=True)
                values = [figures.get(option, x) if pd.isna(x) else x for x, figures in both]
            is_taken = option in runs or (option in columns and owner != "solver")
            columns[f"{owner}_{option}" if is_taken else option] = pd.Series(values, runs.index)
    return runs.join(pd.DataFrame(columns, runs.index))
