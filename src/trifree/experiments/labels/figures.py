"""The panels of the report's charts."""

from collections.abc import Mapping

import pandas as pd

from trifree.experiments.labels.cases import Dataset
from trifree.experiments.labels.measuring import ALL_LABELS, ERROR_RATE, NO_LABELS, RANKS
from trifree.experiments.labels.methods import SELECT
from trifree.report.document.charts import Axis, Guide, Line, Panel


def finding(points: pd.DataFrame) -> list[Panel]:
    """Matches found against questions on one data set, without and with mistakes, and precision."""
    points = points[points["questions"] > 0]
    limits = points["questions"].min(), points["questions"].max()
    wrong = f"{ERROR_RATE:.0%} wrong answers"
    panels = []
    for title, has_mistakes, column, y in (
        ("Found, with true answers", False, "recall", "True matches found"),
        (f"Found, with {wrong}", True, "recall", "True matches found"),
        (f"Precision, with {wrong}", True, "precision", "Found matches that are true"),
    ):
        runs = points[(points["wrong answers"] > 0) == has_mistakes].groupby("strategy", sort=False)
        lines = [Line(str(name), run["questions"], run[column]) for name, run in runs]
        x = Axis("Questions asked", "log", limits=limits)
        panels.append(Panel(title, x, Axis(y, unit="%", limits=(0, 100)), lines))
    return panels


def matching(case: Dataset, curves: pd.DataFrame) -> list[Panel]:
    """CMC at the paper's two budgets, and rank-1 against the budget."""
    runs = dict(list(curves[curves["data"] == case.name].groupby("strategy", sort=False)))
    references = {name: runs.pop(name)[RANKS].iloc[0] for name in (ALL_LABELS, NO_LABELS)}
    ranks, y = range(1, len(RANKS) + 1), Axis("Probes matched", unit="%")
    panels = []
    for budget in (case.main, case.low):
        found = {name: run.set_index("budget").loc[budget, RANKS] for name, run in runs.items()}
        lines = [Line(name, ranks, curve) for name, curve in (found | references).items()]
        panels.append(Panel(f"CMC at {budget:g}%", Axis("Rank", ticks=(1, 4, 7, 10)), y, lines))
    lines = [Line(name, run["budget"], run[RANKS[0]]) for name, run in runs.items()]
    span = case.sweep[0], case.sweep[-1]
    lines += [Line(name, span, [curve.iloc[0]] * 2) for name, curve in references.items()]
    return [*panels, Panel("Rank-1", Axis("Budget", "log", "%"), y, lines)]


def objective_against_labels(objectives: pd.DataFrame, ours: Mapping[str, float]) -> list[Panel]:
    """`ours` has the labels that `select` gains on each data set."""
    panels = []
    for data, runs in objectives.groupby("data", sort=False):
        share = 100 * runs["objective"] / runs["objective"].max()
        points = zip(runs["solver"], share, runs["labels"], strict=True)
        panels.append(
            Panel(
                data,
                Axis("Objective, of the best", unit="%"),
                Axis("Pairs labelled", unit="%"),
                [Line(solver, [x], [y], "points") for solver, x, y in points],
                guides=[Guide("y", ours[data], SELECT)],
            )
        )
    return panels
