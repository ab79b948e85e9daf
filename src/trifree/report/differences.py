"""How much two solvers differ on the same cases, and how sure that is."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from trifree.arrays import Floats
from trifree.report import statistics
from trifree.report.statistics import influences, margin, mean_time

TIME_TIE = 1.1  # times within this factor are equal
Verdict = Literal["clear", "tie", "not settled"]


class Difference(NamedTuple):
    """A size with its 95% interval.

    `leads` has a value for each case, which is positive where the first solver is better and 0 for
    a tie. `level` is the range of sizes that count as no difference.
    """

    size: float
    low: float
    high: float
    leads: Floats
    level: tuple[float, float]

    @property
    def tally(self) -> tuple[int, int, int]:
        """The wins, ties and losses."""
        wins, losses = int((self.leads > 0).sum()), int((self.leads < 0).sum())
        return wins, len(self.leads) - wins - losses, losses


def speed_up(ours: Floats, theirs: Floats) -> Difference:
    """Return how many times as fast a solver is as its rival, from each case's `shifted_logs`."""
    leads = np.log(mean_time(theirs[:, None]) / mean_time(ours[:, None]))
    leads[np.abs(leads) <= np.log(TIME_TIE)] = 0
    size = float(mean_time(theirs) / mean_time(ours))
    factor = np.exp(margin(influences(theirs) - influences(ours)))
    return Difference(size, size / factor, size * factor, leads, (1 / TIME_TIE, TIME_TIE))


def gap_saving(ours: Floats, theirs: Floats, tolerance: float) -> Difference:
    """Return how far a solver's mean gap is below its rival's, where both have a solution."""
    savings = (theirs - ours)[~np.isnan(theirs - ours)]
    size, half = float(statistics.known_mean(savings)), margin(savings)
    low, high = np.clip([size - half, size + half], -1, 1)  # as gaps are from 0 to 1
    leads = np.where(np.abs(savings) <= tolerance, 0, savings)
    return Difference(size, low, high, leads, (-tolerance, tolerance))


def verdicts(differences: Sequence[Difference]) -> list[Verdict]:
    """Judge the differences that make up one finding, with Holm's correction for their number."""
    adjusted = statistics.holm([statistics.signed_rank_p(each.leads) for each in differences])
    return list(map(_verdict, differences, adjusted))


def _verdict(difference: Difference, p: float) -> Verdict:
    _, low, high, leads, (least, most) = difference
    if not leads.any() or (least <= low and high <= most):
        return "tie"
    none = 1 if least > 0 else 0
    return "clear" if p < statistics.SIGNIFICANCE and not low <= none <= high else "not settled"
