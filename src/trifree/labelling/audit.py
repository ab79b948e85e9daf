"""Questions that test inferred labels."""

import numpy as np
from numpy.typing import NDArray

from trifree.arrays import Floats
from trifree.labelling.answers import NO, PENDING, YES
from trifree.labelling.knowledge import Knowledge
from trifree.labelling.pairs import (
    Keys,
    among,
    distinct,
    edge_pairs,
    ends,
    first_of_each,
    pairs_within,
    scores,
)
from trifree.labelling.selection import heaviest_first


def audit_questions(knowledge: Knowledge, count: int) -> Keys:
    """Inferred labels that rest on a single answer, at most one per cluster or pair of clusters.

    They are ranked by the chance that their score gives the opposite label, times the number
    of pairs that stand or fall with them.
    """
    answers = knowledge.answers
    if count <= 0 or not answers.decided.any():
        return np.empty(0, np.int64)
    pairs = np.concatenate((_fragile_matches(knowledge), _fragile_mismatches(knowledge, count)))
    awaited = among(
        knowledge.cluster_pairs(pairs), knowledge.cluster_pairs(answers.at_best(PENDING))
    )
    pairs = pairs[~awaited & ~among(pairs, answers.pair)]

    # A pair that a sparse graph leaves out scored too low to be an edge.
    score = np.nan_to_num(scores(knowledge.graph, pairs), nan=-np.inf)
    chance = _chance_of_yes(knowledge, score)
    near, far = ends(knowledge.cluster_pairs(pairs))
    size = np.bincount(knowledge.cluster)
    stake = np.where(
        near == far,
        (1 - chance) * size[near] * (size[near] - 1) / 2,
        chance * size[near] * size[far],
    )
    pairs = pairs[np.lexsort((np.where(near == far, score, -score), -stake))]
    return pairs[first_of_each(knowledge.cluster_pairs(pairs))[:count]]


def _fragile_matches(knowledge: Knowledge) -> Keys:
    """The pairs of a cluster that the loss of one yes would part."""
    import networkx as nx

    a, b = ends(knowledge.answers.saying(YES))
    links = nx.Graph(zip(a[a != b].tolist(), b[a != b].tolist(), strict=True))
    links.remove_edges_from(list(nx.bridges(links)))
    block = np.arange(knowledge.graph.vertex_count)
    for members in nx.connected_components(links):
        block[list(members)] = min(members)
    pairs = pairs_within(knowledge.graph, knowledge.cluster)
    a, b = ends(pairs)
    return pairs[block[a] != block[b]]


def _fragile_mismatches(knowledge: Knowledge, count: int) -> Keys:
    """The heaviest pairs between clusters that only one no holds apart."""
    graph, denied = knowledge.graph, distinct(knowledge.answers.saying(NO))
    _, between, denials = np.unique(
        knowledge.cluster_pairs(denied), return_inverse=True, return_counts=True
    )
    # What stays negative without the lone answers has other support, or follows from the rule.
    safe = knowledge.labels_given(denied[denials[between] > 1]) == NO
    edges = np.flatnonzero((knowledge.labels == NO) & ~safe)
    return edge_pairs(graph, heaviest_first(graph, edges, len(denied) + 10 * count))


def _chance_of_yes(knowledge: Knowledge, score: Floats) -> Floats:
    """The share of yes among answers of about that score, in bins that double from the top."""
    answers = knowledge.answers
    answered = np.nan_to_num(scores(knowledge.graph, answers.pair[answers.decided]), nan=-np.inf)
    order = np.argsort(-answered, kind="stable")
    yes = answers.reply[answers.decided][order] == YES
    bins = _bin(np.arange(len(yes)))
    share = (np.bincount(bins, yes) + 0.5) / (np.bincount(bins) + 1)
    return share[_bin(np.searchsorted(-answered[order], -score).clip(max=len(yes) - 1))]


def _bin(rank: NDArray[np.intp]) -> NDArray[np.intp]:
    return np.log2(1 + rank / 8).astype(np.intp)
