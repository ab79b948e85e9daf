"""GLOP, the LP solver of OR-Tools."""

import math

import trifree

try:
    from ortools.linear_solver import pywraplp  # type: ignore[attr-defined]
except ImportError:  # OR-Tools 10 has moved it
    from ortools.linear_solver.python import pywraplp  # type: ignore[attr-defined]


def solve(matrix: trifree.Matrix, task: trifree.Task) -> None:
    """Solve the task's LP, from the last round's basis."""
    with task.building():
        if "glop" not in task.memory:
            task.memory["glop"] = _without_rows(matrix, task)
        solver, x = task.memory["glop"]
        for columns, coefficients, lower, upper in matrix.rows[solver.NumConstraints() :]:
            row = solver.Constraint(lower, upper)
            for column, coefficient in zip(columns, coefficients, strict=True):
                row.SetCoefficient(x[column], coefficient)
    if math.isfinite(task.seconds_left):
        solver.SetTimeLimit(math.ceil(1000 * task.seconds_left) or 1)  # 0 would mean no limit
    status = solver.Solve()
    # It may call an unbounded program infeasible, and the word "unbounded" leaves both open.
    if status in (pywraplp.Solver.INFEASIBLE, pywraplp.Solver.UNBOUNDED):
        task.declare("unbounded")
    elif status == pywraplp.Solver.OPTIMAL:
        task.prove(solver.Objective().Value())
        task.offer([variable.solution_value() for variable in x])


def _without_rows(
    matrix: trifree.Matrix, task: trifree.Task
) -> tuple[pywraplp.Solver, list[pywraplp.Variable]]:
    solver = pywraplp.Solver.CreateSolver("GLOP")
    # Only the dual simplex without presolve can go on from the last round's basis.
    solver.SetSolverSpecificParametersAsString(
        f"use_dual_simplex:true use_preprocessing:false random_seed:{task.run.seed}"
    )
    x = [
        solver.NumVar(*ends, "")
        for ends in zip(matrix.lower.tolist(), matrix.upper.tolist(), strict=True)
    ]
    objective = solver.Objective()
    objective.SetMaximization()
    for variable, cost in zip(x, matrix.cost.tolist(), strict=True):
        objective.SetCoefficient(variable, cost)
    return solver, x
