"""What a solver may be believed to have proven, and under which settings."""

import os
import shutil
import sys

import numpy as np
import pyomo.environ as pyo
import pytest
from trifree.solvers.cbc.log import CbcLog

import trifree
from tests.ncr_support import network, optimum
from trifree import machine
from trifree.plugins.discovery import find
from trifree.plugins.run import Settings
from trifree.solving.solver import outside_version

EXACT = ["tuples", "highs", "cpsat", "cbc", "highs:method=cutting-plane", "pulp:solver=PULP_CBC"]
LOOSE = "uniform:k=6,persons=3,low=0.5,seed=1"  # at 60%, its optimum is 62.3892
needs_glpk = pytest.mark.skipif(not shutil.which("glpsol"), reason="GLPK is not installed")


@pytest.mark.parametrize("loops", ["all", "paper"])
@pytest.mark.parametrize("solver", EXACT)
def test_a_score_that_says_never_does_not_hide_the_others(solver, loops):
    scores = np.random.default_rng(0).random(12).round(2)
    scores[[9, 11]] = -1e9
    graph = network((2, 2, 2), lambda _: scores)
    result = trifree.solve(graph, None, solver, problem=f"ncr:k=0,loops={loops}")
    assert (result.status, result.message) == ("optimal", "")
    assert result.objective == pytest.approx(optimum(result.problem))


@pytest.mark.parametrize("solver", EXACT)
@pytest.mark.parametrize("seed", range(3))
def test_forbidden_pairs_that_are_needed_do_not_widen_the_tolerance(solver, seed):
    graph = network((4, 4, 4), np.random.default_rng(seed).random)
    ordinary = graph.weight.copy()
    never = (graph.u == 0) & (graph.v < 8)
    graph = network((4, 4, 4), lambda _: np.where(never, -1e6, ordinary))
    result = trifree.solve(graph, None, solver, problem="ncr")
    assert (result.status, result.message) == ("optimal", "the solution has 1 forbidden pair")
    assert result.objective == pytest.approx(optimum(result.problem), abs=1e-3)


def test_a_heuristic_is_not_called_optimal_because_forbidden_pairs_swamp_its_gap():
    graph = network((9, 9, 9), np.random.default_rng(0).random)
    never = (graph.u == 0) & (graph.v < 18)
    graph = network((9, 9, 9), lambda _: np.where(never, -1e6, graph.weight))
    assert trifree.solve(graph, None, "pairwise", problem="ncr").status == "feasible"


def test_cbcs_root_bound_under_a_cutoff_is_no_false_bound():
    result = trifree.solve("uniform:k=5,persons=2,seed=20", "40%", "cbc")
    assert (result.status, round(result.objective, 5)) == ("optimal", 10.64122)


@pytest.mark.parametrize(
    ("lines", "bounds"),
    [
        (
            ["Result - Optimal solution found (within gap tolerance)", "Lower bound: -64682"],
            [64682],
        ),
        (["Result - Optimal, in words that no version has had", "Lower bound: -1"], []),
    ],
)
def test_a_log_proves_only_what_is_understood(lines, bounds):
    proven = []
    log = CbcLog(trifree.Task(trifree.Run(Settings(), print), True, print, proven.append), 60.0)
    for line in lines:
        log.read(f"{line}\n")
    assert np.isnan(log.open_gap)
    assert proven == pytest.approx(bounds, rel=1e-5)


@pytest.mark.skipif(sys.platform == "win32", reason="it takes a shell script")
def test_the_version_of_a_development_build_of_cbc_is_recorded(tmp_path, monkeypatch):
    from trifree.solvers.cbc import program as cbc_program

    (program := tmp_path / "cbc").write_text("#!/bin/sh\necho 'CBC devel (git:1a2b) — COIN-OR'\n")
    program.chmod(0o755)
    monkeypatch.setattr(cbc_program, "_PROGRAM", str(program))
    assert cbc_program.cbc_version.__wrapped__() == "devel (git:1a2b)"


@pytest.mark.parametrize(
    "solver",
    [
        pytest.param("GLPK,options=--mipgap+0.2", marks=needs_glpk),
        "PULP_CBC,gapAbs=9000",
        "HiGHS,mip_rel_gap=0.2",
    ],
)
def test_a_native_option_that_may_end_the_search_gives_no_false_proof(solver):
    result = trifree.solve(LOOSE, "60%", f"pulp:solver={solver}")
    assert result.status == "feasible"
    assert result.bound >= 62.3891


@pytest.mark.parametrize("solver", ["SCIP_PY", "HiGHS,presolve=off", "PULP_CBC,presolve=off"])
def test_a_stop_at_our_gap_is_a_proof(solver):
    pytest.importorskip("pyscipopt")
    result = trifree.solve(LOOSE, "60%", f"pulp:solver={solver}", gap=0.1)
    assert result.status == "optimal"
    assert result.bound >= 62.3891


def test_pulp_passes_on_the_whole_time_limit():
    result = trifree.solve("complete:n=24", "100%", "pulp:solver=HiGHS", time_limit=1.9)
    assert result.status == "time_limit"


@pytest.mark.parametrize(
    ("solver", "ours"),
    [
        ("cpsat:num_workers=8", "--threads"),
        ("cpsat:random_seed=5", "--seed"),
        ("highs:threads=2", "--threads"),
        ("highs:random_seed=5", "--seed"),
        ("highs:objective_bound=5", "--gap"),
        ("cbc:thread=2", "--threads"),
        ("cbc:randomC=2", "--seed"),
        ("cbc:increment=900", "--gap"),
        ("pulp:solver=HiGHS,timeLimit=2", "--time-limit"),
        ("pulp:solver=HiGHS,threads=2", "--threads"),
    ],
)
def test_an_option_that_would_make_the_record_untrue_is_refused(solver, ours):
    with pytest.raises(trifree.InputError, match=ours):
        trifree.solve("complete:n=5", "100%", solver)


@needs_glpk
def test_a_solver_with_one_thread_is_not_recorded_with_two():
    with pytest.raises(trifree.InputError, match="one thread"):
        trifree.solve("complete:n=5", "100%", "pulp:solver=GLPK", threads=2)


@needs_glpk
def test_glpk_leaves_no_file_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", None)
    assert trifree.solve("complete:n=5", "100%", "pulp:solver=GLPK").objective == 6
    assert not list(tmp_path.iterdir())


@needs_glpk
@pytest.mark.parametrize(("least", "status"), [(0, "unbounded"), (2, "infeasible")])
def test_glpk_tells_of_an_lp_without_an_optimum(least, status):
    model = pyo.ConcreteModel()
    model.x = pyo.Var([0, 1], bounds=(0, None))
    model.at_most = pyo.Constraint(expr=model.x[0] - model.x[1] <= 1)
    model.at_least = pyo.Constraint(expr=model.x[0] - model.x[1] >= least)
    model.total = pyo.Objective(expr=model.x[0] + model.x[1], sense=pyo.maximize)
    assert trifree.solve(model, solver="pulp:solver=GLPK").status == status


def test_another_solver_behind_pulp_is_another_version(tmp_path, monkeypatch):
    before = outside_version(find("pulp", "backend"))
    (tmp_path / "glpsol").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert outside_version(find("pulp", "backend")) != before


def test_the_time_limit_ends_the_building_of_a_model():
    result = trifree.solve("cameras:k=3,persons=110", "15%", "highs", time_limit=0.2)
    assert result.status == "time_limit"
    assert result.figures["rows"] == 0  # they are counted once the model is whole


def test_the_size_check_respects_a_containers_memory(monkeypatch):
    monkeypatch.setattr("trifree.linux.granted_memory", lambda: [2**30])
    monkeypatch.setattr(machine, "memory", machine.memory.__wrapped__)
    assert trifree.solve("cameras:k=3,persons=110", "15%", "highs").status == "too_large"
