"""A binary program over edges, in Pyomo."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import pyomo.core as pyo
from pyomo.common.gc_manager import PauseGC
from pyomo.core.expr import LinearExpression, MonomialTermExpression

from trifree.arrays import Edges, Floats
from trifree.problems.rows import Rows


def binary_program(
    name: str, edges: Edges, gain: Floats, constraints: Mapping[str, Rows]
) -> pyo.ConcreteModel:
    """Maximise `Σ gain[e]·x[e]` over `edges`, with one Pyomo constraint per named set of rows."""
    with PauseGC():
        model = pyo.ConcreteModel(name=name)
        model.x = pyo.Var(edges.tolist(), domain=pyo.Binary)
        x = list(model.x.values())
        model.weight = pyo.Objective(
            expr=LinearExpression(_terms(gain[edges].tolist(), x)), sense=pyo.maximize
        )
        for label, rows in constraints.items():
            bodies = _constraints(rows, edges, x)
            model.add_component(label, pyo.Constraint(list(bodies), rule=bodies))
    return model


def _constraints(rows: Rows, edges: Edges, x: list[Any]) -> dict[int, Any]:
    matrix = rows.matrix[:, edges]
    terms = _terms(matrix.data.tolist(), [x[column] for column in matrix.indices.tolist()])
    limits = zip(pairwise(matrix.indptr.tolist()), rows.lower.tolist(), rows.upper.tolist())  # noqa: B905
    return {
        row: _limited(LinearExpression(terms[start:stop]), lower, upper)
        for row, ((start, stop), lower, upper) in enumerate(limits)
        if start < stop or not lower <= 0 <= upper
    }


def _limited(body: LinearExpression, lower: float, upper: float) -> Any:
    if lower == -math.inf:
        return body <= upper
    return body == upper if lower == upper else (lower, body, upper)


def _terms(coefficients: list[float], x: list[Any]) -> list[Any]:
    return [
        variable if coefficient == 1 else MonomialTermExpression((coefficient, variable))
        for coefficient, variable in zip(coefficients, x, strict=True)
    ]
