"""The heaviest positive weights, without a full sort. Ties go to the lower index."""

from collections.abc import Iterator

import numpy as np

from trifree.arrays import Edges, Floats
from trifree.jit import kernel

_SAMPLE_SIZE = 16_384
_MOVES_PER_VALUE = 16


def heaviest(weight: Floats, count: int) -> Edges:
    """The indices of the `count` largest positive values in `weight`, in index order."""
    if count == 0:
        return np.empty(0, np.int64)
    edges, values = _at_least(weight, count)
    if len(edges) <= count:
        return edges
    lightest = np.partition(values, len(values) - count)[len(values) - count]
    return _keep_down_to(edges, values, lightest, count)


def top_sum(weight: Floats, count: int) -> float:
    """The sum of the `count` largest positive values in `weight`."""
    if count == 0:
        return 0.0
    values = _at_least(weight, count)[1]
    if len(values) > count:
        values.partition(len(values) - count)
    return float(values[-count:].sum())


def falling_slices(weight: Floats, first: int) -> Iterator[Edges]:
    """The indices of the positive weights, heaviest first, in slices that are sorted on demand.

    Args:
        weight: Each edge's weight.
        first: About how many indices the first slice has. Each later one doubles the total.
    """
    sample = _sorted_sample(weight)
    upper, wanted = np.inf, max(first, 1)
    while upper > 0:
        lower = _threshold(sample, len(weight), wanted)
        if lower < upper:
            edges, values = _between(weight, lower, upper)
            yield edges[falling_order(values)]
        upper, wanted = lower, 2 * wanted


def falling_order(values: Floats) -> Edges:
    """A stable argsort of positive `values`, from the largest down.

    NumPy sorts integers several times faster than it argsorts, so each key packs a value's high
    bits above its index.
    """
    keys, index_bits = _pack(values)
    keys.sort()
    if not _unpack(keys, index_bits, values):
        return keys[np.argsort(-values[keys], kind="stable")]  # quick, as it is nearly sorted
    return keys


def _at_least(weight: Floats, count: int) -> tuple[Edges, Floats]:
    """Little more than the `count` largest positive weights, with their indices."""
    lower = _threshold(_sorted_sample(weight), len(weight), count)
    edges, values = _between(weight, lower, np.inf)
    if len(edges) < count and lower > 0:  # the sample misled
        return _between(weight, 0.0, np.inf)
    return edges, values


def _sorted_sample(weight: Floats) -> Floats:
    # An odd stride does not fall in step with the rows of a distance matrix as easily.
    stride = max(len(weight) // _SAMPLE_SIZE, 8) | 1
    return np.sort(weight[::stride])[::-1]


def _threshold(sample: Floats, total: int, wanted: int) -> float:
    """A weight that, very likely, at least `wanted` weights exceed."""
    expected = wanted * len(sample) / max(total, 1)
    rank = int(expected + 4 * expected**0.5) + 1
    return max(float(np.nextafter(sample[rank], 0)), 0.0) if rank < len(sample) else 0.0


@kernel("Tuple((i8[::1], f8[::1]))(f8[::1], f8, f8)")
def _between(weight: Floats, lower: float, upper: float) -> tuple[Edges, Floats]:
    """The indices and values of the weights in `(lower, upper]`."""
    count = 0
    for edge in range(len(weight)):
        count += (weight[edge] > lower) & (weight[edge] <= upper)
    edges, values = np.empty(count + 1, np.int64), np.empty(count + 1)
    found = 0
    for edge in range(len(weight)):  # writing every time is faster than a branch that misses
        value = weight[edge]
        edges[found], values[found] = edge, value
        found += (value > lower) & (value <= upper)
    return edges[:count], values[:count]


@kernel("i8[::1](i8[::1], f8[::1], f8, i8)")
def _keep_down_to(edges: Edges, values: Floats, lightest: float, count: int) -> Edges:
    ties = count
    for value in values:
        ties -= value > lightest
    kept = 0
    for place in range(len(edges)):
        tied = values[place] == lightest
        edges[kept] = edges[place]
        kept += (values[place] > lightest) | (tied & (ties > 0))
        ties -= tied
    return edges[:count]


@kernel("Tuple((i8[::1], i8))(f8[::1])")
def _pack(values: Floats) -> tuple[Edges, int]:
    bits = values.view(np.int64)  # positive floats sort as their bit patterns do
    largest, smallest = 0, np.iinfo(np.int64).max
    for pattern in bits:
        largest, smallest = max(largest, pattern), min(smallest, pattern)
    index_bits = dropped = 0
    while len(values) >> index_bits:
        index_bits += 1
    while max(largest - smallest, 0) >> dropped >> (63 - index_bits):
        dropped += 1
    keys = np.empty(len(values), np.int64)
    for index in range(len(values)):
        keys[index] = (largest - bits[index]) >> dropped << index_bits | index
    return keys, index_bits


@kernel("b1(i8[::1], i8, f8[::1])")
def _unpack(keys: Edges, index_bits: int, values: Floats) -> bool:
    """Turn the keys into indices, and sort by insertion what their truncation left out of order.

    Return False if that would have taken too long, and was left unfinished.
    """
    mask, moves, previous = (1 << index_bits) - 1, _MOVES_PER_VALUE * len(keys), -1
    for place in range(len(keys)):
        high, index = keys[place] >> index_bits, keys[place] & mask
        while high == previous and place and moves and values[keys[place - 1]] < values[index]:
            keys[place], place, moves = keys[place - 1], place - 1, moves - 1
        keys[place], previous = index, high
    return moves > 0 or not len(keys)
