"""What the runner, the methods and the reports need to know of any problem."""

from typing import TYPE_CHECKING, ClassVar, Protocol

from trifree.arrays import Edges, Floats
from trifree.graph import Graph
from trifree.problems.rows import Rows

if TYPE_CHECKING:
    from pyomo.core import ConcreteModel

VIOLATED = 1e-6  # by more than this, which is past the LP solvers' own tolerances


class Problem(Protocol):
    """A maximisation over sets of a graph's edges.

    Its program has a few rows that every model holds, and many *lazy* rows that a method may add
    as it finds them violated. A point `x` has a value for each edge of the graph.
    """

    name: ClassVar[str]
    default_solver: ClassVar[str]
    needs: ClassVar[tuple[str, ...]]  # the modules that checking and bounding load
    model_needs: ClassVar[tuple[str, ...]]  # those that models, separation and repair load

    @property
    def graph(self) -> Graph: ...

    @property
    def budget(self) -> int | None: ...

    def variables(self) -> Edges:
        """The edges that the full model has a variable for, in index order."""

    def row_count(self) -> int:
        """The number of lazy rows in the full model, found without building them."""

    def model(self, edges: Edges | None = None, rows: Rows | None = None) -> "ConcreteModel":
        """The program with a binary `x[e]` for each of `edges`, and these lazy rows.

        The other edges count as 0. The default is the full model.
        """

    def separate(self, x: Floats, limit: int) -> Rows:
        """The lazy rows that `x` violates most, at most `limit` of them."""

    def repair(self, x: Floats) -> Edges:
        """A valid solution near `x`, which is `x` itself where that is one."""

    def check(self, edges: Edges) -> float:
        """The objective of a solution. Raises `InvalidSolution` if it is not one."""

    def trivial_bound(self) -> float:
        """An upper bound that takes no search."""
