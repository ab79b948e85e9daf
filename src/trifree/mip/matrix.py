"""A program in the form that backends take."""

import math
from dataclasses import dataclass, replace

import numpy as np

from trifree.arrays import Edges, Floats
from trifree.problems.rows import Rows


@dataclass(frozen=True)
class Matrix:
    """Maximise `cost @ x` subject to `rows` and `0 ≤ x ≤ 1`.

    Column `j` is the edge `columns[j]`, and one unit of cost is `unit` of the problem's objective.
    """

    cost: Floats
    rows: Rows
    columns: Edges
    unit: float = 1.0

    def normalised(self) -> "Matrix":
        """The same program, with its largest cost between 512 and 1024.

        Solvers' tolerances are absolute, so tiny weights would give false optima. A power of two
        scales without rounding.
        """
        exponent = math.frexp(np.abs(self.cost).max(initial=0))[1] - 10
        cost = np.ldexp(self.cost, -exponent)
        return replace(self, cost=cost, unit=math.ldexp(self.unit, exponent))

    def with_rows(self, rows: Rows) -> "Matrix":
        """The program with more rows at its end. They are given over all edges of the graph."""
        added = replace(rows, matrix=rows.matrix[:, self.columns])
        return replace(self, rows=Rows.stack([self.rows, added]))
