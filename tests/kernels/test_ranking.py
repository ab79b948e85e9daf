import numpy as np
import pytest

from trifree.kernels.ranking import falling_slices, heaviest, top_sum


def awkward_weights(seed):
    random = np.random.default_rng(seed)
    count = [0, 1, 50, 300_000][seed % 4]
    return [
        random.normal(size=count),
        random.integers(-1, 3, count).astype(float),
        # Neighbours in the last bits, beside a range so wide that the sort keys must drop bits.
        random.choice([1e-300, 1.0, 1e300], count) * (1 + random.integers(0, 9, count) * 2.0**-52),
        np.where(np.arange(count) % 19 == 0, 2.0, 1.0) + random.random(count),  # fools the sample
        np.zeros(count),
    ][seed % 5]


@pytest.mark.parametrize("seed", range(20))
def test_agrees_with_a_stable_sort(seed):
    weight = awkward_weights(seed)
    order = np.argsort(-weight, kind="stable")
    order = order[weight[order] > 0]
    assert np.array_equal(np.concatenate([order[:0], *falling_slices(weight, 7)]), order)
    for count in (0, 1, len(weight) // 10, len(weight) + 1):
        assert np.array_equal(heaviest(weight, count), np.sort(order[:count]))
        assert top_sum(weight, count) == pytest.approx(weight[order[:count]].sum())
