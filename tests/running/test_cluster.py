import json
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from tests.running.conftest import eventually, gone
from trifree.plugins.discovery import load_file
from trifree.running.suite import choose_suite
from trifree.running.suite_run import run_suite

pytest.importorskip("distributed")

PLUGIN = """
import os, time, psutil, trifree

@trifree.solver("remote")
def remote(problem, run, *, mark: str):
    from remote_helper import EDGES
    run.offer(EDGES)
    run.note(shipped=not os.path.exists(os.path.join(os.path.dirname(__file__), "edges.csv")))
    if run.seed == 0 and not os.path.exists(mark):
        dask_worker = psutil.Process().parents()[2]
        assert dask_worker.pid in map(int, open(mark + ".workers").read().split())
        with open(mark, "w") as file:
            file.write(str(os.getpid()))
        dask_worker.kill()
        time.sleep(60)
    if run.seed == 1:
        time.sleep(60)
"""


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback: its address, and the workers' pids."""
    file = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", file]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process.pid

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        yield json.loads(eventually(lambda: file.exists() and file.read_text()))["address"], workers


def test_files_travel_limits_hold_and_a_lost_workers_run_is_made_again(cluster, tmp_path):
    address, workers = cluster
    mark = tmp_path / "killed"
    (tmp_path / "killed.workers").write_text(" ".join(map(str, workers)))
    (tmp_path / "edges.csv").write_text("u,v,weight\n0,1,2\n1,2,3\n0,2,4\n")
    (tmp_path / "remote.py").write_text(PLUGIN)
    (tmp_path / "remote_helper.py").write_text("EDGES = [0]")
    load_file(tmp_path / "remote.py")
    options = {
        "instances": [str(tmp_path / "edges.csv")],
        "budgets": ["2"],
        "solvers": [f"remote:mark={mark}"],
        "seeds": 4,
        "time_limit": "1s",
    }
    tally = run_suite(choose_suite(None, options), tmp_path / "out", scheduler=address)
    records = sorted(tally.records, key=lambda record: record.seed)
    assert [r.status for r in records] == ["feasible", "time_limit", "feasible", "feasible"]
    assert {(r.objective, r.figures["shipped"]) for r in records} == {(2, 1)}
    assert gone(int(mark.read_text()))
    [survivor] = [psutil.Process(pid) for pid in workers if not gone(pid)]
    eventually(lambda: not survivor.children())
