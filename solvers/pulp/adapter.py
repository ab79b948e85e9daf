"""Any solver that PuLP knows."""

import inspect
import math
import re
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import highspy
import numpy as np
import pulp

import trifree
from trifree.mip.reserved_options import PROOF, SEED, THREADS, TIME, refuse

from ..highs.adapter import own_threads

_RESERVED = {
    **dict.fromkeys(("timeLimit", "time_limit"), TIME),
    **dict.fromkeys(("seed", "random_seed"), SEED),
    **dict.fromkeys(("mip", "objective_bound", "solve_relaxation"), PROOF),
    "threads": THREADS,
}
# Any other option might end a search early, which PuLP would still call optimal.
_HARMLESS = {"path", "logPath", "msg", "keepFiles", "presolve", "cuts", "strong", "gapRel"}
_ONE_THREAD = ("GLPK_CMD", "PYGLPK", "SCIP_CMD", "SCIP_PY", "CyLP")
_THREADS_OPTION = {"GUROBI": "Threads", "COPT": "Threads"}
_WHOLE_SECONDS = ("GLPK_CMD", "PYGLPK")
_NO_OPTIMUM = re.compile(rb"HAS (NO (PRIMAL|DUAL) FEASIBLE|UNBOUNDED PRIMAL) SOLUTION")


def solve(matrix: trifree.Matrix, task: trifree.Task, name: str, native: Mapping[str, str]) -> None:
    """Solve the task with PuLP's solver `name`. Raises InputError for a wrong name or option."""
    refuse("pulp", native, _RESERVED)
    with task.building():
        program, x = _program(matrix, task.integer)
    solver, gap = _solver(name, task, native)
    start = task.run.seconds
    no_optimum = _call(solver, program)
    # Some of PuLP's solvers call a stop at the time limit optimal, or infeasible.
    finished = task.run.seconds - start < 0.9 * (solver.timeLimit or math.inf)
    if program.sol_status not in (pulp.LpSolutionOptimal, pulp.LpSolutionIntegerFeasible):
        if no_optimum and finished and _HARMLESS.issuperset(native):
            task.declare("unbounded")  # PuLP does not always tell the two apart
        return
    finished &= program.sol_status == pulp.LpSolutionOptimal
    point = np.clip([variable.varValue or 0.0 for variable in x], matrix.lower, matrix.upper)
    if finished or task.integer:
        task.offer(point)
    cost = float(matrix.cost @ point)
    if task.integer and (bound := _own_bound(solver.name, program)) is not None:
        task.prove(bound)
    elif finished and _HARMLESS.issuperset(native):
        if not task.integer:
            task.prove(cost)
        elif gap < 1:  # some solvers take the gap over the bound, and some over the objective
            task.prove(cost + gap * abs(cost) / (1 - gap))


def _call(solver: Any, program: pulp.LpProblem) -> bool:
    """Solve the program, and say whether the solver calls it infeasible or unbounded."""
    with TemporaryDirectory() as solver.tmpDir:  # PuLP leaves one of GLPK's files behind
        log = Path(solver.tmpDir, "log")
        if solver.name == "GLPK_CMD":  # what its presolver finds is in the log alone
            solver.options = [*solver.options, "--log", str(log)]
        with own_threads() if solver.name == "HiGHS" else nullcontext():
            program.solve(solver)
        in_log = log.exists() and _NO_OPTIMUM.search(log.read_bytes())
    return bool(in_log) or program.status in (pulp.LpStatusInfeasible, pulp.LpStatusUnbounded)


def _own_bound(name: str, program: pulp.LpProblem) -> float | None:
    """PuLP gives no bound, but it keeps the model of a solver that runs in this process."""
    match name:
        case "HiGHS":
            return -program.solverModel.getInfo().mip_dual_bound
        case "SCIP_PY":
            return -program.solverModel.getDualbound()
    return None


def _solver(name: str, task: trifree.Task, native: Mapping[str, str]) -> tuple[Any, float]:
    """PuLP's interface to that solver, and the gap at which it stops, or 1 if that is unknown."""
    names = {known.lower(): known for known in pulp.listSolvers()}
    known = names.get(name.lower()) or names.get(f"{name.lower()}_cmd")
    if known is None:
        raise trifree.InputError(f"PuLP has no solver {name!r}; it has {', '.join(names.values())}")
    if "path" not in native and not pulp.getSolver(known).available():
        raise trifree.InputError(f"PuLP's {known} is not installed here")
    accepted = inspect.signature(type(pulp.getSolver(known))).parameters
    settings: dict[str, Any] = {"mip": task.integer, "msg": task.verbose}
    if math.isfinite(seconds := task.seconds_left):
        settings["timeLimit"] = max(int(seconds), 1) if known in _WHOLE_SECONDS else seconds
    if "gapRel" in accepted:
        # A little inside the tolerance, since the bound is taken to be this far from the solution.
        settings["gapRel"] = 0.99 * task.run.gap
    settings |= _threads(known, accepted, task.run.threads)
    takes_any = any(option.kind is option.VAR_KEYWORD for option in accepted.values())
    for key, text in native.items():
        if key not in accepted and not (takes_any and _is_native(known, key, _typed(text))):
            raise trifree.InputError(f"PuLP's {known} has no option {key!r} that takes {text!r}")
        # A solver's own options go to it as they are, and PuLP's are Python values.
        is_switch = key in accepted and text.lower() in ("on", "off")
        value = text.lower() == "on" if is_switch else _typed(text)
        settings[key] = text.split("+") if key == "options" else value
    solver = pulp.getSolver(known, **settings)
    if not solver.available():
        raise trifree.InputError(f"PuLP's {known} is not installed here")
    return solver, float(settings.get("gapRel", 0 if "GLPK" in known else 1))


def _threads(known: str, accepted: Mapping[str, Any], threads: int) -> dict[str, int]:
    if known in _ONE_THREAD:
        if threads > 1:
            raise trifree.InputError(f"PuLP's {known} runs on one thread; use --threads 1")
        return {}
    if "threads" not in accepted and known not in _THREADS_OPTION:
        raise trifree.InputError(
            f"PuLP cannot tell {known} how many threads to use, so its times would not compare; "
            "write a backend for it, as the manual's page on plugins shows"
        )
    return {_THREADS_OPTION.get(known, "threads"): threads}


def _is_native(known: str, key: str, value: Any) -> bool:
    """PuLP drops HiGHS's refusal of an option. The other solvers raise their own."""
    if known != "HiGHS":
        return True
    probe = highspy.Highs()
    probe.silent()
    return probe.setOptionValue(key, value) != highspy.HighsStatus.kError


def _typed(text: str) -> bool | float | str:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _program(matrix: trifree.Matrix, integer: bool) -> tuple[pulp.LpProblem, list[pulp.LpVariable]]:
    program = pulp.LpProblem("trifree", pulp.LpMinimize)
    bounds = np.stack((matrix.lower, matrix.upper))
    lowest, highest = np.where(np.isinf(bounds), None, bounds).tolist()  # type: ignore[call-overload]
    kinds = np.where(matrix.integer & integer, pulp.LpInteger, pulp.LpContinuous).tolist()
    x = [
        program.add_variable(f"x{column}", *domain)
        for column, domain in enumerate(zip(lowest, highest, kinds, strict=True))
    ]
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
