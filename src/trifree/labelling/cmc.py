"""Cumulative matching curves."""

import numpy as np
from numpy.typing import ArrayLike

from trifree.arrays import Floats


def cmc(scores: Floats, truth: ArrayLike | None = None) -> Floats:
    """For each rank, the share of probes whose true match scores at that rank or better.

    Rows are probes and columns the gallery. `truth` is each probe's column, by default the
    diagonal. Ties go to the lower column.
    """
    probes, gallery = scores.shape
    column = (np.arange(probes) if truth is None else np.asarray(truth))[:, None]
    true_score = np.take_along_axis(scores, column, axis=1)
    ahead = (scores > true_score) | ((scores == true_score) & (np.arange(gallery) < column))
    return np.bincount(ahead.sum(axis=1), minlength=gallery).cumsum() / probes
