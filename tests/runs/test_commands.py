import json
import os
import re
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from trifree.solvers.certificate import certified_bound

import trifree
from tests.runs.conftest import FAULTY
from tests.support import cli
from trifree.plugins.run import Settings
from trifree.suites.batch import run_requests
from trifree.suites.planning import RunRequest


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


def test_solve_says_what_its_certificate_proves(tmp_path):
    done = cli("solve", "complete:n=9", "--budget", "100%", "--certificate", tmp_path / "c.npz")
    proven = certified_bound(trifree.load("complete:n=9"), 36, np.load(tmp_path / "c.npz"))
    assert f"certified {proven:.10g} " in done.stdout


def test_ctrl_c_keeps_the_best_solution_so_far(tmp_path):
    command = [sys.executable, "-m", "trifree", "solve", "complete:n=6", "--budget", "4"]
    command += ["--plugin", FAULTY, "--solver", "faulty:fault=hang", "--out", tmp_path / "best.csv"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        assert any("objective 2" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        printed = process.communicate()[0]
    assert process.returncode == 130
    assert "feasible: interrupted" in printed
    assert len(pd.read_csv(tmp_path / "best.csv")) == 2


def test_ctrl_c_keeps_the_solution_that_cbc_has_not_handed_over(tmp_path):
    command = [sys.executable, "-m", "trifree", "solve", "complete:n=14", "--budget", "100%"]
    command += ["--solver", "cbc", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        # Its own cuts have tightened the root's bound of 60.67, so its heuristics have run.
        assert any(re.search(r"bound 5\d", line) for line in process.stderr)
        process.send_signal(signal.SIGINT)
        record = json.loads(process.communicate()[0])
    assert (record["status"], record["message"]) == ("feasible", "interrupted")
    assert 0 < record["objective"] <= 14**2 // 4 <= record["bound"]


def test_no_folder_outside_the_project_is_named(tmp_path):
    project, outside = tmp_path / "project", tmp_path / "A Customer" / "raw data"
    project.mkdir(), outside.mkdir(parents=True)
    (outside / "s.csv").write_text("u,v,weight\n1,2,3\n2,3,4\n")
    (outside / "p.py").write_text(
        "import trifree\n@trifree.solver('p')\ndef p(problem, run, *, key: str):\n"
        "    print('reading', problem.graph.spec, 'with', key)\n    open(key)\n"
    )
    options = ["--instance", outside / "s.csv", "--instance", "../A Customer/raw data/s.csv"]
    options += [f"--plugin={outside / 'p.py'}", "--solver", f"p:key={outside / 'key.txt'}"]
    assert cli("run", *options, "--budget", 1, "--out", "out", cwd=project).returncode == 1
    written = b"".join(file.read_bytes() for file in project.rglob("*.*") if file.is_file())
    assert b"reading s.csv with key.txt" in written
    assert b"Customer" not in written and b"raw data" not in written


def test_verify_runs_only_the_plugins_that_it_is_given(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import trifree\nopen('ran', 'w')\n"
        "trifree.instance('mine')(lambda: trifree.Graph([0], [1], [1]))\n"
    )
    command = "run --plugin mine.py --instance mine --budget 1 --solver greedy --out out"
    assert cli(*command.split(), cwd=tmp_path).returncode == 0
    (tmp_path / "ran").unlink()
    done = cli("verify", "out", cwd=tmp_path)
    assert (done.returncode, (tmp_path / "ran").exists()) == (1, False)
    assert "--plugin mine.py" in done.stdout
    assert cli("verify", "out", "--plugin", "mine.py", cwd=tmp_path).returncode == 0


def test_compiling_is_announced_once_and_left_out_of_peak_memory(tmp_path):
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = ["solve", "complete:n=6", "--budget", 4, "--solver", "greedy", "--json"]
    calls = [cli(*command, env=cold) for _ in range(2)]
    assert [call.stderr.count("Compiling") for call in calls] == [1, 0]
    first, second = (json.loads(call.stdout)["peak_memory"] for call in calls)
    assert first == pytest.approx(second, rel=0.1)


def test_peak_memory_counts_shared_pages_once():
    requests = [
        RunRequest("ward:persons=8", "40%", "cbc", Settings(seed=seed)) for seed in range(20)
    ]
    peaks = [outcome.record.peak_memory for outcome in run_requests(requests)]
    assert max(peaks) < 1.1 * min(peaks)
