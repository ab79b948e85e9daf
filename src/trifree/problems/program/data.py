"""A mixed-integer linear program as arrays."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from trifree.arrays import Floats
from trifree.plugins.origin import Origin
from trifree.problems.rows import Rows
from trifree.problems.sense import Sense


@dataclass(eq=False, repr=False)
class Program(Origin):
    """A linear program: optimise `constant + cost @ x` within `rows` and the variables' bounds.

    `trifree.load` returns one for an MPS or LP file, and for a Pyomo model.

    Attributes:
        sense: "maximize" or "minimize".
        cost: Each variable's coefficient in the objective.
        constant: The objective's constant term.
        rows: The constraints, with a column for each variable.
        lower: Each variable's lower bound, which may be infinite.
        upper: Each variable's upper bound, which may be infinite.
        integer: Which variables take whole values.
        variable_names: As the model or the file has them.
        row_names: The same, for messages.
        spec: What was typed to load it.
        family: The generator's name, or the file's stem.
        file: The file that it was read from, or None.
        notes: What a reader dropped or assumed, for the user to see.
        trials: How many instances its file holds.
    """

    sense: Sense
    cost: Floats
    constant: float
    rows: Rows
    lower: Floats
    upper: Floats
    integer: NDArray[np.bool_]
    variable_names: Sequence[str] = ()
    row_names: Sequence[str] = ()

    @cached_property
    def content_hash(self) -> str:
        """Identifies the numbers and the order of the variables, whatever they are called."""
        matrix = self.rows.matrix.sorted_indices()
        digest = hashlib.sha256(f"{self.sense} {matrix.shape}".encode())
        for part in (
            *(self.cost, self.constant, self.lower, self.upper, self.integer),
            *(matrix.indptr, matrix.indices, matrix.data, self.rows.lower, self.rows.upper),
        ):
            digest.update((np.asarray(part, "<f8") + 0.0).tobytes())
        return digest.hexdigest()[:32]

    def __repr__(self) -> str:
        return f"<Program {self.spec}: {len(self.cost):,} variables, {len(self.rows):,} rows>"
