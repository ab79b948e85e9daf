"""Runtime, peak memory, gap and ratio of each solver on each case of a suite."""

import math
import os
from collections import defaultdict
from pathlib import Path
from statistics import median

from trifree.report.frame import results_frame
from trifree.running.batch import run_tasks
from trifree.running.suite import load_suite
from trifree.running.task import Task

Rows = dict[tuple[str, str], list[dict]]


def _suite_file() -> str | Path:
    """`TRIFREE_SUITE`. One in the repository is read, with its plugins, as the commit had it."""
    name = os.environ.get("TRIFREE_SUITE", "asv")
    repository, environment = os.environ.get("ASV_CONF_DIR"), os.environ.get("ASV_ENV_DIR")
    if repository and environment and Path(name).is_relative_to(repository):
        committed = Path(environment) / "project" / Path(name).relative_to(repository)
        if committed.exists():
            return committed
    return name


def _names(task: Task) -> tuple[str, str]:
    case = task.name if task.budget is None else f"{task.name} at {task.budget}"
    problem = "" if task.problem == Task.problem else f"{task.problem} on "
    return problem + case, task.label or task.solver or "default"


_TASKS = load_suite(_suite_file()).tasks()


class Suite:
    """Each run is made once, in a worker as `trifree run` makes it. Seeds give their median."""

    params = [list(dict.fromkeys(names)) for names in zip(*map(_names, _TASKS), strict=True)]  # noqa: RUF012
    param_names = ("case", "solver")

    def setup_cache(self) -> Rows:
        tasks = sorted(_TASKS, key=lambda task: task.solver or "")
        runs = results_frame([outcome.record for outcome in run_tasks(tasks)])
        rows: Rows = defaultdict(list)
        for task, row in zip(tasks, runs.to_dict("records"), strict=True):
            rows[_names(task)].append(row)
        return rows

    setup_cache.timeout = 600 + sum(task.settings.time_limit + 1 for task in _TASKS)

    def setup(self, rows: Rows, case: str, solver: str) -> None:
        self.runs = rows[case, solver]
        if not self.runs:
            raise NotImplementedError  # asv's word for "skip"
        for run in self.runs:
            if run["status"] in ("invalid", "error"):
                raise RuntimeError(run["message"])

    def track_seconds(self, *_: object) -> float:
        return self._median("seconds")

    def track_peak_memory(self, *_: object) -> float:
        return self._median("peak_memory")

    def track_optimality_gap(self, *_: object) -> float:
        return self._median("optimality_gap")

    def track_proven_gap(self, *_: object) -> float:
        return self._median("gap")

    def track_ratio_shortfall(self, *_: object) -> float:
        """1 − ratio, since asv takes a rise for a regression."""
        return round(1 - self._median("ratio"), 9)

    track_seconds.unit = "seconds"
    track_peak_memory.unit = "bytes"
    track_optimality_gap.unit = track_proven_gap.unit = "share of the bound"
    track_ratio_shortfall.unit = "1 − ratio"
    # By default, any change to this file would drop the history.
    version = "1"

    def _median(self, column: str) -> float:
        values = [run[column] for run in self.runs]
        # `asv publish` crashes on infinity.
        known = all(value is not None and math.isfinite(value) for value in values)
        return round(median(values), 9) if known else math.nan
