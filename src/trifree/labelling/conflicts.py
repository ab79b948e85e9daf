"""Chains of answers that cannot all be right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from trifree.arrays import Edges, Vertices
from trifree.errors import InputError
from trifree.graph import Graph
from trifree.jit import kernel
from trifree.kernels.adjacency import neighbours
from trifree.labelling.answers import NO, YES, Answers
from trifree.labelling.pairs import Keys, among, components, ends, first_of_each, scores

AnswerIndices = NDArray[np.int64]  # indices into the answers
_SAME_CAMERA = -1


class Contradiction(InputError):
    """The answers cannot all be right, although an error rate of 0 says that they are.

    Args:
        message: The conflict in words, and how to settle it.
        chain: The file and row number of each answer in the shortest chain that conflicts. It is
            kept as the attribute `chain`.
    """

    def __init__(self, message: str, chain: Sequence[tuple[str, int]] = ()) -> None:
        super().__init__(message)
        self.chain = list(chain)


class Conflicts(NamedTuple):
    """Chain `c` is the next `lengths[c]` of `rows`: yes answers end to end, then any no."""

    rows: AnswerIndices
    lengths: NDArray[np.int64]

    def shortest(self) -> AnswerIndices:
        chain = np.argmin(self.lengths)
        start = self.lengths[:chain].sum()
        return self.rows[start : start + self.lengths[chain]]


def find_conflicts(graph: Graph, answers: Answers, one_per_camera: bool) -> Conflicts:
    """The shortest chain for each no within a cluster, and for each breach of one per camera."""
    cluster = components(graph.vertex_count, *ends(answers.saying(YES)))
    a, b = ends(answers.pair)
    denial = np.flatnonzero((answers.reply == NO) & (cluster[a] == cluster[b]))
    source, target = a[denial], b[denial]
    camera = np.zeros(graph.vertex_count, np.int32)
    if one_per_camera and graph.camera_index is not None:
        camera = graph.camera_index
        seats = cluster.astype(np.int64) << 32 | camera
        _, seat, sharing = np.unique(seats, return_inverse=True, return_counts=True)
        twins = np.flatnonzero(sharing[seat] > 1)
        source = np.concatenate((source, twins), dtype=np.int32)
        target = np.pad(target, (0, len(twins)), constant_values=_SAME_CAMERA)
        denial = np.pad(denial, (0, len(twins)))

    yes = np.flatnonzero(answers.reply == YES)
    links = neighbours(graph.vertex_count, a[yes], b[yes])
    order = np.argsort(source, kind="stable")
    arguments = links.start, links.neighbour, yes[links.edge], camera
    return Conflicts(*_chains(*arguments, source[order], target[order], denial[order]))


def suspects(graph: Graph, answers: Answers, conflicts: Conflicts) -> Keys:
    """The pairs to ask again: the likeliest culprit of each chain, and then the chains' others.

    A wrong answer lies on many chains, has not been corrected, and is most often a yes with a
    low score.
    """
    rows, place, chains = np.unique(conflicts.rows, return_inverse=True, return_counts=True)
    score = np.nan_to_num(scores(graph, answers.pair[rows]), nan=-np.inf)
    order = np.lexsort((score, answers.reply[rows] == NO, -chains, answers.is_correction[rows]))
    rank = np.argsort(order)[place]
    likeliest = np.unique(np.minimum.reduceat(rank, conflicts.lengths.cumsum() - conflicts.lengths))
    pairs = answers.pair[rows[order]]
    culprits = pairs[likeliest][first_of_each(pairs[likeliest])]
    others = pairs[first_of_each(pairs)]
    return np.append(culprits, others[~among(others, culprits)])


@kernel("UniTuple(i8[::1], 2)(i8[::1], i4[::1], i8[::1], i4[::1], i4[::1], i4[::1], i8[::1])")
def _chains(
    start: Edges,
    neighbour: Vertices,
    row: AnswerIndices,
    camera: Vertices,
    source: Vertices,
    target: Vertices,
    denial: AnswerIndices,
) -> tuple[AnswerIndices, NDArray[np.int64]]:
    """Search breadth first, and only as far as needed. Chains with one source share a search."""
    reached_from = np.full(len(camera), -1, np.int32)
    parent, queue = np.empty_like(reached_from), np.empty_like(reached_from)
    link = np.empty(len(camera), np.int64)
    rows, lengths = [denial[0] for _ in range(0)], np.empty(len(source), np.int64)
    head = tail = twin = 0
    for chain in range(len(source)):
        origin = source[chain]
        if chain == 0 or origin != source[chain - 1]:
            queue[0], reached_from[origin], head, tail, twin = origin, origin, 0, 1, -1
        to_twin = target[chain] == _SAME_CAMERA
        while twin < 0 if to_twin else reached_from[target[chain]] != origin:
            near, head = queue[head], head + 1
            for arc in range(start[near], start[near + 1]):
                far = neighbour[arc]
                if reached_from[far] != origin:
                    reached_from[far], parent[far], link[far] = origin, near, row[arc]
                    queue[tail], tail = far, tail + 1
                    if twin < 0 and camera[far] == camera[origin]:
                        twin = far
        before, vertex = len(rows), twin if to_twin else target[chain]
        while vertex != origin:
            rows.append(link[vertex])
            vertex = parent[vertex]
        if not to_twin:
            rows.append(denial[chain])
        lengths[chain] = len(rows) - before
    return np.array(rows), lengths
