"""From scores to log-odds, as the answers so far suggest."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from trifree.arrays import Floats
from trifree.labelling.candidates import Candidates
from trifree.labelling.threads import on_one_thread

_LIMIT = 300.0  # on log-odds, so that sums of odds stay finite
_RULED_OUT = 1e4


class Calibration(NamedTuple):
    """Before their answers, two groups have the log-odds `slope × score + offset` to be one.

    Each camera that they share takes `camera_penalty` off that.
    """

    slope: float
    offset: float
    camera_penalty: float

    def log_odds(self, score: Floats, shared_cameras: NDArray[np.int64]) -> Floats:
        """Before the answers between the groups, and without regard to their rivals."""
        return self.slope * score + self.offset - self.camera_penalty * shared_cameras

    def odds(self, candidates: Candidates) -> Floats:
        """With the answers between the groups, and without regard to their rivals."""
        prior = self.log_odds(candidates.score, candidates.shared_cameras)
        return _exp(prior + candidates.evidence)


def calibrate(choices: Candidates, vertex_count: int, one_per_camera: bool) -> Calibration:
    """The calibration under which the answers are likeliest.

    Each group in `choices` is a vertex, which belongs to one of its candidates or to none, in
    proportion to their odds. The answers tell which. A candidate that nobody was asked about stays
    possible, so it does no harm that the questions were chosen by their score.
    """
    # Where the answers say little, stay near a guess. The slope is fitted as its logarithm.
    guess = np.array([np.log(0.5), -np.log(vertex_count + 1), 1.0])
    spread = np.array([0.5, 2.0, 3.0])
    possible = (choices.shared_cameras == 0) | (not one_per_camera)
    group, _, score, shares, evidence = Candidates._make(c[possible] for c in choices)
    likelihood = _exp(evidence.clip(-30, 30))

    def loss(point: Floats) -> tuple[float, Floats]:
        slope = np.exp(point[0])
        before = _exp(Calibration(slope, *point[1:]).log_odds(score, shares))
        after = before * likelihood
        total_before, total_after = 1 + np.bincount(group, before), 1 + np.bincount(group, after)
        shift = before / total_before[group] - after / total_after[group]
        gradient = np.array([slope * (shift @ score), shift.sum(), -(shift @ shares)])
        deviation = (point - guess) / spread
        value = np.log(total_before / total_after).sum() + deviation @ deviation / 2
        return value, gradient + deviation / spread

    bounds = [(-7, 3), (None, None), (0, None)]
    with on_one_thread():
        point = minimize(loss, guess, jac=True, bounds=bounds, options={"ftol": 1e-5}).x
    return Calibration(np.exp(point[0]), point[1], _RULED_OUT if one_per_camera else point[2])


def _exp(log_odds: NDArray[np.float64]) -> Floats:
    return np.exp(log_odds.clip(-_LIMIT, _LIMIT))
