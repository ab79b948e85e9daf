import json

import numpy as np
import pandas as pd
import pytest

from tests.running.conftest import FAULTY
from tests.support import cli


def test_solve_prints_one_record_and_writes_its_pairs_and_certificate(tmp_path):
    outputs = ["--json", "--out", "pairs.csv", "--certificate", "proof.npz"]
    done = cli("solve", "ward:persons=12", "--budget", "15%", *outputs, cwd=tmp_path)
    record = json.loads(done.stdout)
    assert (done.returncode, record["solver"], record["status"]) == (0, "primal-dual", "optimal")
    assert (record["budget"], record["time_limit"]) == (64, 60)
    assert pd.read_csv(tmp_path / "pairs.csv").score.sum() == pytest.approx(record["objective"])
    assert {"triangles", "multipliers"} <= set(np.load(tmp_path / "proof.npz"))


def test_solve_writes_the_identities_of_a_problem_that_has_them(tmp_path):
    arguments = ["--problem", "ncr", "--identities", tmp_path / "people.csv"]
    assert cli("solve", "cameras:persons=4,noise=0", *arguments).returncode == 0
    people = pd.read_csv(tmp_path / "people.csv")
    assert people.groupby("identity").person.nunique().tolist() == [1] * 4


@pytest.mark.parametrize(
    ("arguments", "status", "shown"),
    [
        (["faulty:fault=hang", "--time-limit", "0.5s"], 0, "objective 2, bound 3.5"),
        (["faulty:fault=slow-failure"], 1, "after 60 s"),
    ],
)
def test_solve_shows_progress_and_fails_only_with_its_solver(arguments, status, shown):
    done = cli("solve", "complete:n=6", "--budget", 4, "--plugin", FAULTY, "--solver", *arguments)
    assert done.returncode == status
    assert shown in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--solver", "highs:no_such_option=1"], "no_such_option"),
        (["--plugin", FAULTY, "--solver", "absent"], "a_module_that_nobody_has"),
        (["--identities", "people.csv"], "--identities"),
        (["--out", "no/such/folder.csv"], "folder"),
    ],
)
def test_bad_input_to_solve_is_one_line_and_status_2(tmp_path, arguments, cause):
    done = cli("solve", "complete:n=5", "--budget", 3, *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_list_shows_what_is_broken_beside_what_works(tmp_path):
    (tmp_path / "broken.py").write_text("import not_installed_anywhere")
    done = cli("list", "--plugin", tmp_path / "broken.py", "--plugin", FAULTY)
    assert done.returncode == 0
    for text in ("greedy", "persons=", "quick", "not_installed_anywhere", "unavailable: Module"):
        assert text in done.stdout
