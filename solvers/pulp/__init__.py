"""Any solver that PuLP knows, as a backend."""

import hashlib
import shutil
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import trifree

_PACKAGES = ("coptpy", "cplex", "cylp", "gurobipy", "highspy", "mosek", "pyscipopt", "xpress")
_PROGRAMS = ("cbc", "copt_cmd", "cplex", "glpsol", "gurobi_cl", "highs", "optimizer", "scip")


def _version() -> str:
    """PuLP's version and a hash of its installed solvers, so that an upgrade makes new runs."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            digest.update(version(package).encode())
    for program in filter(None, map(shutil.which, _PROGRAMS)):
        digest.update(Path(program).read_bytes())
    return f"{version('pulp')}-{digest.hexdigest()[:6]}"


@trifree.backend("pulp", general=True, needs="trifree.solvers.pulp.adapter", version=_version)
def pulp(matrix: trifree.Matrix, task: trifree.Task, *, solver: str, **native: str) -> None:
    """Any solver that PuLP knows, such as pulp:solver=GUROBI or pulp:solver=GLPK."""
    from .adapter import solve

    solve(matrix, task, solver, native)
