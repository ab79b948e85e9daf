"""What runs must share to be ranked together."""

import pandas as pd

from trifree.report.document.blocks import significant
from trifree.specs import parse_spec


def conditions(runs: pd.DataFrame) -> pd.DataFrame:
    """Each run's conditions, in words. Machines are numbered in order of appearance."""
    machines, _ = pd.factorize(runs.machine.map(lambda machine: repr(sorted(machine.items()))))
    problems = {spec: parse_spec(spec).name for spec in runs.problem.unique()}
    return pd.DataFrame(
        {
            "problem": runs.problem.map(problems),
            "time limit": runs.time_limit.map("{:.10g} s".format, "ignore").astype(object),
            "memory limit": runs.memory_limit.map(_gigabytes, "ignore").astype(object),
            "tolerance": runs.tolerance.map("{:.10g}".format),
            "threads": runs.threads.astype(str),
            "machine": (machines + 1).astype(str),
        }
    ).fillna("none")


def _gigabytes(size: float) -> str:
    return f"{significant(size / 1e9, 4)} GB"
