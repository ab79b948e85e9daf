"""The next questions to ask."""

import numpy as np

from trifree.arrays import Edges
from trifree.graph import Graph
from trifree.labelling.answers import NO, PENDING, UNSURE
from trifree.labelling.knowledge import UNKNOWN, Knowledge
from trifree.labelling.pairs import Keys, edge_pairs, find_edges, first_of_each


def heaviest_first(graph: Graph, edges: Edges, count: int) -> Edges:
    """The `count` heaviest of some edges that are in index order. A score may have any sign."""
    lightness = -graph.weight[edges]
    if count < len(edges):
        kept = lightness <= np.partition(lightness, count)[count]
        edges, lightness = edges[kept], lightness[kept]
    return edges[np.argsort(lightness, kind="stable")[:count]]


def next_questions(knowledge: Knowledge, count: int) -> Keys:
    """The heaviest unknown pairs, and only one between any two clusters."""
    graph, edges = knowledge.graph, _open_edges(knowledge)
    # Clusters have several pairs between them, so look at more edges until enough differ.
    looked_at = 2 * count
    while True:
        pairs = edge_pairs(graph, heaviest_first(graph, edges, looked_at))
        pairs = pairs[first_of_each(knowledge.cluster_pairs(pairs))]
        if len(pairs) >= count or looked_at >= len(edges):
            return pairs[:count]
        looked_at = int(looked_at * max(2, 1.5 * count / len(pairs)))


def _open_edges(knowledge: Knowledge) -> Edges:
    answers, pending = knowledge.answers, knowledge.answers.at_best(PENDING)
    # Either reply to a pending question settles every pair between its two clusters.
    different = np.concatenate((answers.saying(NO), pending))
    labels = knowledge.labels_given(different) if len(pending) else knowledge.labels
    is_open = labels == UNKNOWN
    # After an `unsure`, two other images of the same clusters may be easier to judge.
    unsure = find_edges(knowledge.graph, answers.saying(UNSURE))
    is_open[unsure[unsure >= 0]] = False
    return np.flatnonzero(is_open)
