"""One run, in the caller's process."""

from typing import Any

import numpy as np

from trifree.errors import TooLarge
from trifree.graph import Graph
from trifree.plugins.loading import load
from trifree.plugins.run import Event, Run, Settings
from trifree.problems.catalogue import DEFAULT_PROBLEM, pose
from trifree.problems.problem import Problem
from trifree.results.record import Status
from trifree.results.result import Result
from trifree.running.referee import Referee
from trifree.running.solvers import Solver, resolve
from trifree.units import parse_bytes, parse_seconds

DEFAULT_TIME_LIMIT = 60.0


def solve(
    graph: Graph | Any,
    budget: int | str | None = None,
    solver: str | None = None,
    *,
    problem: str = DEFAULT_PROBLEM,
    time_limit: float | str | None = DEFAULT_TIME_LIMIT,
    memory_limit: int | str | None = None,
    gap: float = Settings.gap,
    seed: int = 0,
    threads: int = 1,
) -> Result:
    """Solve a graph, or anything that `load` takes, and check the answer.

    The solver runs in this process, so it is told the limits but not killed at them, and its
    exceptions reach the caller. `time_limit=None` lets it run until it is done.
    """
    settings = Settings(
        time_limit=None if time_limit is None else parse_seconds(time_limit),
        memory_limit=None if memory_limit is None else parse_bytes(memory_limit),
        gap=gap,
        seed=seed,
        threads=threads,
    )
    posed = pose(problem, load(graph), budget)
    chosen = resolve(solver or posed.default_solver)
    chosen.prepare(posed)
    if chosen.plugin.warm_up:
        warm_up(chosen, problem, posed)

    events: list[Event] = []
    ending: tuple[Status | None, str] = None, ""
    run = Run(settings, events.append)
    try:
        chosen.call(posed, run)
    except TooLarge as refusal:
        ending = "too_large", str(refusal)
    seconds = run.seconds

    referee = Referee(posed, settings)
    for event in events:
        referee.hear(event)
    return referee.verdict(seconds, *ending)


def warm_up(solver: Solver, problem_spec: str, problem: Problem) -> None:
    """Run the solver on three cameras of three persons, and discard what it says."""
    camera = np.arange(9) // 3
    u, v = np.nonzero(camera[:, None] < camera)
    tiny = Graph(u, v, np.random.default_rng(0).random(len(u)), camera=camera)
    budget = None if problem.budget is None else len(u) // 2
    solver.call(pose(problem_spec, tiny, budget), Run(Settings(time_limit=1.0), lambda event: None))
