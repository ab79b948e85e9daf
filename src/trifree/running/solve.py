"""One run, in the caller's process."""

import copy
from dataclasses import replace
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
    settings = parse_settings(time_limit, memory_limit, gap, seed, threads)
    posed = pose(problem, load(graph), budget)
    chosen = resolve(solver or posed.default_solver)
    chosen.prepare(posed)
    if chosen.plugin.warm_up:
        warm_up(chosen, problem, posed, settings)
    # The answer is checked against a graph that an outside solver cannot have altered.
    handed = posed if chosen.built_in else copy.deepcopy(posed)

    referee = Referee(posed, settings)
    events: list[Event] = []  # checked once the clock has stopped

    def listen(event: Event) -> None:
        # An attachment can be large, and replaces the one before it.
        (referee.hear if event.kind == "attach" else events.append)(event)

    ending: tuple[Status | None, str] = None, ""
    run = Run(settings, listen)
    try:
        chosen.call(handed, run)
    except TooLarge as refusal:
        ending = "too_large", str(refusal)
    seconds = run.seconds

    for event in events:
        referee.hear(event)
    return referee.verdict(seconds, *ending)


def parse_settings(
    time_limit: float | str | None,
    memory_limit: int | str | None,
    gap: float,
    seed: int,
    threads: int,
) -> Settings:
    seconds = None if time_limit is None else parse_seconds(time_limit)
    memory = None if memory_limit is None else parse_bytes(memory_limit)
    return Settings(seconds, memory, gap, seed, threads)


def tiny_case(budget: int | None) -> tuple[Graph, int | None]:
    """Three cameras of three persons, with a budget if the real case has one."""
    camera = np.arange(9) // 3
    u, v = np.nonzero(camera[:, None] < camera)
    graph = Graph(u, v, np.random.default_rng(0).random(len(u)), camera=camera)
    return graph, None if budget is None else len(u) * 2 // 3


def warm_up(solver: Solver, problem_spec: str, problem: Problem, settings: Settings) -> None:
    """Run the solver on a tiny graph, and discard what it says."""
    # The thread count stays, since HiGHS cannot change it within a process.
    run = Run(replace(settings, time_limit=1.0, memory_limit=None), lambda event: None)
    solver.call(pose(problem_spec, *tiny_case(problem.budget)), run)
