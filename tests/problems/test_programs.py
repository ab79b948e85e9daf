"""Pyomo models, and MPS and LP files, as instances."""

import gzip
import json
from itertools import product

import msgspec
import numpy as np
import pandas as pd
import pyomo.core as pyo
import pytest

import trifree
from tests.support import cli, data_file
from trifree.checks.compare import compare
from trifree.mip.export import write_model
from trifree.problems.catalogue import pose
from trifree.results.best import refuted
from trifree.results.store import read_records

BACKENDS = ["highs", "cbc", "cpsat"]
MIPLIB = {
    "p0033": 3089,
    "lseu": 1120,
    "stein27": 18,
    "egout": 568.101,
    "flugpl": 1201500,
    "rgn": 82.2,
}
# Its optimum is 13, at a = 2, b = 1 and c = 0.
LP = """Minimize
 cost: 3 a + 2 b + 4 c + 5
Subject To
 need: 2 a + b + c >= 4.5
Bounds
 a <= 2
 b <= 3
 c <= 3
General
 a b
End
"""


@pytest.fixture
def lp_file(tmp_path):
    (path := tmp_path / "small.lp").write_text(LP)
    return path


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("name", MIPLIB)
def test_miplib_programs_reach_their_published_optima(name, backend):
    result = trifree.solve(data_file(f"models/{name}.mps.gz"), solver=backend)
    if backend == "cpsat" and name in ("egout", "flugpl", "rgn"):
        assert result.status == "unsupported"
        assert "continuous" in result.message
    else:
        assert result.status == "optimal"
        assert result.objective == pytest.approx(MIPLIB[name], rel=1e-6)


def random_model(seed):
    """A tiny integer program with all that a model can have, and its optimum by enumeration."""
    random = np.random.default_rng(seed)
    lower = random.integers(-3, 2, 4)
    upper = lower + random.integers(0, 4, 4)
    matrix = (4 * random.normal(size=(3, 4))).round([0, 1, 12][seed % 3])
    limit = (matrix @ random.uniform(lower, upper)).round(1) + 0.05
    cost = random.normal(size=4) * random.choice([1, 1e-8, 1e7]) * (random.random(4) < 0.8)
    constant = random.choice([0, 30, -30]) * abs(cost).max()
    model = pyo.ConcreteModel()
    model.x = pyo.Var(range(4), domain=pyo.Integers, bounds=lambda _, j: (lower[j], upper[j]))
    if seed % 5 == 0:
        model.x[0].fix(upper[0])
        lower[0] = upper[0]
    body = [sum(a * model.x[j] for j, a in enumerate(row.tolist())) for row in (*matrix, cost)]
    model.at_most = pyo.Constraint(expr=body[0] <= limit[0])
    model.at_least = pyo.Constraint(expr=body[1] >= limit[1])
    model.between = pyo.Constraint(expr=(limit[2] - 5, body[2], limit[2] + 5))
    sense = pyo.maximize if seed % 2 else pyo.minimize
    model.objective = pyo.Objective(expr=body[3] + constant, sense=sense)
    points = np.array(list(product(*map(range, lower, upper + 1))))
    excess = points @ matrix.T - limit
    points = points[(excess[:, 0] <= 0) & (excess[:, 1] >= 0) & (abs(excess[:, 2]) <= 5)]
    return model, (max if seed % 2 else min)(points @ cost + constant, default=None)


@pytest.mark.parametrize(
    "solver", [*BACKENDS, "pulp:solver=HiGHS", *(f"{b}:method=cutting-plane" for b in BACKENDS)]
)
def test_random_integer_programs_agree_with_enumeration(solver):
    statuses = set()
    for seed in range(40):
        model, optimum = random_model(seed)
        result = trifree.solve(model, solver=solver, gap=1e-6, seed=seed % 2)
        statuses.add(result.status)
        assert result.status == ("infeasible" if optimum is None else "optimal"), (seed, result)
        if optimum is not None:
            assert result.objective == pytest.approx(optimum, rel=2e-6, abs=1e-18), seed
    assert statuses == {"optimal", "infeasible"}


def two_variables(domain, *rules):
    model = pyo.ConcreteModel()
    model.a, model.b = pyo.Var(domain=domain), pyo.Var(domain=domain)
    model.objective = pyo.Objective(expr=3 * model.a + 2 * model.b, sense=pyo.maximize)
    model.row = pyo.Constraint(range(len(rules)), rule=lambda m, i: rules[i](m.a, m.b))
    return model


@pytest.mark.parametrize("backend", ["highs", "cbc"])
@pytest.mark.parametrize("domain", [pyo.NonNegativeReals, pyo.NonNegativeIntegers])
def test_programs_without_an_optimum_have_statuses_of_their_own(backend, domain):
    def status(*rules):
        return trifree.solve(two_variables(domain, *rules), solver=backend).status

    assert status(lambda a, b: a - b <= 2.5) == "unbounded"
    assert status(lambda a, b: a - b <= 1, lambda a, b: a - b >= 2) == "infeasible"
    assert status(lambda a, b: pyo.Constraint.Infeasible) == "infeasible"


def test_cpsat_takes_its_bounds_from_the_rows_or_else_declines():
    bounded = two_variables(pyo.NonNegativeIntegers, lambda a, b: 2.5 * a + b <= 40.3)
    assert trifree.solve(bounded, solver="cpsat").objective == 80
    endless = two_variables(pyo.NonNegativeIntegers, lambda a, b: a - b <= 2)
    assert trifree.solve(endless, solver="cpsat").status == "unsupported"


@pytest.mark.parametrize("backend", ["highs", "cbc"])
def test_an_optimum_of_zero_is_proven(backend):
    model = two_variables(pyo.Reals, lambda a, b: 0.3 * a + 0.2 * b <= 0, lambda a, b: a == 1 / 7)
    result = trifree.solve(model, solver=backend)
    assert (result.status, result.gap) == ("optimal", 0)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda m: m.add_component("area", pyo.Constraint(expr=m.a * m.b <= 1)), "area.*nonlinear"),
        (lambda m: m.objective.set_value(m.a**2), "objective.*nonlinear"),
        (lambda m: m.add_component("second", pyo.Objective(expr=m.a)), "objective, second"),
        (lambda m: m.add_component("one", pyo.SOSConstraint(var=m.v, sos=1)), "one"),
        (lambda m: setattr(m.a, "domain", pyo.RangeSet(0, 10, 5)), "variable a has the domain"),
    ],
)
def test_what_is_not_a_linear_program_is_refused_by_name(spoil, cause):
    model = two_variables(pyo.NonNegativeReals, lambda a, b: a + b <= 1)
    model.v = pyo.Var([1, 2])
    spoil(model)
    with pytest.raises(trifree.InputError, match=cause):
        trifree.solve(model)


@pytest.mark.parametrize(
    ("values", "fault"),
    [
        ([2, 1, 0], ""),
        ([2, 1 + 5e-5, -5e-6], ""),
        ([2, 0, 0.4], "the row need is 4.4, below its limit of 4.5"),
        ([2, 0.5, 0], "b is 0.5, and must be an integer"),
        ([3, 0, 0], "a is 3, above its limit of 2"),
        ([2, 1, np.nan], "c is nan"),
    ],
)
@pytest.mark.parametrize("kind", ["solver", "backend"])
def test_a_plugin_that_offers_an_infeasible_point_is_invalid(values, fault, kind, lp_file):
    if kind == "solver":
        trifree.solver("fixed", problems="program")(lambda problem, run: run.offer(values))
    else:  # the last column is the objective's constant
        trifree.backend("fixed", general=True)(lambda matrix, task: task.offer([*values, 1]))
    result = trifree.solve(lp_file, solver="fixed")
    assert result.status == ("invalid" if fault else "feasible")
    assert fault in result.message


@pytest.mark.parametrize(
    ("act", "status"),
    [
        (lambda run: run.prove(12.5), "bound_only"),
        (lambda run: (run.offer([2, 1, 0]), run.prove(13)), "optimal"),
        (lambda run: (run.offer([2, 1, 0]), run.prove(12)), "feasible"),
        (lambda run: (run.offer([2, 1, 0]), run.prove(14)), "invalid"),
        (lambda run: (run.offer([2, 1, 0]), run.declare("infeasible")), "invalid"),
        (lambda run: run.declare("unbounded"), "invalid"),
    ],
)
def test_claims_are_judged_in_the_sense_of_a_minimisation(act, status, lp_file):
    trifree.solver("scripted", problems="program")(lambda problem, run: act(run))
    assert trifree.solve(lp_file, solver="scripted").status == status


def test_a_backend_for_binary_programs_is_never_handed_another(lp_file):
    trifree.backend("binary")(lambda matrix, task: task.offer(np.ones(len(matrix.cost))))
    assert trifree.solve(lp_file, solver="binary").status == "unsupported"
    assert trifree.solve(two_variables(pyo.Binary), solver="binary").objective == 5


@pytest.mark.parametrize("suffix", [".mps", ".lp"])
def test_an_exported_program_solves_to_the_same_optimum(suffix, tmp_path):
    for seed in range(12):
        model, optimum = random_model(seed)
        write_model(pose("program", trifree.load(model), None), path := tmp_path / f"m{suffix}")
        negated = optimum is not None and suffix == ".mps" and seed % 2
        expected = -optimum if negated else optimum
        assert trifree.solve(path, gap=0).objective == pytest.approx(expected), seed


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("windows.LP", b"\xef\xbb\xbf" + LP.replace("\n", "\r\n").encode()),
        ("packed.lp.gz", gzip.compress(LP.encode(), mtime=0)),
        ("latin.lp", f"\\ Größe\n{LP}".encode("latin-1")),
    ],
)
def test_files_as_people_save_them(name, content, tmp_path, lp_file):
    (tmp_path / name).write_bytes(content)
    assert trifree.load(tmp_path / name).content_hash == trifree.load(lp_file).content_hash


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.mps", b"", "not a linear program in MPS"),
        ("words.lp", b"nothing of the kind\n", "not a linear program in LP"),
        ("cut.lp.gz", gzip.compress(LP.encode(), mtime=0)[:-20], "damaged gzip"),
        ("cut.lp", LP.partition("General")[0].encode(), "end of file"),
        ("left.lp", LP.replace("c >=", "c + 1 >=").encode(), "constant on the left"),
        ("square.lp", LP.replace("+ 5", "+ [ 2 a^2 ] / 2").encode(), "quadratic"),
        ("semi.lp", LP.replace("End", "Semi-continuous\n c\nEnd").encode(), "c is semi-continuous"),
    ],
)
def test_other_files_are_refused_with_the_cause(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(trifree.InputError, match=cause):
        trifree.load(tmp_path / name)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"budget": 3}, "takes no budget"),
        ({"problem": "ncr"}, "needs a graph"),
        ({"solver": "greedy"}, "not for program"),
    ],
)
def test_what_only_suits_a_graph_is_refused(options, cause, lp_file):
    with pytest.raises(trifree.InputError, match=cause):
        trifree.solve(lp_file, **options)


@pytest.mark.parametrize(
    ("header", "optimum"),
    [
        ("NAME m", 0),
        ("NAME m\nOBJSENSE\n    MAX", 4),
        ("NAME m\nOBJSENSE MAXIMIZE", 4),
        ("*SENSE:Maximize\nNAME m", 4),  # as PuLP writes it
        ("*SENSE:Maximize\nNAME m\nOBJSENSE\n MIN", 0),
    ],
)
def test_each_way_of_saying_the_sense_in_mps(header, optimum, tmp_path):
    body = "ROWS\n N cost\n L most\nCOLUMNS\n a cost 1 most 1\nRHS\n rhs most 4\nENDATA\n"
    (tmp_path / "m.mps").write_text(f"{header}\n{body}")
    assert trifree.solve(tmp_path / "m.mps").objective == optimum


@pytest.mark.parametrize("suffix", [".mps", ".lp"])
def test_any_names_survive_an_export(suffix, tmp_path):
    model = pyo.ConcreteModel()
    model.bin, model.end = pyo.Var(bounds=(1, 2)), pyo.Var(bounds=(1, 2))
    model.to = pyo.Var(["New York", "New_York", "Köln"], domain=pyo.Integers, bounds=(1, 2))
    model.cost = pyo.Objective(expr=model.bin + model.end + sum(model.to.values()))
    write_model(pose("program", trifree.load(model), None), tmp_path / f"m{suffix}")
    assert trifree.solve(tmp_path / f"m{suffix}").objective == 5


def test_solve_writes_each_variables_value(lp_file, tmp_path):
    done = cli("solve", lp_file, "--json", "--out", tmp_path / "values.csv")
    record = json.loads(done.stdout)
    stated = [record[key] for key in ("problem", "solver", "sense", "objective", "bound")]
    assert stated == ["program", "highs", "minimize", 13, 13]
    table = pd.read_csv(tmp_path / "values.csv")
    assert list(table) == ["variable", "value"]
    assert list(table.variable) == ["a", "b", "c"]
    assert table.value @ [3, 2, 4] == 8


def test_a_folder_is_run_verified_and_compared(lp_file, tmp_path):
    (tmp_path / "none.lp").write_text(LP.replace("4.5", "45"))
    solvers = ["--solver", "highs", "--solver", "cpsat"]
    done = cli("run", "--instance", ".", *solvers, "--out", "out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "4 records checked, 0 not checked, 0 faults" in cli("verify", "out", cwd=tmp_path).stdout
    runs = {(run.family, run.solver): run for run in read_records(tmp_path / "out")}
    assert (runs["none", "highs"].status, runs["small", "cpsat"].status) == (
        "infeasible",
        "unsupported",
    )

    best = runs["small", "highs"]
    costlier = msgspec.structs.replace(best, objective=15.0)
    assert compare([best], [costlier]).regressed == 1
    assert compare([costlier], [best]).regressed == 0
    too_high = msgspec.structs.replace(costlier, bound=14.0)
    denial = msgspec.structs.replace(best, status="infeasible", objective=None, bound=None)
    assert refuted([best, costlier, too_high, denial]) == [(too_high, best), (denial, best)]
