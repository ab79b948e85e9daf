"""The heaviest triangle-free subgraph with at most B edges."""

import importlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from trifree.arrays import Edges, Floats
from trifree.graph import Graph
from trifree.plugins.decorators import problem
from trifree.problems.cores import growing_cores
from trifree.problems.problem import VIOLATED, Core, Problem
from trifree.problems.rows import Rows

if TYPE_CHECKING:
    from pyomo.core import ConcreteModel


@problem("triangle-free")
@dataclass(frozen=True)
class TriangleFree(Problem):
    """The heaviest triangle-free subgraph: choose edges of the largest total weight, within a
    budget, so that no three form a triangle.

    Attributes:
        graph: The edges to choose from, with their weights.
        budget: The most edges to choose.
    """

    graph: Graph
    budget: int = field()  # without the default that `Problem` has

    default_solver: ClassVar[str] = "primal-dual"
    needs: ClassVar[tuple[str, ...]] = (
        "trifree.problems.triangle_free.check",
        "trifree.kernels.ranking",
    )
    model_needs: ClassVar[tuple[str, ...]] = (
        "trifree.kernels.greedy",
        "trifree.kernels.triangles",
        "trifree.problems.triangle_free.model",
    )
    presolve: ClassVar[bool] = False  # it takes up to seconds, and the search gains nothing by it

    def variables(self) -> Edges:
        """The edges of positive weight. No optimum needs any other."""
        return np.flatnonzero(self.graph.weight > 0)

    def row_count(self) -> int:
        """The number of triangles among those edges."""
        from trifree.kernels.triangles import count_triangles

        return count_triangles(self.graph, self.variables())

    def model(self, edges: Edges | None = None, rows: Rows | None = None) -> "ConcreteModel":
        """The Pyomo model in `model.py`.

        Args:
            edges: Those that get a variable. The default is `variables()`.
            rows: Rows to hold in place of those of the triangles, as the constraint `given`.
        """
        from trifree.kernels.triangles import list_triangles
        from trifree.problems.modelling import rows_constraint
        from trifree.problems.triangle_free.model import triangle_free_model

        if edges is None:
            edges = self.variables()
        weight = dict(zip(edges.tolist(), self.graph.weight[edges].tolist(), strict=True))
        corners = list_triangles(self.graph, edges).T.tolist() if rows is None else []
        triangles = list(zip(*corners, strict=True))
        model = triangle_free_model(weight, triangles, min(self.budget, len(edges)))
        if rows:
            model.given = rows_constraint(rows, model.x)
        return model

    def triangle_rows(self, triangles: Edges) -> Rows:
        """The rows of these `triangles`, each given as three edge indices."""
        return Rows.of(self.graph.edge_count, triangles, upper=2)

    def separate(self, x: Floats, limit: int) -> Rows:
        """The rows of at most `limit` triangles, on which `x` adds up to most over 2."""
        from trifree.kernels.triangles import heaviest_triangles

        return self.triangle_rows(heaviest_triangles(self.graph, x, 2 + VIOLATED, limit))

    def repair(self, x: Floats) -> Edges:
        """Greedy, first over the edges that `x` uses, by value and weight, then over the rest."""
        from trifree.kernels.greedy import greedy_scan
        from trifree.kernels.ranking import falling_slices

        weight = self.graph.weight
        used = np.flatnonzero((x > VIOLATED) & (weight > 0))
        used = used[np.lexsort((-weight[used], -x[used].round(6)))]

        def batches() -> Iterator[Edges]:
            yield used  # which often fills the budget, so that the rest is never ranked
            yield from falling_slices(np.where(x > VIOLATED, 0.0, weight), self.budget)

        return greedy_scan(self.graph, batches(), self.budget)

    def check(self, edges: Edges) -> float:
        """The weight of the `edges`. Raises `InvalidSolution` for a triangle, or for too many."""
        from trifree.problems.triangle_free.check import check_triangle_free

        return check_triangle_free(self.graph, self.budget, edges)

    def trivial_bound(self) -> float:
        """The sum of the B heaviest positive weights."""
        from trifree.kernels.ranking import top_sum

        return top_sum(self.graph.weight, self.budget)

    def cores(self) -> Iterator[Core]:
        """Ever larger relaxations on the heaviest edges, and at last the problem itself."""
        return growing_cores(self, lambda graph: replace(self, graph=graph))

    def certified_bound(self, certificate: Mapping[str, Any]) -> float:
        """The bound that the multipliers in a `certificate` prove."""
        checker = importlib.import_module("trifree.solvers.certificate")
        return checker.certified_bound(self.graph, self.budget, certificate)

    @classmethod
    def known_optima(cls) -> Iterable[tuple[str, str | None, float]]:
        """Cases whose optimum follows from a theorem, such as Mantel's."""
        return [
            ("complete:n=8", "100%", 8**2 // 4),
            ("maxcut-tight:n=50", "100%", 2 * 50),
            ("greedy-trap:n=8", "100%", 8**2 + 8 * 1.01),  # the hub joins one side
        ]
