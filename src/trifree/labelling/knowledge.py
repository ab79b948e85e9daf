"""What follows from the answers, by transitivity."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from trifree.arrays import Edges, Vertices
from trifree.errors import InputError
from trifree.graph import Graph
from trifree.jit import kernel
from trifree.kernels.adjacency import arcs, neighbours
from trifree.labelling.answers import NO, YES, Answers
from trifree.labelling.pairs import Keys, ends, pair_keys

UNKNOWN = -1
Labels = NDArray[np.int8]


class Knowledge:
    """Yes answers join vertices into clusters, and a no holds for all pairs of its two clusters.

    With `one_per_camera`, clusters that share a camera differ too. The labels mean nothing
    while `conflicts.find_conflicts` finds any.
    """

    def __init__(self, graph: Graph, answers: Answers, one_per_camera: bool = False) -> None:
        if one_per_camera and graph.camera is None:
            raise InputError(f"{graph.spec} has no cameras, which the one-per-camera rule needs")
        self.graph, self.answers, self.one_per_camera = graph, answers, one_per_camera
        self.cluster: Vertices = _join(graph.vertex_count, *ends(answers.saying(YES)))
        self.cluster_count = int(self.cluster.max(initial=-1)) + 1

    @cached_property
    def labels(self) -> Labels:
        """YES, NO or UNKNOWN for each edge."""
        return self.labels_given(self.answers.saying(NO))

    def labels_given(self, different: Keys) -> Labels:
        """The labels that these clusters have if the given pairs are the negative answers."""
        graph, count = self.graph, self.cluster_count
        a, b = ends(different)
        apart = neighbours(count, self.cluster[a], self.cluster[b])
        members = arcs(count, self.cluster, np.arange(graph.vertex_count, dtype=np.int32))
        start = np.searchsorted(graph.u, np.arange(graph.vertex_count + 1, dtype=np.int32))
        return _label(start, graph.v, self.cluster, *members[:2], *apart[:2], self._cameras())

    def cluster_pairs(self, pairs: Keys) -> Keys:
        a, b = ends(pairs)
        return pair_keys(self.cluster[a], self.cluster[b])

    def _cameras(self) -> NDArray[np.uint64]:
        """A bitset of cameras per cluster, which has no words without the one-per-camera rule."""
        camera = self.graph.camera_index
        if camera is None or not self.one_per_camera:
            return np.zeros((self.cluster_count, 0), np.uint64)
        bitsets = np.zeros((self.cluster_count, camera.max(initial=0) // 64 + 1), np.uint64)
        bits = np.uint64(1) << (camera % 64).astype(np.uint64)
        np.bitwise_or.at(bitsets, (self.cluster, camera // 64), bits)
        return bitsets


@kernel(inline="always")
def _root(parent: Vertices, vertex: int) -> int:
    while parent[vertex] != vertex:
        parent[vertex] = parent[parent[vertex]]
        vertex = parent[vertex]
    return vertex


@kernel("i4[::1](i8, i4[::1], i4[::1])")
def _join(vertex_count: int, a: Vertices, b: Vertices) -> Vertices:
    """Union-find. Clusters are numbered in the order of their lowest vertices."""
    parent = np.empty(vertex_count, np.int32)
    for vertex in range(vertex_count):
        parent[vertex] = vertex
    for pair in range(len(a)):
        first, second = _root(parent, a[pair]), _root(parent, b[pair])
        parent[max(first, second)] = min(first, second)
    count = 0
    for vertex in range(vertex_count):  # a parent is lower, so it already holds its cluster
        is_root = parent[vertex] == vertex
        parent[vertex] = count if is_root else parent[parent[vertex]]
        count += is_root
    return parent


@kernel("i1[::1](i8[::1], i4[::1], i4[::1], i8[::1], i4[::1], i8[::1], i4[::1], u8[:, ::1])")
def _label(
    start: Edges,
    v: Vertices,
    cluster: Vertices,
    member_start: Edges,
    members: Vertices,
    apart_start: Edges,
    apart: Vertices,
    cameras: NDArray[np.uint64],
) -> Labels:
    labels = np.empty(len(v), np.int8)
    differs_from = np.full(len(cameras), -1, np.int32)  # the latest cluster known to differ
    for near in range(len(cameras)):
        for far in apart[apart_start[near] : apart_start[near + 1]]:
            differs_from[far] = near
        for vertex in members[member_start[near] : member_start[near + 1]]:
            for edge in range(start[vertex], start[vertex + 1]):
                far = cluster[v[edge]]
                differs = differs_from[far] == near
                for word in range(cameras.shape[1]):
                    differs |= cameras[near, word] & cameras[far, word] != 0
                labels[edge] = YES if far == near else NO if differs else UNKNOWN
    return labels
