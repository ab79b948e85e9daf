"""Any solver that PuLP knows."""

import inspect
import math
from collections.abc import Mapping
from typing import Any

import pulp

import trifree


def solve(matrix: trifree.Matrix, task: trifree.Task, name: str, native: Mapping[str, str]) -> None:
    solver, gap = _solver(name, task, native)
    with task.building():
        program, x = _program(matrix, task.integer)
    start = task.run.seconds
    program.solve(solver)
    if program.sol_status not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
        return
    # PuLP gives no bound, and some of its solvers call a stop at the time limit optimal.
    finished = task.run.seconds - start < 0.9 * (solver.timeLimit or math.inf)
    finished &= program.sol_status == pulp.LpSolutionOptimal
    point = [variable.varValue or 0.0 for variable in x]
    if finished or task.integer:
        task.offer(point)
    if finished:
        cost = float(matrix.cost @ point)
        task.prove(cost + gap * abs(cost) if task.integer else cost)


def _solver(name: str, task: trifree.Task, native: Mapping[str, str]) -> tuple[Any, float]:
    """PuLP's interface to that solver, and the relative gap at which it will stop."""
    names = {known.lower(): known for known in pulp.listSolvers()}
    known = names.get(name.lower()) or names.get(f"{name.lower()}_cmd")
    if known is None:
        raise trifree.InputError(f"PuLP has no solver {name!r}; it has {', '.join(names.values())}")
    settings: dict[str, Any] = {"mip": task.integer, "msg": task.verbose}
    if math.isfinite(task.seconds_left):
        settings["timeLimit"] = max(int(task.seconds_left), 1)  # some take only whole seconds
    accepted = inspect.signature(type(pulp.getSolver(known))).parameters
    # A little inside the tolerance, since the bound is taken to be this far from the solution.
    common = {"gapRel": 0.99 * task.run.gap, "threads": task.run.threads}
    settings |= {key: value for key, value in common.items() if key in accepted}
    for key, text in native.items():
        if key not in accepted:
            raise trifree.InputError(f"PuLP's {known} has no option {key!r}")
        settings[key] = text.split("+") if key == "options" else text
    solver = pulp.getSolver(known, **settings)
    if not solver.available():
        raise trifree.InputError(f"PuLP's {known} is not installed here")
    return solver, float(settings.get("gapRel", 0))


def _program(matrix: trifree.Matrix, integer: bool) -> tuple[pulp.LpProblem, list[pulp.LpVariable]]:
    program = pulp.LpProblem("trifree", pulp.LpMinimize)
    kind = pulp.LpInteger if integer else pulp.LpContinuous
    x = [program.add_variable(f"x{column}", 0, 1, kind) for column in range(len(matrix.cost))]
    program += pulp.LpAffineExpression(zip(x, (-matrix.cost).tolist(), strict=True))
    for columns, coefficients, lower, upper in matrix.rows:
        body = pulp.LpAffineExpression(zip((x[j] for j in columns), coefficients, strict=True))
        if lower == upper:
            program += body == upper
            continue
        if lower > -math.inf:
            program += body >= lower
        if upper < math.inf:
            program += body <= upper
    return program, x
