"""Network-consistent re-identification (Das, Chakraborty and Roy-Chowdhury, ECCV 2014)."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from trifree.arrays import Edges, Floats
from trifree.errors import InputError
from trifree.graph import Graph
from trifree.plugins.decorators import problem
from trifree.problems.ncr import rows as ncr_rows
from trifree.problems.ncr.check import check_matches
from trifree.problems.ncr.forbidden import Forbidden
from trifree.problems.ncr.network import CameraNetwork
from trifree.problems.problem import VIOLATED, Problem, Softened
from trifree.problems.rows import Rows
from trifree.units import counted

if TYPE_CHECKING:
    import pandas as pd
    from pyomo.core import ConcreteModel

# Assignments are solved on dense matrices, with a row or a column per person.
MAX_PERSONS = 20_000
MAX_CAMERAS = 250


@problem("ncr")
@dataclass(frozen=True)
class NCR(CameraNetwork, Problem):
    """Network-consistent re-identification (NCR): match the persons of every two cameras, without
    contradictions, for the largest total score.

    Without `k`, each person has exactly one match in each other camera (*same persons*). With it,
    even if it is 0, at most one (*variable persons*), and a match gains its score less `k`. A pair
    that is no edge is never a match.

    Attributes:
        graph: A vertex for each person in each camera, and an edge for each scored pair.
        k: The score that a match must beat, or None if everyone has a match in every camera.
        loops: Which loops must close: "all", or the one orientation that the "paper" writes.

    Raises:
        InputError: If the graph has too few or too many cameras, or does not suit same persons.
    """

    default_solver: ClassVar[str] = "tuples"
    model_needs: ClassVar[tuple[str, ...]] = (
        "trifree.problems.ncr.groups",
        "trifree.problems.ncr.model",
        "scipy.sparse",
    )
    presolve: ClassVar[bool] = False  # the search gains nothing by it

    def __post_init__(self) -> None:
        if self.graph.camera is None or self.camera_count < 2:
            raise InputError(
                f"NCR needs two or more cameras, and {self.graph.spec} has "
                f"{'none' if self.graph.camera is None else self.camera_count}: use a table with "
                "camera_a,person_a,camera_b,person_b,score, or the triangle-free problem"
            )
        if self.graph.vertex_count > MAX_PERSONS or self.camera_count > MAX_CAMERAS:
            raise InputError(
                f"NCR takes at most {MAX_PERSONS:,} vertices in {MAX_CAMERAS} cameras, "
                f"not {self.graph.vertex_count:,} in {self.camera_count:,}"
            )
        if self.k is None:
            self._require_same_persons()
        elif not np.isfinite(self.k * self.graph.edge_count):
            raise InputError(f"ncr: k={self.k} is out of range; it is a score, such as 0.2")

    @cached_property
    def forbidden(self) -> Forbidden | None:
        """The pairs whose scores say "never", if there are any."""
        return Forbidden.among(self.gain, self.graph.vertex_count * (self.camera_count - 1) // 2)

    def tolerance(self, edges: Edges, gap: float) -> float:
        """The `gap` for these `edges`, scaled so that it applies to the ordinary scores alone."""
        return gap * self.forbidden.ordinary_share(edges) if self.forbidden else gap

    def rounding(self, edges: Edges) -> float:
        """The error of adding up the gains of these `edges`."""
        return 1e-14 * float(np.abs(self.gain[edges]).sum())

    def remark(self, edges: Edges) -> str:
        """How many forbidden pairs are among the `edges`, if any."""
        count = self.forbidden.count(edges) if self.forbidden else 0
        return f"the solution has {counted(count, 'forbidden pair')}" if count else ""

    def softened(self) -> Softened | None:
        """The problem with a mild cost for its forbidden pairs, if they cost more than that."""
        if not self.forbidden or self.gain.min() >= -self.forbidden.mild_cost:
            return None
        graph, gain = self.graph, self.gain.clip(min=-self.forbidden.mild_cost)
        mild = Graph(graph.u, graph.v, gain, camera=self.camera, copy=False)
        milder = NCR(mild, None if self.same_persons else 0.0, self.loops)
        return Softened(milder, self.forbidden.true_bound)

    def variables(self) -> Edges:
        """Every edge, since a match that loses may close a loop of matches that gain."""
        return np.arange(self.graph.edge_count)

    def row_count(self) -> int:
        """The number of loops."""
        return ncr_rows.count_loops(self)

    def model(self, edges: Edges | None = None, rows: Rows | None = None) -> "ConcreteModel":
        """The Pyomo model in `model.py`.

        Args:
            edges: Those that get a variable. The default is all of them.
            rows: Rows to hold in place of those of the loops, as the constraint `given`.
        """
        from trifree.problems.modelling import rows_constraint
        from trifree.problems.ncr.model import ncr_model

        if edges is None:
            edges = self.variables()
        gain = dict(zip(edges.tolist(), self.gain[edges].tolist(), strict=True))
        loops = ncr_rows.list_loops(self, edges) if rows is None else ([], [])
        model = ncr_model(gain, ncr_rows.candidates(self, edges), *loops, self.same_persons)
        if rows:
            model.given = rows_constraint(rows, model.x)
        return model

    def separate(self, x: Floats, limit: int) -> Rows:
        """The rows of at most `limit` loops, which `x` violates most."""
        return ncr_rows.violated_loop_rows(self, x, limit)

    def repair(self, x: Floats) -> Edges:
        """Add one camera at a time, by the assignment that suits `x` and the scores best."""
        from trifree.problems.ncr.groups import assemble, matches

        rounded = self.read_point(x)
        if np.abs(x - x.round()).max(initial=0) <= VIOLATED and self.accepts(rounded):
            return rounded
        liking = x + 0.25 * self.gain / (np.abs(self.gain).max() or 1.0)
        return matches(self, assemble(self, liking))

    def check(self, edges: Edges) -> float:
        """The total gain of the `edges`. Raises `InvalidSolution` if they are inconsistent."""
        return check_matches(self, edges)

    def trivial_bound(self) -> float:
        """For each two cameras, the best matches of the persons of one, whichever is lower."""
        best = np.full(
            self.graph.vertex_count * self.camera_count, -np.inf if self.same_persons else 0.0
        )
        for slots in ncr_rows.slots(self, slice(None)):
            np.maximum.at(best, slots, self.gain)
        first_vertices = np.searchsorted(self.camera, np.arange(self.camera_count))
        totals = np.add.reduceat(best.reshape(-1, self.camera_count), first_vertices)
        return float(np.triu(np.minimum(totals, totals.T), 1).sum())

    def identities(self, edges: Edges) -> "pd.DataFrame":
        """A row per vertex, with a number from 1 that it shares with its matches.

        No camera has an identity twice. Where `loops=paper` left matches that contradict this,
        some of them are dropped.

        Args:
            edges: The matches, which must be a solution.

        Returns:
            The columns `camera`, `person` and `identity`, and `image` if the graph has images.
        """
        import pandas as pd

        graph = self.graph
        self.check(edges)
        edges = np.asarray(edges, np.int64)
        if self.transitive:
            group = np.arange(graph.vertex_count)
            np.minimum.at(group, graph.v[edges], graph.u[edges])
        else:
            from trifree.problems.ncr.groups import assemble

            group = assemble(self, np.bincount(edges, minlength=graph.edge_count).astype(float))
        identity = pd.factorize(group)[0] + 1
        table = pd.DataFrame({"camera": graph.camera, "person": graph.person, "identity": identity})
        return table if graph.image is None else table.assign(image=graph.image)

    def _require_same_persons(self) -> None:
        advice = "use variable persons, such as ncr:k=0.2, where k is the score a match must beat"
        sizes = np.bincount(self.camera)
        if sizes.min() < sizes.max():
            raise InputError(
                f"same persons needs cameras of one size, and these have from {sizes.min():,} "
                f"to {sizes.max():,} persons: {advice}"
            )
        # With pairs missing, even to tell whether everyone can be matched is NP-complete.
        pairs = int(sizes.sum() ** 2 - sizes @ sizes) // 2
        if self.graph.edge_count < pairs:
            raise InputError(
                f"same persons needs a score for all {pairs:,} cross-camera pairs, and there are "
                f"{self.graph.edge_count:,}: {advice}"
            )
