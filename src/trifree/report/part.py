"""The runs on one problem under the same conditions, scored so that no failure pays."""

import numpy as np
import pandas as pd

from trifree.plugins.discovery import plugins
from trifree.problems.catalogue import description
from trifree.report.conditions import conditions, merge_memory_limits
from trifree.report.document.charts import Style
from trifree.report.frame import FAULTS, gaps, guaranteed_shares, signs
from trifree.report.selection import Selection
from trifree.report.solvers import styles
from trifree.report.statistics import INSTANT, gap_integrals, shifted_logs
from trifree.report.traces import trace_points

PROOFS = ("optimal", "infeasible", "unbounded")
_NOTED = ("root_bound", "nodes", "rounds")
SCORES = [
    *("solved", "no_solution", "log_time", "primal_integral"),
    *("scored_gap", "proven_gap", "bound_gap", "beyond_cap"),
]


class Part:
    """Runs that can be ranked together.

    `runs` has a row for each run, and `cases` one for each case. Each of `scores` has a row for
    each of `solvers` and a column for each case, and is NaN where `ran` is false. Seeds are
    averaged there, so that every case weighs the same.
    """

    def __init__(
        self,
        runs: pd.DataFrame,
        selection: Selection,
        looks: dict[str, Style],
        shared: dict[str, str],
        details: list[str],
        suffix: str,
    ) -> None:
        self.selection, self.styles, self.conditions = selection, looks, shared
        self.details = details  # the conditions in which other parts on its problem differ
        self.title = ", ".join([_problem_title(shared["problem"]), *details])
        self.suffix = suffix  # of its files' names
        self.tolerance = max(float(runs.tolerance.iloc[0]), 1e-9)
        self.limited = bool(runs.time_limit.notna().all())
        longest = max(runs.seconds.max(), INSTANT)
        self.horizon = float(runs.time_limit.iloc[0] if self.limited else longest)
        present = set(runs.name)
        self.solvers = {name: one for name, one in selection.solvers.items() if name in present}
        self.cases = _cases(runs)
        self.runs = runs.reset_index(drop=True)
        self.points = trace_points(self.runs)
        self._score_runs()
        # A solver that cannot take a case has not failed on it, and is not ranked there.
        self.tried = self.runs[self.runs.outcome != "unsupported"]
        cells = self.tried.groupby(["row", "column"])
        table = cells[SCORES].mean().assign(runs=cells.size())
        self.scores = {}
        for name, values in table.items():
            self.scores[name] = np.full((len(self.solvers), len(self.cases)), np.nan)
            self.scores[name][tuple(map(table.index.get_level_values, (0, 1)))] = values
        self.ran = self.scores["runs"] > 0
        promised = self.runs.guarantee[self.runs.guarantee > 0]
        self.guarantee = promised.min() if len(promised) else None  # the weakest of any solver

    def rows(self, solvers: list[str]) -> list[int]:
        """Return the rows of these solvers in `scores`."""
        numbers = {name: row for row, name in enumerate(self.solvers)}
        return [numbers[name] for name in solvers]

    def _score_runs(self) -> None:
        runs, points, direction = self.runs, self.points, signs(self.runs)
        runs["row"] = self.rows(list(runs.name))
        runs["column"] = self.cases.index.get_indexer(runs.case)
        runs["source"] = runs.case.map(self.cases.source)
        is_exact = runs.name.map({name: one.kind == "exact" for name, one in self.solvers.items()})
        sound = ~runs.outcome.isin(FAULTS)
        runs["solved"] = runs.outcome.isin(PROOFS)
        runs["finished"] = runs.solved | runs.outcome.isin(("feasible", "bound_only")) & ~is_exact
        runs["time"] = runs.seconds.clip(INSTANT, self.horizon).where(runs.finished, self.horizon)
        runs["guarantee"] = guaranteed_shares(runs)
        runs["log_time"] = shifted_logs(runs.time)
        has_solution = runs.objective.notna() & sound
        runs["no_solution"] = ~has_solution & ~runs.solved
        # A solution that nothing bounds has the largest gap.
        for name, gap in (("scored_gap", runs.optimality_gap), ("proven_gap", runs.gap)):
            runs[name] = gap.fillna(1).clip(0, 1).where(has_solution)
        runs["beyond_cap"] = (-direction * runs.objective).where(runs.scored_gap >= 1, 0)
        bound_gap = pd.Series(gaps(runs, runs.best_objective, runs.bound.where(sound)))
        runs["bound_gap"] = bound_gap.clip(0, 1).fillna(1).where(runs.best_objective.notna())
        primal = points.primal.fillna(1)
        runs["primal_integral"] = gap_integrals(points.run, points.seconds, primal, self.horizon)
        noted = pd.DataFrame(runs.figures.tolist(), columns=_NOTED)
        runs[list(_NOTED)] = noted.apply(pd.to_numeric, errors="coerce").astype(float)
        runs["root_gap"] = gaps(runs, runs.best_objective, runs.root_bound.where(sound)).clip(0, 1)


def split_into_parts(selection: Selection) -> list[Part]:
    """Return a part for each problem and set of conditions, the one with most runs first."""
    runs, looks = selection.runs, styles(list(selection.solvers.values()))
    table = merge_memory_limits(conditions(runs), runs)
    groups = sorted(table.groupby(list(table), sort=False), key=lambda item: -len(item[1]))
    found = []
    for number, (values, group) in enumerate(groups, start=1):
        shared = dict(zip(table, values, strict=True))
        same_problem = table[table.problem == shared["problem"]]
        details = [f"{key} {shared[key]}" for key in table if same_problem[key].nunique() > 1]
        suffix = f"-{number}" * (len(groups) > 1)
        found.append(Part(runs.loc[group.index], selection, looks, shared, details, suffix))
    return found


def _problem_title(name: str) -> str:
    """The words before the colon in the problem's description, if it has one."""
    title, colon, _ = description(name).partition(": ")
    return title if colon else f"Problem {name}"


def _cases(runs: pd.DataFrame) -> pd.DataFrame:
    """A case is real if it was read from a file or a data set, and generated otherwise."""
    cases = runs.drop_duplicates("case").set_index("case")
    data_sets = [name for name, one in plugins("instance").items() if one.module.endswith(".real")]
    is_real = cases.instance_file.notna() | cases.family.isin(data_sets)
    cases["source"] = np.where(is_real, "real", "generated")
    variables = cases.variables.astype(float)
    cases["size"] = cases.edges.where(cases.edges > 0, variables).fillna(0).astype(int)
    keys = ["source", "family", "size", "content_hash", "budget"]
    return cases.sort_values(keys, ascending=[False, *[True] * 4], kind="stable")
