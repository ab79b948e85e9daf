"""The weighted graph that every problem is posed on."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trifree.arrays import Edges, Floats, Vertices
from trifree.errors import InputError
from trifree.spelling import camera_names

if TYPE_CHECKING:
    import pandas as pd

MAX_EDGES = 100_000_000
MAX_VERTICES = 50_000_000


class Crops(NamedTuple):
    """Every image of a graph: crop `c` is the file `path[c]`, and shows `vertex[c]`."""

    vertex: NDArray[np.intp]
    path: NDArray[Any]

    def of(self, vertex: int) -> range:
        """The numbers of this vertex's crops. A graph keeps its crops sorted by vertex."""
        return range(*np.searchsorted(self.vertex, [vertex, vertex + 1]))


class Graph:
    """A simple undirected graph: edge `e` joins `u[e] < v[e]` and weighs `weight[e]`.

    Vertices are sorted by camera and person, and edges by `(u, v)`, so the order of the input never
    matters. Each argument from `u` to `notes` becomes the attribute of that name, in that sorted
    order. Never write to the arrays.

    Args:
        u: One end of each edge, as a vertex number from 0.
        v: The other end of each edge.
        weight: Each edge's weight.
        vertex_count: By default the length of the vertices' columns, or else the highest vertex
            number plus 1.
        camera: Each vertex's camera. No edge may lie within one camera.
        person: Each vertex's name within its camera. The default is its `identity`, or else its
            number.
        identity: Who each vertex really is, where the ground truth is known.
        image: The path of one image of each vertex.
        crops: All images of each vertex. The default is the one in `image`.
        features: A row of numbers for each vertex.
        notes: What a reader dropped or assumed, for the user to see.
        copy: Whether to copy the arrays. False hands them over to the graph.

    Attributes:
        spec: What was typed to load it.
        family: The generator's name, or the file's stem.
        file: The file that it was read from, or None.
        table_file: A second file that labelled its rows, or None.
        image_folder: Where relative image paths start, or None if that is beside `file`.
        metric: How its features are compared: "euclidean" or "cosine".
        trials: How many graphs its file holds.

    Raises:
        InputError: For a self-loop, a repeated edge, an edge within a camera, a weight that is not
            finite, arrays that do not fit together, or a graph past the size limits.
    """

    def __init__(
        self,
        u: ArrayLike,
        v: ArrayLike,
        weight: ArrayLike,
        *,
        vertex_count: int | None = None,
        camera: ArrayLike | None = None,
        person: ArrayLike | None = None,
        identity: ArrayLike | None = None,
        image: ArrayLike | None = None,
        crops: Crops | None = None,
        features: ArrayLike | None = None,
        notes: Sequence[str] = (),
        copy: bool = True,
    ) -> None:
        self.spec = self.family = "graph"
        self.file: Path | None = None
        self.table_file: Path | None = None
        self.image_folder: Path | None = None
        self.metric = "euclidean"
        self.trials = 1
        self.notes = tuple(notes)
        columns = [
            None if column is None else np.array(column, copy=copy or None)
            for column in (
                camera,
                identity if person is None else person,
                identity,
                image,
                features,
            )
        ]
        u, v = _endpoints(u), _endpoints(v)
        if columns[0] is not None:
            columns[0] = camera_names(columns[0])
        weight = _owned(weight, np.float64, copy)
        self.vertex_count = _count_vertices(u, v, vertex_count, columns)
        check_size(self.vertex_count, weight.size)
        if not u.shape == v.shape == weight.shape == (weight.size,):
            raise InputError("u, v and weight must be flat arrays of one length")
        u, v = _owned(u, np.int32, copy), _owned(v, np.int32, copy)

        order = vertex_order(columns[0], columns[1])
        if order is not None:
            position = np.argsort(order).astype(np.int32)
            u, v = position[u], position[v]
            columns = [None if column is None else column[order] for column in columns]
            crops = crops and Crops(position[crops.vertex].astype(np.intp), crops.path)
        self._crops = crops
        self.camera, names, self.identity, self.image, self.features = columns
        self.person: NDArray[Any] = np.arange(self.vertex_count) if names is None else names

        self.u: Vertices
        self.v: Vertices
        self.weight: Floats
        self.u, self.v, self.weight = u, v, weight
        self._sort_edges()
        self._check_edges()

    @property
    def edge_count(self) -> int:
        """The number of edges."""
        return len(self.weight)

    @cached_property
    def camera_index(self) -> Vertices | None:
        """Each vertex's camera as a number from 0, which never falls from vertex to vertex."""
        return None if self.camera is None else name_ranks(self.camera).astype(np.int32)

    @cached_property
    def crops(self) -> Crops | None:
        """All images, sorted by vertex, or None if the graph has none."""
        if self._crops is not None:
            vertex, path = map(np.asarray, self._crops)
        elif self.image is not None:
            vertex, path = np.arange(self.vertex_count), self.image
        else:
            return None
        path = path.astype(str)
        order = np.argsort(vertex, kind="stable")
        order = order[path[order] != ""]
        return Crops(vertex[order], path[order])

    @cached_property
    def content_hash(self) -> str:
        """Identifies the edges, the weights and the cameras, whatever they are called."""
        digest = hashlib.sha256(str(self.vertex_count).encode())
        # np.exp differs in the last bit between processors, so keep float32's precision.
        fraction, exponent = np.frexp(self.weight + 0.0)
        for array in (self.u, self.v, fraction.astype(np.float32), exponent.astype(np.int16)):
            digest.update(array.data)
        if self.camera_index is not None:
            digest.update(self.camera_index.data)
        return digest.hexdigest()[:32]

    def find_edges(self, a: ArrayLike, b: ArrayLike) -> Edges:
        """The edge between each `a` and `b`, in either order, or -1 where there is none."""
        wanted = np.minimum(a, b).astype(np.int64) * self.vertex_count + np.maximum(a, b)
        place = np.searchsorted(self._edge_keys, wanted)
        return np.where(self._edge_keys[place] == wanted, place, -1)

    @cached_property
    def _edge_keys(self) -> Edges:
        # The last key is past every pair's, so that a search always lands on one.
        return np.append(self.u.astype(np.int64) * self.vertex_count + self.v, self.vertex_count**2)

    def vertex_name(self, vertex: int) -> str:
        """What messages call a `vertex`, such as "7 in camera 2"."""
        if self.camera is None:
            return str(self.person[vertex])
        return f"{self.person[vertex]} in camera {self.camera[vertex]}"

    def edge_name(self, edge: int) -> str:
        """What messages call an `edge`: the names of its two ends."""
        return f"({self.vertex_name(self.u[edge])}, {self.vertex_name(self.v[edge])})"

    def pairs(self, edges: NDArray[Any] | slice = slice(None)) -> "pd.DataFrame":
        """The given `edges` as a `pair_table`, in the given order. The default is all edges."""
        return self.pair_table(self.u[edges], self.v[edges], self.weight[edges])

    def pair_table(self, a: NDArray[Any], b: NDArray[Any], score: Floats) -> "pd.DataFrame":
        """Any pairs of vertices as a table, under the names that the vertices came with.

        Args:
            a: The first vertex of each pair, by number.
            b: The second vertex of each pair.
            score: A number for each pair.

        Returns:
            The columns `camera_a`, `person_a`, `camera_b`, `person_b` and `score`, or without
                cameras `u`, `v` and `weight`. A graph with images adds `image_a` and `image_b`.
        """
        import pandas as pd

        if self.camera is None:
            table = {"u": self.person[a], "v": self.person[b], "weight": score}
        else:
            table = {
                "camera_a": self.camera[a],
                "person_a": self.person[a],
                "camera_b": self.camera[b],
                "person_b": self.person[b],
                "score": score,
            }
        if self.image is not None:
            table |= {"image_a": self.image[a], "image_b": self.image[b]}
        return pd.DataFrame(table)

    def __repr__(self) -> str:
        return f"<Graph {self.spec}: {self.vertex_count:,} vertices, {self.edge_count:,} edges>"

    def _sort_edges(self) -> None:
        u, v = self.u, self.v
        if not (u < v).all():
            self.u, self.v = u, v = np.minimum(u, v), np.maximum(u, v)
            if (u == v).any():
                raise InputError(f"edge {self.edge_name(int(np.argmax(u == v)))} is a self-loop")
        if in_edge_order(u, v):
            return
        order = np.argsort(u.astype(np.int64) * self.vertex_count + v)
        self.u, self.v, self.weight = u[order], v[order], self.weight[order]
        repeated = (self.u[1:] == self.u[:-1]) & (self.v[1:] == self.v[:-1])
        if repeated.any():
            raise InputError(f"edge {self.edge_name(int(np.argmax(repeated)))} is listed twice")

    def _check_edges(self) -> None:
        with np.errstate(over="ignore"):
            total = np.abs(self.weight).sum()
        if not np.isfinite(total):
            edge = int(np.argmax(np.abs(self.weight)))  # the first NaN, or else the largest
            raise InputError(
                f"edge {self.edge_name(edge)} has weight {self.weight[edge]}: "
                "weights and their sum must be finite"
            )
        if self.camera_index is not None:
            # Edges are sorted, so only a vertex's first edge can be the first to stay in a camera.
            first = np.searchsorted(self.u, np.arange(self.vertex_count, dtype=np.int32))
            first = first[first < self.edge_count]
            inside = first[self.camera_index[self.u[first]] == self.camera_index[self.v[first]]]
            if len(inside):
                raise InputError(f"edge {self.edge_name(inside[0])} lies within one camera")


def check_size(vertices: int, edges: int, advice: str = "") -> None:
    """Refuse a graph past the size limits. Call it before allocating anything."""
    for count, limit, noun in ((vertices, MAX_VERTICES, "vertices"), (edges, MAX_EDGES, "edges")):
        if count > limit:
            cause = f"{count:,} {noun} are more than the limit of {limit:,}"
            raise InputError(f"{cause}; {advice}" if advice else cause)


def name_ranks(names: NDArray[Any]) -> NDArray[np.intp]:
    """Each name's rank among the distinct names: as numbers where all are, and else as text."""
    if names.dtype.kind in "iuf":
        return np.unique(names, return_inverse=True)[1]
    distinct, inverse = np.unique(names.astype(str), return_inverse=True)
    try:
        numbers = distinct.astype(np.float64)
    except ValueError:
        return inverse
    return np.argsort(np.argsort(numbers, kind="stable"))[inverse]


def vertex_order(
    camera: NDArray[Any] | None, person: NDArray[Any] | None
) -> NDArray[np.intp] | None:
    """The permutation that sorts vertices by camera and person, or None if they are sorted."""
    keys = [name_ranks(names) for names in (person, camera) if names is not None]
    if not keys:
        return None
    order = np.lexsort(keys)
    return None if (order[1:] > order[:-1]).all() else order


def in_edge_order(u: NDArray[Any], v: NDArray[Any]) -> bool:
    """Whether the pairs are sorted by `(u, v)`, with none repeated."""
    return bool(((u[1:] > u[:-1]) | ((u[1:] == u[:-1]) & (v[1:] > v[:-1]))).all())


def _owned(values: ArrayLike, kind: type, copy: bool) -> NDArray[Any]:
    """Numba's kernels take only contiguous arrays that could be written to."""
    return np.require(np.array(values, kind, copy=copy or None, order="C"), requirements="W")


def _endpoints(values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.size and (array.dtype.kind not in "iu" or array.min() < 0):
        raise InputError("u and v must hold vertex numbers: whole numbers from 0")
    return array


def _count_vertices(
    u: NDArray[Any], v: NDArray[Any], stated: int | None, columns: list[NDArray[Any] | None]
) -> int:
    counts = {len(column) for column in columns if column is not None}
    if stated is not None:
        counts.add(stated)
    if len(counts) > 1:
        raise InputError(f"the vertices' columns differ in length: {sorted(counts)}")
    needed = max((int(ends.max()) + 1 for ends in (u, v) if ends.size), default=0)
    count = counts.pop() if counts else needed
    if needed > count:
        raise InputError(f"an edge names vertex {needed - 1}, but there are {count} vertices")
    return count
