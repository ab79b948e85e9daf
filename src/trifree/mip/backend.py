"""What a backend is handed beside its matrix."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from trifree.arrays import Floats
from trifree.mip.deadline import interrupted_after
from trifree.plugins.run import Run
from trifree.problems.rows import Rows

FULL_ACCURACY = 1e-6  # the most that a first-order method is asked for


@dataclass
class Task:
    """One solve of one matrix. A backend reports through `offer`, `prove` and `declare`.

    For an LP it reports only an optimal point and its value, or else calls `estimate`. For an
    integer program it reports incumbents and bounds as they come.

    Attributes:
        run: The run that this solve is part of, with its `seed`, `threads` and `gap`.
        integer: Whether to solve the integer program. If not, solve its LP relaxation.
        on_point: Where `offer` sends a point. Backends call `offer` instead.
        on_bound: Where `prove` sends a bound. Backends call `prove` instead.
        start: A feasible point to start from, or None.
        memory: The backend's own store. It is kept over the LP rounds of one run, in which the
            matrix only gains rows at its end.
        nodes: The number of search nodes, for the backend to set.
        build_seconds: The time spent so far within `building`.
        size: The number of the matrix's rows and columns together.
        presolve: Whether the problem gains by a solver's presolve.
        binary: Whether `offer` rounds a point, or for an LP clips it to 0 and 1.
        declared: What was passed to `declare`, or None.
        large: Whether the LP is one for a first-order method, if the backend has one.
        accuracy: The relative tolerance for such a method.
        exact: True until `estimate` is called.
        violated_rows: With `method=lazy`, a function from a value for each column to some of the
            missing rows that those values violate. Otherwise None.
        rows_added: How many of those rows the backend took, for it to set.
    """

    run: Run
    integer: bool
    on_point: Callable[[Floats], None]
    on_bound: Callable[[float], None]
    start: Floats | None = None
    memory: dict[str, Any] = field(default_factory=dict)
    nodes: int = 0
    build_seconds: float = 0.0
    size: int = 0
    presolve: bool = False
    binary: bool = True
    declared: Literal["infeasible", "unbounded"] | None = None
    large: bool = False
    accuracy: float = FULL_ACCURACY
    exact: bool = True
    violated_rows: Callable[[ArrayLike], Rows] | None = None
    rows_added: int = 0

    @property
    def seconds_left(self) -> float:
        """The time to give the solver. It leaves a moment to bring the answer in."""
        left = self.run.seconds_left
        return max(left - min(0.02 * (left + self.run.seconds), 1.0), 0.0)

    @property
    def verbose(self) -> bool:
        """Whether someone keeps the solver's log, which goes to standard output."""
        return logging.getLogger("trifree").isEnabledFor(logging.INFO)

    def offer(self, x: ArrayLike) -> None:
        """Report a point `x`, with a value for each column."""
        point = np.array(x, np.float64)
        if self.binary:
            point = point.round() if self.integer else point.clip(0, 1)
        self.on_point(point)

    def prove(self, bound: float) -> None:
        """Report an upper `bound` on `cost @ x`. From 1e20 on, solvers mean infinity."""
        if abs(bound) < 1e20:
            self.on_bound(bound)

    def estimate(self, x: ArrayLike, bound: float) -> None:
        """Report an inexact answer to an LP.

        Args:
            x: A nearly optimal point.
            bound: What the solver's multipliers prove, from `Matrix.dual_bound`.
        """
        self.exact = False
        self.prove(bound)
        self.offer(x)

    def declare(self, status: Literal["infeasible", "unbounded"]) -> None:
        """Report that there is no optimum.

        Args:
            status: "infeasible", or "unbounded", which also stands for "one or the other".
        """
        self.declared = status

    @contextmanager
    def building(self) -> Iterator[None]:
        """Count a block as building time, such as handing the matrix to the solver.

        The time limit ends the block, and with it the backend's call.
        """
        start = time.perf_counter()
        try:
            with interrupted_after(self.run.seconds_left, self.size):
                yield
        finally:
            self.build_seconds += time.perf_counter() - start
