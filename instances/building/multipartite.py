"""The pairs of a camera network."""

import numpy as np

import trifree
from trifree.arrays import Vertices
from trifree.graph import check_size


def cross_camera_pairs(camera: np.ndarray) -> tuple[Vertices, Vertices]:
    """All pairs of vertices in different cameras, in a graph's order. `camera` must be sorted."""
    count = len(camera)
    first_later = np.searchsorted(camera, camera, side="right")
    degree = count - first_later
    check_size(count, int(degree.sum()))
    vertices = np.arange(count, dtype=np.int32)
    later = [vertices[first:] for first in first_later]
    return np.repeat(vertices, degree), np.concatenate([vertices[:0], *later])


def count_pairs(source: str, camera: np.ndarray, neighbours: int | None) -> int:
    """The number of cross-camera pairs. Refuses a graph that could be past the size limit."""
    sizes = np.bincount(camera)
    pairs = int(len(camera) ** 2 - sizes @ sizes) // 2
    try:
        if neighbours is None:
            check_size(len(camera), pairs, "keep each vertex's best pairs with neighbours=50")
        else:
            check_size(len(camera), len(camera) * min(neighbours, len(camera)), "lower neighbours=")
    except trifree.InputError as error:
        raise trifree.InputError(f"{source}: {error}") from None
    return pairs
