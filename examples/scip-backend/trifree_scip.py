"""SCIP as a backend. It gains both methods, every cut family and both problems."""

from importlib.metadata import version

import trifree


@trifree.backend("scip", needs="pyscipopt", version=lambda: version("pyscipopt"))
def scip(matrix: trifree.Matrix, task: trifree.Task) -> None:
    """SCIP, through PySCIPOpt."""
    from pyscipopt import ExprCons, Model, quicksum

    with task.building():
        model = Model()
        kind = "B" if task.integer else "C"
        x = [model.addVar(vtype=kind, ub=1, obj=cost) for cost in matrix.cost]
        model.setMaximize()
        for columns, coefficients, lower, upper in matrix.rows:
            body = quicksum(a * x[j] for j, a in zip(columns, coefficients, strict=True))
            model.addCons(ExprCons(body, lhs=lower, rhs=upper))
    model.hideOutput(not task.verbose)
    model.setParam("limits/time", min(task.seconds_left, model.infinity()))
    model.setParam("limits/gap", task.run.gap if task.integer else 0)
    model.setParam("randomization/randomseedshift", task.run.seed)
    model.optimize()

    task.nodes = model.getNTotalNodes()
    if task.integer or model.getStatus() == "optimal":
        task.prove(model.getDualbound())
        if model.getNSols():
            task.offer([model.getVal(variable) for variable in x])
