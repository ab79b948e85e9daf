"""From a Pyomo model to a matrix. Pyomo has no interface to CP-SAT, so all backends start here."""

import numpy as np
import pyomo.core as pyo
from pyomo.repn.plugins.standard_form import LinearStandardFormCompiler, StandardFormFormat

import trifree.problems.pyomo_model  # noqa: F401  (so that it too is loaded before a clock starts)
from trifree.mip.matrix import Matrix
from trifree.problems.rows import Rows


def compile_model(model: pyo.ConcreteModel) -> Matrix:
    """The normalised matrix of a problem's model."""
    if not len(model.x):
        return Matrix(np.empty(0), Rows.of(0, [], upper=0), np.empty(0, np.int64))
    form = LinearStandardFormCompiler().write(
        model, format=StandardFormFormat.MIXED_STANDARD_FORM, set_sense=None
    )
    side = np.array([row.bound_type for row in form.rows])  # below 0 for ≥, above 0 for ≤
    limit = np.asarray(form.rhs, np.float64)
    rows = Rows(
        form.A.tocsr().astype(np.float64),
        np.where(side <= 0, limit, -np.inf),
        np.where(side >= 0, limit, np.inf),
    )
    # The compiler drops and reorders columns. A variable's own `index()` may search, so map here.
    edge_of = {id(variable): edge for edge, variable in model.x.items()}
    columns = np.array([edge_of[id(variable)] for variable in form.columns], np.int64)
    return Matrix(form.c.toarray()[0].astype(np.float64), rows, columns).normalised()
