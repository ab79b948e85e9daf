"""Distances between feature vectors."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trifree.arrays import Floats

# Up to this many multiplications, distances are summed in a fixed order, which gives the same
# weights on every processor. Matrix products are much faster, but differ in the last bits.
_EXACT_WORK = 10**9
_DOUBLE_WORK = 3 * 10**10  # past this, a search for neighbours multiplies in single precision
_TILE = 1024


def camera_strips(camera: NDArray[np.intp], height: int = _TILE) -> Iterator[tuple[slice, int]]:
    """Runs of vertices within one camera, each with the first vertex of the later cameras."""
    starts = np.flatnonzero(np.diff(camera, prepend=-1)).tolist()
    for start, later in pairwise(starts):
        step = ceil((later - start) / ceil((later - start) / height))  # strips of even height
        for top in range(start, later, step):
            yield slice(top, min(top + step, later)), later


class Distances:
    """Euclidean or cosine distances. `pairs` is how many will be asked for."""

    def __init__(self, features: NDArray[Any], cosine: bool, pairs: int, rough: bool) -> None:
        if cosine:
            features = features / np.sqrt(_squares(features))[:, None]
        self.features, self.cosine = features, cosine
        work = pairs * features.shape[1]
        self.by_products = work > _EXACT_WORK
        if self.by_products:
            kind = np.float32 if rough and work > _DOUBLE_WORK else np.float64
            # Products lose the digits that all vectors share, so move those to the origin.
            self.centred = np.empty(features.shape, kind)
            np.subtract(features, features.mean(axis=0, dtype=np.float64), out=self.centred)
            self.squares = _squares(self.centred)

    def block(self, rows: slice, columns: slice) -> Floats:
        if not self.by_products:
            from scipy.spatial.distance import cdist

            return self._finish(cdist(self.features[rows], self.features[columns], "sqeuclidean"))
        squared = (-2 * self.centred[rows]) @ self.centred[columns].T + self.squares[rows, None]
        squared += self.squares[columns]
        return self._finish(np.maximum(squared, 0, out=squared))

    def between(self, a: NDArray[Any], b: NDArray[Any]) -> Floats:
        squared = np.empty(len(a))
        step = max(1, 2**16 // self.features.shape[1])  # what fits in the cache
        for start in range(0, len(a), step):
            part = slice(start, start + step)
            difference = np.subtract(self.features[a[part]], self.features[b[part]], dtype=float)
            squared[part] = _squares(difference)
        return self._finish(squared)

    def _finish(self, squared: Floats) -> Floats:
        """Between unit vectors, 1 − cos is half the squared distance."""
        return np.divide(squared, 2, out=squared) if self.cosine else np.sqrt(squared, out=squared)


def _squares(vectors: NDArray[Any]) -> Floats:
    return np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64)
