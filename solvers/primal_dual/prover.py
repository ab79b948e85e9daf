"""The lowest bound so far, and the lowest that has a certificate."""

from typing import Protocol

import numpy as np

import trifree
from trifree.results.gaps import is_closed

from ..camera_cut.ranked import Ranked
from ..local_search.incumbent import Incumbent
from .dual import Certificate, trivial_dual
from .whole import grid_of


class Proof(Protocol):
    """A bound that comes with a certificate."""

    @property
    def bound(self) -> float: ...

    @property
    def row_count(self) -> int: ...

    def certificate(self, ranked: Ranked) -> Certificate: ...


class Prover:
    """Rounds bounds down to the weights' grid, and reports them and their certificates."""

    def __init__(self, incumbent: Incumbent, run: trifree.Run) -> None:
        self._incumbent, self._run = incumbent, run
        self._grid = grid_of(incumbent.ranked.graph.weight, incumbent.budget)
        self._best: Proof = trivial_dual(incumbent.top)
        self._reported: Proof | None = None
        self._due, self._last_look = 0.01, 0.0
        self.bound = incumbent.top

    @property
    def certified(self) -> float:
        """The lowest bound that has a certificate, before rounding."""
        return self._best.bound

    @property
    def closed(self) -> bool:
        return is_closed(self._incumbent.best.total, self.bound, self._run.gap)

    @property
    def target(self) -> float:
        """Showing that no solution is heavier than this would close the gap."""
        total, gap = self._incumbent.best.total, self._run.gap
        tolerated = total * (1 + 0.99 * gap + 5e-14)  # the last term is for the rounding of sums
        short_of_a_step = total + 0.99 * self._grid.step
        if is_closed(total, self._grid.rounded_down(short_of_a_step), gap):
            return max(tolerated, short_of_a_step)
        return tolerated

    def consider(self, proof: Proof) -> None:
        """Keep a proof if it is the best so far."""
        if proof.bound < self._best.bound:
            self._best = proof
            self.lower_to(proof.bound)

    def report_if_due(self) -> None:
        """A certificate can be large, so reports come ever more seldom, until time runs short."""
        now = self._run.seconds
        if now > self._due or self._run.seconds_left < 3 * (now - self._last_look):
            self.report()
        self._last_look = now

    def lower_to(self, bound: float) -> None:
        """Prove a bound. One that comes from a search goes only here, as it has no certificate."""
        bound = self._grid.rounded_down(bound)
        if bound < self.bound:
            self.bound = bound
            self._run.prove(bound)

    def report(self) -> None:
        """Hand over the best certificate, unless that is done or too late."""
        run, best = self._run, self._best
        if best is self._reported or self._too_late():
            return
        certificate = best.certificate(self._incumbent.ranked)
        if self._too_late():  # the note would count, but not the certificate that proves it
            return
        if self._grid.step:
            certificate["step"] = np.array(self._grid.step)
        run.attach("certificate", certificate)
        run.note(root_bound=self._grid.rounded_down(best.bound), rows=best.row_count)
        self._reported, self._due = best, 3 * run.seconds

    def _too_late(self) -> bool:
        return self._run.seconds_left == 0 and self._reported is not None
