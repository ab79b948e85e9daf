"""The pairs of a camera network."""

import numpy as np

from trifree.arrays import Vertices
from trifree.graph import check_size


def cross_camera_pairs(camera: np.ndarray, advice: str = "") -> tuple[Vertices, Vertices]:
    """All pairs of vertices in different cameras, in a graph's order. `camera` must be sorted."""
    count = len(camera)
    first_later = np.searchsorted(camera, camera, side="right")
    degree = count - first_later
    check_size(count, int(degree.sum()), advice)
    vertices = np.arange(count, dtype=np.int32)
    later = [vertices[first:] for first in first_later]
    return np.repeat(vertices, degree), np.concatenate([vertices[:0], *later])
