"""What the runner, the methods and the reports need to know of any problem."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trifree.arrays import Edges, Floats
from trifree.errors import InvalidSolution, Unsupported
from trifree.graph import Graph
from trifree.problems.rows import Rows
from trifree.problems.sense import Sense, sign
from trifree.problems.subsets import distinct_edges, distinct_vertices

if TYPE_CHECKING:
    import pandas as pd

VIOLATED = 1e-6  # by more than this, which is past the LP solvers' own tolerances

# The indices of the chosen edges or vertices, or for a program the value of each variable.
Solution = NDArray[Any]


class Softened(NamedTuple):
    """A problem with the same solutions and milder penalties, and what its bounds prove."""

    problem: "Problem"
    true_bound: Callable[[float], float]


class Core(NamedTuple):
    """A relaxation in which only the heaviest edges have a variable.

    Every other edge weighs at most r, so let each unit of the budget B that the core leaves unused
    be worth r. The objective is then `Σ w·x + r·(B − Σ x)`, which is `Σ (w − r)·x + r·B`: the same
    problem on the core, with r taken off each weight, plus a constant. An optimum that uses the
    whole budget is one of the whole graph.

    Attributes:
        problem: The problem on the core's edges, with the reduced weights.
        edges: Their indices in the whole graph, or None if the core is the whole problem.
        constant: r·B.
    """

    problem: "Problem"
    edges: Edges | None = None
    constant: float = 0.0

    def is_too_small(self, x: Floats, accuracy: float = 0.0) -> bool:
        """Whether an optimum `x`, found to that relative accuracy, leaves budget to other edges."""
        budget = self.problem.budget or 0
        return self.constant > 0 and x.sum() < budget * (1 - 10 * accuracy) - 1e-3


class Problem(ABC):
    """The choice of a best set of a graph's edges, or of its vertices.

    A subclass needs only `model` and `check`. A *point* `x` has a value for each edge, or for each
    vertex, and a *solution* lists the chosen ones. A problem with very many rows may call some of
    them *lazy*: it counts them in `row_count`, finds violated ones in `separate`, and leaves them
    out of `model(rows=...)`.

    Attributes:
        graph: The instance.
        budget: The most edges that a solution may have, or None if the problem has no budget.
        name: As given to `@trifree.problem`.
        chooses: What `x` is indexed by: "edges" or "vertices".
        sense: "maximize" or "minimize".
        default_solver: The spec that is used when none is given.
        needs: The modules that checking and bounding load.
        model_needs: The modules that the model, separation and repair load.
        presolve: Whether the stock backends' presolve is left on.
    """

    name: ClassVar[str]
    chooses: ClassVar[Literal["edges", "vertices", "variables"]] = "edges"
    default_solver: ClassVar[str] = "highs"
    needs: ClassVar[tuple[str, ...]] = ()
    model_needs: ClassVar[tuple[str, ...]] = ()
    presolve: ClassVar[bool] = True

    graph: Graph
    budget: int | None = None
    sense: Sense = "maximize"

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    @abstractmethod
    def model(self) -> Any:
        """The full Pyomo model: a binary `x[i]` per edge or vertex, and any other variables.

        An edge or vertex without a variable is never chosen. A problem with lazy rows also takes
        `model(edges, rows)`: variables for `edges` alone, and `rows` in place of its lazy rows.
        """

    @abstractmethod
    def check(self, solution: Solution) -> float:
        """The objective of a `solution`, found without the model.

        Raises:
            InvalidSolution: If it is not a solution, with the reason.
        """

    @property
    def instance(self) -> Any:
        """What the problem was posed on: its `Graph`, or its `Program`."""
        return self.graph

    @property
    def dimension(self) -> int:
        """The number of values in a point."""
        return self.graph.vertex_count if self.chooses == "vertices" else self.graph.edge_count

    def variables(self) -> Edges:
        """The indices of the full model's `x`, in order."""
        return np.arange(self.dimension)

    def row_count(self) -> int:
        """The number of lazy rows in the full model, found without building them."""
        return 0

    def separate(self, x: Floats, limit: int) -> Rows:
        """The lazy rows that the point `x` violates most, at most `limit` of them."""
        return Rows.none(self.dimension)

    def repair(self, x: Floats) -> Solution | None:
        """A solution near the point `x`, which is `x` itself where that is one, or else None."""
        rounded = self.read_point(x)
        return rounded if self.accepts(rounded) else None

    def trivial_bound(self) -> float:
        """A bound on the optimum that takes no search. It is infinite if there is none."""
        return sign(self.sense) * math.inf

    def solution(self, offered: ArrayLike) -> Solution:
        """What was `offered`, as `check` gets it and as it is stored: sorted, distinct indices.

        Raises:
            InvalidSolution: If it is not a list of distinct edges, or vertices, of the graph.
        """
        distinct = distinct_vertices if self.chooses == "vertices" else distinct_edges
        return distinct(self.graph, offered)

    def point(self, solution: Solution) -> Floats:
        """The point of a `solution`: 1 for what it chooses, and 0 elsewhere."""
        x = np.zeros(self.dimension)
        x[solution] = 1.0
        return x

    def read_point(self, x: Floats) -> Solution:
        """What a point `x` of whole numbers chooses, whether or not that is a solution."""
        return np.flatnonzero(x > 0.5)

    def accepts(self, solution: Solution) -> bool:
        """Whether `check` accepts a `solution`."""
        try:
            self.check(solution)
        except InvalidSolution:
            return False
        return True

    def selected(self, solution: Solution) -> int:
        """How many edges or vertices a `solution` chooses."""
        return len(solution)

    def table(self, solution: Solution) -> "pd.DataFrame":
        """A `solution` as `trifree solve --out` writes it: a row per chosen edge or vertex."""
        import pandas as pd

        graph = self.graph
        if self.chooses == "edges":
            return graph.pairs(solution)
        if graph.camera is None:
            return pd.DataFrame({"vertex": graph.person[solution]})
        return pd.DataFrame({"camera": graph.camera[solution], "person": graph.person[solution]})

    def tolerance(self, solution: Solution, gap: float) -> float:
        """The relative gap within which a `solution` is optimal, when the user asks for `gap`."""
        return gap

    def rounding(self, solution: Solution) -> float:
        """The absolute error in the objective of a `solution`, for where its terms cancel."""
        return 0.0

    def remark(self, solution: Solution) -> str:
        """What the user should know of a `solution`, or an empty text."""
        return ""

    def softened(self) -> Softened | None:
        """An equivalent for solvers to work on if some costs would swamp the others, or None."""
        return None

    def cores(self) -> Iterator[Core]:
        """Ever larger relaxations on the heaviest edges, and at last the problem itself.

        Raises:
            Unsupported: If the problem has none.
        """
        raise Unsupported(f"edges=heaviest does not apply to the problem {self.name}")

    def certified_bound(self, certificate: Mapping[str, Any]) -> float | None:
        """The bound that a solver's `certificate` proves, or None if it cannot be checked."""
        return None

    @classmethod
    def known_optima(cls) -> Iterable[tuple[str, str | None, float]]:
        """Further cases for `trifree check-solver`: an instance's spec, a budget, the optimum."""
        return ()
