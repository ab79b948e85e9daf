"""What every problem's checker first asks of a solution."""

import numpy as np
from numpy.typing import ArrayLike

from trifree.arrays import Edges
from trifree.errors import InvalidSolution
from trifree.graph import Graph


def distinct_edges(graph: Graph, offered: ArrayLike) -> Edges:
    """The offered edges in index order, if each is an edge of the graph and comes once."""
    edges = np.asarray(offered)
    if edges.ndim != 1 or (edges.size and edges.dtype.kind not in "iu"):
        raise InvalidSolution(
            f"a solution is a flat list of edge indices, not {edges.dtype} of shape {edges.shape}"
        )
    edges = edges.astype(np.int64)
    if not (edges[1:] > edges[:-1]).all():
        edges.sort()
    for edge in (*edges[:1], *edges[-1:]):
        if not 0 <= edge < graph.edge_count:
            raise InvalidSolution(f"there is no edge {edge}: the graph has {graph.edge_count:,}")
    repeated = edges[1:][edges[1:] == edges[:-1]]
    if len(repeated):
        raise InvalidSolution(f"edge {graph.edge_name(repeated[0])} is repeated")
    return edges
