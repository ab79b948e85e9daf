"""What was run, and what a reader must know before trusting the rest."""

from collections.abc import Sequence

import pandas as pd

from trifree.report.comparison import Comparison
from trifree.report.document import Block, Bullets
from trifree.report.words import listed
from trifree.units import counted


def opening(runs: pd.DataFrame, parts: Sequence[Comparison]) -> list[Block]:
    scope = (
        f"{counted(len(runs), 'run')} of {counted(runs.series.nunique(), 'solver')} on "
        f"{counted(runs.case.nunique(), 'case')}. A case is one problem on one instance"
        f"{' at one budget' * bool(runs.budget.notna().any())}."
    )
    warnings = [*_mixtures(runs, parts), *_false_claims(runs)]
    return [scope, Bullets(warnings, warning=True)]


def _mixtures(runs: pd.DataFrame, parts: Sequence[Comparison]) -> list[str]:
    found = []
    if len(parts) > 1:
        found.append(
            f"The runs were made under different conditions, so they are ranked in {len(parts)} "
            "separate parts. The parts share only the best solutions and bounds."
        )
    versions = runs.groupby("solver").solver_version.nunique()
    if several := list(versions.index[versions > 1]):
        found.append(f"Different versions of {listed(several)} are ranked as separate solvers.")
    if any(part.runs.dropna(subset="status").memory_limit.nunique(False) > 1 for part in parts):
        found.append(
            "Runs with different memory limits are ranked together, since none ran short under a "
            "smaller one."
        )
    if any(part.runs.jobs.nunique() > 1 for part in parts):
        jobs = listed(map(str, sorted(runs.jobs.unique())))
        found.append(f"Runs were made with {jobs} jobs at once, which can change their times.")
    return found


def _false_claims(runs: pd.DataFrame) -> list[str]:
    found = []
    for series, group in runs[runs.outcome == "refuted"].groupby("series"):
        run = group.iloc[0]
        found.append(
            f"{series} gave a false bound in {counted(len(group), 'run')}: on {run.case} it "
            f"claimed {run.bound:.10g}, but a checked solution has {run.refuted_by:.10g}. Such a "
            "run counts as failed, and its bound is not used."
        )
    for series, group in runs[runs.guarantee_broken].groupby("series"):
        run = group.loc[(group.objective / group.best_objective).idxmin()]
        found.append(
            f"{series} broke its guarantee of {run.guarantee:.4g} in {counted(len(group), 'run')}: "
            f"on {run.case} it returned {run.objective:.10g}, and a checked solution has "
            f"{run.best_objective:.10g}."
        )
    return found
