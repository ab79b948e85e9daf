import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import cli

EXAMPLES = Path(__file__).parents[2] / "examples"
FAULTY = """
import os, time
import numpy as np
import trifree

calls = []

@trifree.solver("faulty", guarantee=0.9)
def faulty(problem, run):
    edges = problem.graph.edge_count
    if edges == 0:
        raise IndexError("no edges")
    if edges == 192:
        time.sleep(0 if calls else 0.5)
        calls.append(1)
        run.offer(np.random.default_rng().choice(64, 32, replace=False))
    elif edges == 540:
        time.sleep(60)
    else:
        run.offer([])
        run.prove(0)

@trifree.cuts("too-tight")
def too_tight(problem, x):
    return trifree.Rows.of(len(x), [range(len(x))], upper=3)

@trifree.cuts("silent")
def silent(problem, x):
    return None
"""


def failures(done):
    return [line[6:].partition(":")[0] for line in done.stdout.splitlines() if line[:4] == "FAIL"]


def test_each_kind_of_fault_is_found(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    done = cli("check-solver", "faulty", "--plugin", tmp_path / "faulty.py")
    assert done.returncode == 1
    expected = ["validity", "bounds", "guarantee", "time limit", "repeatability", "first call"]
    assert failures(done) == expected


@pytest.mark.parametrize(("family", "cause"), [("too-tight", "cuts off"), ("silent", "no row")])
def test_a_cut_family_must_give_valid_rows(family, cause, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    done = cli("check-solver", family, "--plugin", tmp_path / "faulty.py")
    assert done.returncode == 1
    assert cause in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["wheels"],
        ["noisy-greedy", "--plugin", EXAMPLES / "noisy_greedy.py"],
        ["highs:cuts=wheels+mantel", "--plugin", EXAMPLES / "mantel_cuts.py"],
    ],
)
def test_sound_plugins_pass(arguments):
    done = cli("check-solver", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_example_heuristic_fits_in_15_lines():
    assert len((EXAMPLES / "noisy_greedy.py").read_text().splitlines()) <= 15


def test_the_scip_package_installs_as_a_backend(tmp_path):
    source = shutil.copytree(EXAMPLES / "scip-backend", tmp_path / "source")
    install = "-m pip install --quiet --no-deps --no-build-isolation --no-index --target"
    subprocess.run([sys.executable, *install.split(), tmp_path / "site", source], check=True)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = cli("check-solver", "scip:method=cutting-plane", env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "ncr, exactness" in done.stdout
