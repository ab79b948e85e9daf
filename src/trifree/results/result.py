"""The checked outcome of one run."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from trifree.arrays import Edges
from trifree.problems.problem import Problem, Solution
from trifree.results.gaps import relative_gap
from trifree.results.record import Status, TracePoint

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Result:
    """The checked outcome of one run, which `trifree.solve` returns.

    Attributes:
        problem: The problem that was solved, with its instance and budget.
        status: How the run ended, such as "optimal", "feasible" or "time_limit".
        objective: As the checker found it, in the problem's sense. None without a valid solution.
        bound: The tightest proven bound on the optimum. It is infinite if there is none.
        seconds: The solver's time.
        solution: The chosen edges or vertices in index order, or a program's value for each
            variable. It is empty without a valid solution.
        message: The reason for the status, or a remark on the solution. It may be empty.
        figures: What the solver noted, such as `nodes`.
        trace: The seconds, objective and bound at each improvement.
        attachments: The arrays that the solver attached, such as a `certificate`.
    """

    problem: Problem = field(repr=False)
    status: Status
    objective: float | None
    bound: float
    seconds: float
    solution: Solution = field(repr=False)
    message: str
    figures: dict[str, Any] = field(repr=False)
    trace: list[TracePoint] = field(repr=False)
    attachments: dict[str, dict[str, NDArray[Any]]] = field(repr=False)

    @property
    def gap(self) -> float | None:
        """The relative gap between objective and bound, or None without a solution."""
        if self.objective is None:
            return None
        return relative_gap(self.objective, self.bound, self.problem.sense)

    @property
    def table(self) -> "pd.DataFrame":
        """The solution as `trifree solve --out` writes it."""
        return self.problem.table(self.solution)

    @property
    def edges(self) -> Edges:
        """The solution. Raises AttributeError for a problem that does not choose edges."""
        if self.problem.chooses != "edges":
            raise AttributeError(f"{self.problem.name} chooses no edges: use .solution or .table")
        return self.solution

    @property
    def pairs(self) -> "pd.DataFrame":
        """The chosen `edges` as a table."""
        edges = self.edges
        return self.problem.graph.pairs(edges)
