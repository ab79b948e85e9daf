"""Linear constraints as a sparse matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trifree.arrays import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Rows:
    """The constraints `lower ≤ matrix @ x ≤ upper`, with a column for each value of a point.

    On a graph, that is a column for each edge, or for each vertex if the problem chooses those.

    `len(rows)` counts the rows, and `rows[which]` selects some by a slice, a mask or indices.
    Iterating gives each row's columns, coefficients, lower limit and upper limit.

    Attributes:
        matrix: The coefficients, as a SciPy array in compressed rows.
        lower: Each row's lower limit, which may be infinite.
        upper: Each row's upper limit, which may be infinite.
    """

    matrix: "csr_array"
    lower: Floats
    upper: Floats

    @classmethod
    def of(
        cls,
        edge_count: int,
        members: NDArray[Any] | Sequence[Sequence[int]],
        upper: ArrayLike,
        *,
        lower: ArrayLike = -np.inf,
        coefficients: ArrayLike = 1.0,
    ) -> Self:
        """A row for each list of edges in `members`.

        Args:
            edge_count: The number of columns.
            members: The columns in each row. Lists of one length may come as a 2-D array.
            upper: The upper limit of all rows, or of each.
            lower: The same for the lower limit.
            coefficients: One for all entries, or for a 2-D array one per place in a row.
        """
        from scipy.sparse import csr_array

        if isinstance(members, np.ndarray):
            columns, lengths = members, np.full(len(members), members.shape[-1])
        else:
            columns = np.array([edge for row in members for edge in row], np.int64)
            lengths = np.array([len(row) for row in members], np.int64)
        values = np.full(columns.shape, coefficients, np.float64).ravel()
        starts = np.concatenate(([0], np.cumsum(lengths)))
        matrix = csr_array((values, columns.flatten(), starts), shape=(len(members), edge_count))
        limits = (np.full(len(members), limit, np.float64) for limit in (lower, upper))
        return cls(matrix, *limits)

    @classmethod
    def none(cls, edge_count: int) -> Self:
        """No rows, over `edge_count` columns."""
        return cls.of(edge_count, [], upper=0)

    @classmethod
    def stack(cls, parts: Sequence["Rows"]) -> Self:
        """The rows of all `parts`, in order."""
        from scipy.sparse import vstack

        return cls(
            vstack([part.matrix for part in parts], format="csr"),
            np.concatenate([part.lower for part in parts]),
            np.concatenate([part.upper for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.upper)

    def __getitem__(self, which: NDArray[Any] | slice) -> "Rows":
        return Rows(self.matrix[which], self.lower[which], self.upper[which])

    def __iter__(self) -> Iterator[tuple[list[int], list[float], float, float]]:
        """Each row's columns, coefficients, lower limit and upper limit, as Python numbers."""
        columns, coefficients = self.matrix.indices.tolist(), self.matrix.data.tolist()
        spans = pairwise(self.matrix.indptr.tolist())
        for (start, stop), *limits in zip(
            spans, self.lower.tolist(), self.upper.tolist(), strict=True
        ):
            yield columns[start:stop], coefficients[start:stop], *limits

    def violation(self, x: Floats) -> Floats:
        """How far `x` lies outside each row's limits. It is negative where there is slack."""
        activity = self.matrix @ x
        return np.maximum(activity - self.upper, self.lower - activity)

    def distinct(self) -> "Rows":
        """The same rows, each once."""
        # Integers sum exactly in any order, and different rows all but never have the same sum.
        probe = np.random.default_rng(0).integers(2**44, size=self.matrix.shape[1])
        keys = np.column_stack((self.matrix @ probe, self.lower, self.upper))
        return self[np.sort(np.unique(keys, axis=0, return_index=True)[1])]
