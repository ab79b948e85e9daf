"""From distances to weights."""

import numpy as np

from trifree.arrays import Floats

from .options import Options


def weigh(distance: Floats, options: Options, spread: tuple[float, float] | None = None) -> Floats:
    """`1 / (1 + exp((D − mu) / scale))`, by default around the median and in deviations.

    `spread` is the median and the deviation of all pairs, where `distance` has only some.
    """
    if not len(distance):
        return distance
    median, deviation = spread or (float(np.median(distance)), float(distance.std()))
    weight = distance - (median if options.mu is None else options.mu)
    with np.errstate(over="ignore"):
        weight /= options.scale or deviation or 1.0
        np.exp(weight, out=weight)
    weight += 1
    return np.reciprocal(weight, out=weight)
