"""A program in the form that backends take."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trifree.arrays import Edges, Floats
from trifree.problems.program.data import Program
from trifree.problems.rows import Rows
from trifree.problems.sense import Sense, sign

_LARGEST_EXPONENT = 24  # larger costs give the simplex method trouble


@dataclass(frozen=True)
class Matrix:
    """A program as a backend gets it: maximise `cost @ x` within `rows` and the columns' bounds.

    Attributes:
        cost: Each column's coefficient in the objective.
        rows: The constraints, over the columns.
        columns: The edge, vertex or variable of the problem that each column stands for, or -1 for
            a further variable of the model.
        unit: What one unit of cost is in the model's objective. It is negative if that is
            minimised, since a matrix is always maximised.
        lower: Each column's lower bound, which may be infinite. By default 0.
        upper: Each column's upper bound, which may be infinite. By default 1.
        integer: Which columns take whole values in an integer program. By default all.
        offset: What the model's objective has beyond `unit * cost @ x`. Backends ignore it.
    """

    cost: Floats
    rows: Rows
    columns: Edges
    unit: float = 1.0
    lower: Floats = field(default_factory=lambda: np.zeros(1))
    upper: Floats = field(default_factory=lambda: np.ones(1))
    integer: NDArray[np.bool_] = field(default_factory=lambda: np.ones(1, bool))
    offset: float = 0.0

    def __post_init__(self) -> None:
        for name in ("lower", "upper", "integer"):
            if len(values := getattr(self, name)) != len(self.cost):
                object.__setattr__(self, name, np.full(len(self.cost), values.item()))

    @classmethod
    def of(cls, program: Program, columns: Edges) -> "Matrix":
        """The normalised matrix of a `program`, whose variables stand for `columns`."""
        unit, whole = sign(program.sense), program.integer
        lower = np.where(whole, np.ceil(program.lower - 1e-9) + 0.0, program.lower)
        upper = np.where(whole, np.floor(program.upper + 1e-9), program.upper)
        matrix = cls(unit * program.cost, program.rows, columns, unit, lower, upper, whole)
        return matrix.plus(program.constant).normalised()

    @property
    def sense(self) -> Sense:
        """Whether the model's objective is to "maximize" or to "minimize"."""
        return "maximize" if self.unit > 0 else "minimize"

    @cached_property
    def binary(self) -> bool:
        """Whether every column is an integer from 0 to 1."""
        return bool((self.integer & (self.lower == 0) & (self.upper == 1)).all())

    @cached_property
    def boxed(self) -> bool:
        """Whether every column has both of its bounds."""
        return bool(np.isfinite(self.upper - self.lower).all())

    def plus(self, constant: float) -> "Matrix":
        """The program with a `constant` added to the model's objective.

        It becomes a last column, which a row holds at 1. So each solver's relative gap counts it.
        """
        if not constant:
            return self
        count, sparse = len(self.cost), self.rows.matrix.copy()
        sparse.resize(len(self.rows), count + 1)
        held = Rows.of(count + 1, [[count]], upper=1, lower=1)
        return Matrix(
            np.append(self.cost, constant / self.unit),
            Rows.stack([replace(self.rows, matrix=sparse), held]),
            np.append(self.columns, -1),
            self.unit,
            np.append(self.lower, 0.0),
            np.append(self.upper, 1.0),
            np.append(self.integer, self.integer.any() or not count),
            self.offset,
        )

    def normalised(self) -> "Matrix":
        """The same program, with its largest cost between 512 and 1024, or else its median near 1.

        Solvers' tolerances are absolute, so tiny weights would give false optima. A power of two
        scales without rounding.
        """
        sizes = np.abs(self.cost[self.cost != 0])
        if not len(sizes):
            return self
        top, middle = (math.frexp(size)[1] for size in (sizes.max(), np.median(sizes)))
        exponent = max(min(top - 10, middle - 1), top - _LARGEST_EXPONENT)
        cost = np.ldexp(self.cost, -exponent)
        return replace(self, cost=cost, unit=math.ldexp(self.unit, exponent))

    def proven(self, bound: float) -> float:
        """What a solver's `bound` on `cost @ x` proves of the model's objective.

        Where large costs cancel, the bound is so small that the solver's tolerances show in it.
        """
        if abs(bound) < 1e6 * (noise := self._noise):
            step = self._step
            bound = math.floor((bound + noise) / step) * step if step else bound + noise
        return bound * self.unit + self.offset

    def dual_bound(self, multipliers: ArrayLike) -> float:
        """The upper bound on `cost @ x` that any `multipliers` prove, one for each row.

        A positive multiplier prices its row's upper limit, and a negative one its lower limit.
        The bound is infinite if a column without a bound is left with a gain in that direction.
        """
        rows, y = self.rows, np.asarray(multipliers, np.float64)
        limit = np.where(y > 0, rows.upper, rows.lower)
        priced = np.isfinite(limit) & np.isfinite(y)
        y = np.where(priced, y, 0.0)
        gain = self.cost - y @ rows.matrix
        best = np.where(gain > 0, self.upper, np.where(gain < 0, self.lower, 0.0))
        return float(y[priced] @ limit[priced] + gain @ best)

    @cached_property
    def _noise(self) -> float:
        """The gain that a solver may overlook."""
        largest = float(np.abs(self.cost).max(initial=0))
        return largest and 1e-5 + 1e-9 * largest

    @cached_property
    def _step(self) -> float:
        """The step in which the objective moves, or 0 if there is none that solvers can see."""
        sizes = np.abs(self.cost[self.cost != 0])
        least = float(sizes.min())
        whole = (
            least > 100 * self._noise
            and bool(self.integer[self.cost != 0].all())
            and np.allclose(sizes / least, (sizes / least).round(), 1e-14, 0)
        )
        return least * whole

    def point(self, values: Floats, dimension: int) -> Floats:
        """The problem's point, of that `dimension`, from the `values` of the columns."""
        x = np.zeros(dimension + 1)
        x[self.columns] = values  # further variables land in the spare last place
        return x[:-1]

    def over_columns(self, rows: Rows) -> Rows:
        """Restate `rows` over the problem's points on the columns. Other entries count as 0."""
        sparse = rows.matrix.copy()
        sparse.resize(len(rows), sparse.shape[1] + 1)  # an empty column for further variables
        return replace(rows, matrix=sparse[:, self.columns])

    def holds(self, rows: Rows) -> NDArray[np.bool_]:
        """Which of these `rows`, given over the problem's points, the program has already."""
        # Whole numbers sum exactly in any order, and two rows all but never have the same sum.
        probe = np.random.default_rng(0).integers(2**44, size=len(self.cost))

        def keys(some: Rows) -> Floats:
            limits = np.nan_to_num([some.lower, some.upper], posinf=0, neginf=0)
            return some.matrix @ probe + 2**20 * limits[0] + 2**10 * limits[1]

        return np.isin(keys(self.over_columns(rows)), keys(self.rows))

    def shuffled(self, random: np.random.Generator) -> "Matrix":
        """The same program, with its rows and its columns in an order drawn from `random`."""
        order = random.permutation(len(self.cost))
        rows = self.rows[random.permutation(len(self.rows))]
        sparse = rows.matrix[:, order].sorted_indices()
        by_column = "cost", "columns", "lower", "upper", "integer"
        permuted = {name: getattr(self, name)[order] for name in by_column}
        return replace(self, rows=replace(rows, matrix=sparse), **permuted)

    def fixed_at(self, x: Floats) -> "Matrix":
        """The program with the problem's point held at `x`, so only further variables are free."""
        held = self.columns[self.columns >= 0]
        return self.with_rows(Rows.of(len(x), held[:, None], upper=x[held], lower=x[held]))

    def with_rows(self, rows: Rows) -> "Matrix":
        """The program with more `rows` at its end. They are given over the problem's points."""
        return replace(self, rows=Rows.stack([self.rows, self.over_columns(rows)]))
