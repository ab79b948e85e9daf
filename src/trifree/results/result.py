"""The checked outcome of one run."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from trifree.arrays import Edges
from trifree.problems.problem import Problem
from trifree.results.gaps import relative_gap
from trifree.results.record import Status, TracePoint

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Result:
    """`objective` and `gap` are None, and `edges` is empty, when there is no valid solution."""

    problem: Problem = field(repr=False)
    status: Status
    objective: float | None
    bound: float
    seconds: float
    edges: Edges = field(repr=False)  # in index order
    message: str
    figures: dict[str, Any] = field(repr=False)
    trace: list[TracePoint] = field(repr=False)
    attachments: dict[str, dict[str, NDArray[Any]]] = field(repr=False)

    @property
    def gap(self) -> float | None:
        return None if self.objective is None else relative_gap(self.objective, self.bound)

    @property
    def pairs(self) -> "pd.DataFrame":
        """The chosen edges as a table."""
        return self.problem.graph.pairs(self.edges)
