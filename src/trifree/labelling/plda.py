"""A score for two groups of vertices, learned from their features and the clusters so far.

This is probabilistic linear discriminant analysis (PLDA). In coordinates where one person's
features vary with variance 1, and persons' means with the variances ψ, a group of n vectors with
the sum s has the log-likelihood `½ Σ (ψ s² / (1 + nψ) − ln(1 + nψ))`, but for terms that cancel.
Two groups score that of their union, less their own.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from trifree.arrays import Floats, Vertices
from trifree.errors import InputError
from trifree.graph import Graph
from trifree.labelling.groups import Groups, cluster_groups, sizes_of
from trifree.labelling.threads import on_one_thread

Vectors = NDArray[np.float32]
_DIMENSIONS = 128
_LARGEST_SIZE = 8  # more views of a person are not independent, so they count as this many
_FEW_DIMENSIONS = 32
_GUESS_SAMPLES = 4  # for each dimension, that the first guess of the variance counts as
_LEAST_BETWEEN = 0.05  # so that no direction is ignored
_BLOCK = 2**21  # scores at a time


class FeatureScore:
    """The log-likelihood ratio that two groups are one person."""

    covers_all_pairs = True

    def __init__(self, graph: Graph) -> None:
        self._features = _prepared(graph)
        self._total = (self._features.T @ self._features).astype(float) / graph.vertex_count
        self.fit(np.arange(graph.vertex_count, dtype=np.int32))

    def fit(self, cluster: Vertices) -> None:
        """Learn how a person's features vary from these clusters."""
        features, clusters = self._features, cluster_groups(cluster)
        dimensions = features.shape[1]
        means = (clusters @ features) / sizes_of(clusters)[:, None].astype(np.float32)
        residuals = features - means[cluster]
        # Before any answer, half of the variance is taken to lie within persons.
        guess = np.eye(dimensions) / 2
        weight = _GUESS_SAMPLES * dimensions
        within = (residuals.T @ residuals + weight * guess) / (len(features) - len(means) + weight)
        with on_one_thread():
            variances, axes = eigh(self._total, within)
        between = np.maximum(variances - 1, _LEAST_BETWEEN)
        self._vectors: Vectors = features @ axes.astype(np.float32)
        size = np.arange(2 * _LARGEST_SIZE + 1)[:, None]
        self._gain = (between / (1 + size * between) / 2).astype(np.float32)
        self._cost = (np.log1p(size * between).sum(axis=1) / 2).astype(np.float32)

    def of_pairs(self, a: Vertices, b: Vertices) -> Floats:
        """The score of each vertex in `a` with its vertex in `b`."""
        vectors, gain = self._vectors, self._gain
        own = vectors**2 @ (gain[2] - gain[1]) + self._cost[1] - self._cost[2] / 2
        score = (own[a] + own[b]).astype(np.float64)
        for start in range(0, len(a), 4096):
            part = slice(start, start + 4096)
            score[part] += 2 * (vectors[a[part]] * vectors[b[part]]) @ gain[2]
        return score

    def of_groups(self, first: Groups, second: Groups) -> Floats:
        """The score of each group in `first` with its group in `second`."""
        (sums, size), (other_sums, other_size) = self._sums(first), self._sums(second)
        union = self._likelihood(sums + other_sums, size + other_size)
        apart = self._likelihood(sums, size) + self._likelihood(other_sums, other_size)
        return (union - apart).astype(np.float64)

    def blocks(self, groups: Groups, clusters: Groups) -> Iterator[tuple[NDArray[Any], Any]]:
        """The scores of all groups with all clusters: some rows at a time, with their numbers."""
        (sums, sizes), (cluster_sums, cluster_size) = self._sums(groups), self._sums(clusters)
        own, cluster_own = (
            self._likelihood(sums, sizes),
            self._likelihood(cluster_sums, cluster_size),
        )
        # Added columns carry the terms of one side alone, so that one product gives the scores.
        has_size = np.eye(_LARGEST_SIZE + 1, dtype=np.float32)[cluster_size]
        height = max(_BLOCK // len(cluster_size), 256)
        for size in np.unique(sizes):
            joint = size + cluster_size
            alone = self._likelihood(cluster_sums, joint) - cluster_own
            right = np.column_stack((2 * self._gain[joint] * cluster_sums, has_size, alone))
            of_size = np.flatnonzero(sizes == size)
            for start in range(0, len(of_size), height):
                rows = of_size[start : start + height]
                squares = sums[rows] ** 2 @ self._gain[size : size + _LARGEST_SIZE + 1].T
                ones = np.ones(len(rows), np.float32)
                yield rows, np.column_stack((sums[rows], squares - own[rows, None], ones)) @ right.T

    def _sums(self, groups: Groups) -> tuple[Vectors, NDArray[np.int64]]:
        size = sizes_of(groups)
        counted = np.minimum(size, _LARGEST_SIZE)
        return (groups @ self._vectors) * (counted / size).astype(np.float32)[:, None], counted

    def _likelihood(self, sums: Vectors, size: NDArray[np.int64]) -> Vectors:
        return np.einsum("ij,ij,ij->i", sums, sums, self._gain[size]) - self._cost[size]


def _prepared(graph: Graph) -> Vectors:
    """The features without what each camera adds, in few dimensions, with a mean square of 1."""
    assert graph.features is not None
    given = graph.features.reshape(graph.vertex_count, -1)
    if graph.metric == "cosine":
        given = given / np.linalg.norm(given, axis=1, keepdims=True)
    features = np.empty(given.shape, np.float32)
    np.subtract(given, given.mean(axis=0, dtype=np.float64), out=features, casting="same_kind")
    if not np.isfinite(largest := max(features.max(), -features.min())):
        raise InputError(f"{graph.spec} has features that are not finite, or are too large")
    features /= largest or 1
    if graph.camera_index is not None:
        for view in np.split(features, np.flatnonzero(np.diff(graph.camera_index)) + 1):
            view -= view.sum(axis=0) / (len(view) + 5)  # a few persons' mean is mostly their own
    if features.shape[1] > _DIMENSIONS:
        features = features @ _principal_axes(features)
    if features.shape[1] > _FEW_DIMENSIONS:  # a long vector is then mostly a noisy one
        features /= np.linalg.norm(features, axis=1, keepdims=True) + 1e-20
    return features / (np.sqrt(np.mean(features**2)) or np.float32(1))


def _principal_axes(features: Vectors) -> Vectors:
    """Nearly the leading principal axes, by subspace iteration from a fixed start."""
    axes = np.random.default_rng(0).standard_normal((features.shape[1], _DIMENSIONS), np.float32)
    for _ in range(3):
        axes = np.linalg.qr(features.T @ (features @ axes))[0]
    return axes
