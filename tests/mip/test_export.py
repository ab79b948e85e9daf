import highspy
import pytest

import trifree
from tests.support import brute_force, cli

INSTANCE = "uniform:k=3,persons=2,seed=4"


@pytest.mark.parametrize("suffix", ["mps", "lp"])
def test_another_solver_finds_the_optimum_in_the_file(suffix, tmp_path):
    path = tmp_path / f"model.{suffix}"
    assert cli("export", INSTANCE, "--budget", "7", "--out", path).returncode == 0
    solver = highspy.Highs()
    solver.silent()
    solver.readModel(str(path))
    solver.run()
    assert solver.getObjectiveValue() == pytest.approx(brute_force(trifree.load(INSTANCE), 7))
    assert solver.getNumRow() == 1 + 2**3


def test_the_graph_loads_back(tmp_path):
    assert cli("export", INSTANCE, "--out", tmp_path / "graph.csv").returncode == 0
    assert trifree.load(tmp_path / "graph.csv").content_hash == trifree.load(INSTANCE).content_hash
