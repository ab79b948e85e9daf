"""Inference, conflicts and selection, against every partition of a few vertices."""

from functools import cache
from itertools import combinations

import numpy as np

import trifree
from trifree.labelling.answers import NO, PENDING, UNSURE, YES, Answers
from trifree.labelling.conflicts import find_conflicts
from trifree.labelling.knowledge import UNKNOWN, Knowledge
from trifree.labelling.pairs import ends, pair_keys
from trifree.labelling.selection import next_questions

COUNT = 7


@cache
def partitions():
    rows = [[0]]
    for _ in range(COUNT - 1):
        rows = [[*row, part] for row in rows for part in range(max(row) + 2)]
    return np.array(rows)


def possible_worlds(graph, one_per_camera, pairs=(), replies=()):
    worlds = partitions()
    for a, b, reply in zip(*ends(np.array(pairs, np.int64)), replies, strict=True):
        if reply in (YES, NO):
            worlds = worlds[(worlds[:, a] == worlds[:, b]) == (reply == YES)]
    for a, b in combinations(range(COUNT), 2):
        if one_per_camera and graph.camera[a] == graph.camera[b]:
            worlds = worlds[worlds[:, a] != worlds[:, b]]
    return worlds


def case(seed, truthful):
    """Answers about any pairs, with repeats, on a graph with gaps and scores of either sign."""
    random, rule = np.random.default_rng(seed), seed % 2 == 1
    camera = np.sort(random.integers(0, 5, COUNT))
    u, v = np.nonzero((camera[:, None] < camera) & (random.random((COUNT, COUNT)) < 0.9))
    graph = trifree.Graph(u, v, random.integers(-3, 4, len(u)), camera=camera)
    a, b = random.integers(0, COUNT, (2, random.integers(0, 10)))
    if truthful:
        world = random.choice(possible_worlds(graph, rule))
        reply = np.where(random.random(len(a)) < 0.8, world[a] == world[b], UNSURE + a % 2)
    else:
        ring = random.permutation(COUNT)[: random.integers(2, COUNT + 1)]  # for long chains
        a, b = np.append(a[:3], ring), np.append(b[:3], np.roll(ring, 1))
        a, b = a[a != b], b[a != b]
        reply = random.random(len(a)) < 0.8
    return Knowledge(graph, Answers.of(pair_keys(a, b), reply), rule)


def test_a_label_is_known_exactly_when_all_consistent_partitions_agree():
    for seed in range(200):
        knowledge = case(seed, truthful=True)
        graph, answers = knowledge.graph, knowledge.answers
        worlds = possible_worlds(graph, knowledge.one_per_camera, answers.pair, answers.reply)
        same = worlds[:, graph.u] == worlds[:, graph.v]
        expected = np.where(same.all(axis=0), YES, np.where(same.any(axis=0), UNKNOWN, NO))
        assert knowledge.labels.tolist() == expected.tolist(), seed
        assert not len(find_conflicts(knowledge).rows), seed


def test_the_chain_conflicts_and_no_fewer_answers_do():
    lengths = set()
    for seed in range(150):
        knowledge = case(seed, truthful=False)
        answers = knowledge.answers

        def consistent(rows, knowledge=knowledge, answers=answers):
            given = answers.pair[list(rows)], answers.reply[list(rows)]
            return len(possible_worlds(knowledge.graph, knowledge.one_per_camera, *given)) > 0

        conflicts = find_conflicts(knowledge)
        assert consistent(range(len(answers))) == (len(conflicts.rows) == 0), seed
        if len(conflicts.rows):
            chain = conflicts.shortest()
            assert not consistent(chain), seed
            assert all(map(consistent, combinations(range(len(answers)), len(chain) - 1))), seed
            lengths.add(len(chain))
    assert lengths >= {1, 2, 3, 4, 5}


def test_questions_are_the_heaviest_open_pair_between_each_two_clusters():
    for seed in range(200):
        knowledge = case(seed, truthful=True)
        graph, answers, cluster = knowledge.graph, knowledge.answers, knowledge.cluster
        replied = set(answers.pair[answers.reply != PENDING])
        waiting = np.array([pair for pair in answers.pair if pair not in replied], np.int64)
        taken = {frozenset(cluster[[a, b]]) for a, b in zip(*ends(waiting), strict=True)}
        expected = []
        for edge in np.argsort(-graph.weight, kind="stable"):
            a, b = graph.u[edge], graph.v[edge]
            between, pair = frozenset(cluster[[a, b]]), pair_keys(a, b)
            if knowledge.labels[edge] == UNKNOWN and between not in taken and pair not in replied:
                taken.add(between)
                expected.append(pair)
        for count in (0, 1, 3, 50):
            assert next_questions(knowledge, count).tolist() == expected[:count], seed


def test_one_per_camera_tells_apart_more_cameras_than_a_word_has_bits():
    camera = np.append(np.arange(70), 69)
    graph = trifree.Graph([0, 0, 5], [69, 70, 69], np.ones(3), camera=camera)
    answers = Answers.of(pair_keys(np.array([0]), np.array([69])), np.array([YES]))
    assert Knowledge(graph, answers, True).labels.tolist() == [YES, NO, UNKNOWN]
