"""Who is ranked with whom, on what, and in which order."""

import math
from itertools import combinations, permutations

import numpy as np
import pytest
from msgspec.structs import replace

from tests.report.records import LIMIT, Printed, heuristic, parts_of, ranked, record
from trifree import InputError
from trifree.report.ranking import rankings
from trifree.report.traces import gaps_at

ENDINGS = [
    {"status": "error"},
    {"status": "invalid"},
    {"status": "too_large", "objective": None},
    {"status": "memory_limit", "objective": None},
    {"status": "time_limit", "objective": None},
]


def test_a_refuted_bound_is_flagged_and_wins_nothing():
    records = record("liar", objective=80.0, seconds=0.1), record("honest", bound=110.0)
    report = Printed(records)
    assert report.tables["cases"]["Best bound"].item() == 110
    table = report.tables["ranking-exact"][["Solver", "Solved", "No solution"]]
    assert table.to_numpy().tolist() == [["honest", 0, 0], ["liar", 0, 1]]
    failures = report.tables["failures"].set_index("Solver")
    assert failures.loc["liar", ["Status", "Runs"]].tolist() == ["false claim", 1]
    assert "liar gave a false bound" in report.answer


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("exact", [True, False])
def test_a_quick_failure_is_counted_apart_and_never_pays(ending, exact):
    runs = [record("a", "x", exact=exact), record("a", "y", seconds=0.001, exact=exact, **ending)]
    runs += [record("b", "x", exact=exact), record("b", "y", 10.0, 100.0, exact=exact)]
    ranking = ranked(runs)
    assert ranking.solvers == ["b", "a"]
    assert ranking.means["time"]["a"] == pytest.approx(math.sqrt(1.01 * 10.01) - 0.01)
    assert ranking.means["scored_gap"] == {"a": 0, "b": 0.45}
    assert ranking.count("no_solution", "a") == 1
    assert ranking.means["primal_integral"]["a"] == pytest.approx((1 + LIMIT) / 2)


def test_a_case_that_a_solver_cannot_take_is_not_its_failure():
    refusal = record("a", "y", None, status="unsupported")
    ranking = ranked([record("a", "x", seconds=0.5), refusal, record("b", "x"), record("b", "y")])
    assert (ranking.solvers, len(ranking.cases)) == (["a", "b"], 1)


@pytest.mark.parametrize("status", ["infeasible", "unbounded"])
def test_a_proof_that_there_is_no_optimum_is_a_result(status):
    proof = replace(record("a", objective=None, status=status), bound=None)
    ranking = ranked([replace(proof, solver="b", label="b", status="time_limit"), proof])
    assert ranking.solvers == ["a", "b"]
    assert [
        ranking.means[key]["a"] for key in ("solved", "no_solution", "time", "primal_integral")
    ] == pytest.approx([1, 0, 1, 1])


def test_solvers_that_only_prove_bounds_are_ranked_by_them():
    bounds = [
        heuristic(s, None, bound=b, status="bound_only") for s, b in (("a", 125.0), ("b", 110.0))
    ]
    table = Printed([*bounds, heuristic("h", 100.0)]).tables["ranking-bounds"]
    assert table.Solver.tolist() == ["b", "a"]
    assert table[["Bound gap (%)", "Time (s)"]].iloc[1].tolist() == pytest.approx([20, 1])


def test_equal_solvers_share_a_place():
    assert ranked([record("a"), record("b"), record("c", seconds=2.0)]).places == {
        "a": 1,
        "b": 1,
        "c": 3,
    }


def test_integrals_and_gaps_over_time_follow_the_trace_in_either_sense():
    up = [(1.0, None, 200.0), (2.0, 50.0, 200.0), (4.0, 100.0, 125.0), (5.0, 100.0, 100.0)]
    down = [(1.0, None, None), (2.0, 200.0, 50.0), (4.0, 100.0, 80.0), (5.0, 100.0, 100.0)]
    for sense, trace, first in (("maximize", up, 0.5), ("minimize", down, 1)):
        ranking = ranked([record(trace=trace, seconds=5.0, sense=sense)])
        assert ranking.means["primal_integral"]["a"] == pytest.approx(2 + 2 * 0.5)
        bounds = gaps_at(ranking.part.points, "dual", np.array([0.5, 1, 4.5, 9]))
        assert bounds.loc[0].tolist() == pytest.approx([1, first, 0.2, 0])


@pytest.mark.parametrize(
    "other",
    [
        {"machine": {"processor": "Other"}},
        {"time_limit": 20.0},
        {"time_limit": None},
        {"memory_limit": 10**9, "status": "memory_limit"},
        {"tolerance": 0.01},
        {"threads": 2},
    ],
)
def test_different_conditions_are_ranked_apart(other):
    parts = parts_of([record("a"), record("b", **other)])
    assert [list(part.solvers) for part in parts] == [["a"], ["b"]]
    assert next(iter(other)).replace("_", " ") in parts[1].title


def test_a_new_label_is_a_rename():
    runs = [record("a", "x", label="old"), record("a", "y", label="new")]
    ranking = ranked(runs)
    assert (ranking.solvers, len(ranking.cases)) == (["new"], 2)


def test_only_the_latest_version_is_ranked_unless_others_are_asked_for():
    runs = [record(seconds=0.1), record(solver_version="2")]
    assert ranked(runs).means["time"] == pytest.approx({"a": 1})
    assert "Older versions are left out" in Printed(runs).answer
    assert ranked(runs, all_versions=True).solvers == ["a [1]", "a"]
    assert ranked(runs, solvers=["a [1]"]).solvers == ["a [1]"]


def test_options_under_one_label_stay_apart():
    assert set(ranked([record("b:x=1", label="b"), record("b")]).solvers) == {"b [b:x=1]", "b [b]"}


def test_solvers_have_readable_names_and_looks():
    names = {
        "highs": "HiGHS, branch-and-cut",
        "highs:method=cutting-plane,edges=heaviest": "HiGHS, cutting-plane, heaviest edges",
        "cpsat:method=lp": "CP-SAT, relaxation only",
        "scip:method=lazy,start=greedy": "SCIP, lazy rows, greedy start",
        "cbc:formulation=k4,threads=2": "CBC, branch-and-cut, k4 formulation, threads=2",
        "semidefinite": "Semidefinite (ours)",
        "mine:start=3": "mine, start=3",
    }
    labelled = [record("cbc:method=cutting-plane", label="cbc-cp"), record("cpsat", label="Tuned")]
    (part,) = parts_of([*map(record, names), *labelled])
    assert list(part.solvers) == [*names.values(), "CBC, cutting-plane", "Tuned"]
    full, cutting, *_, other, _ = part.styles.values()
    assert full.color == cutting.color != other.color
    assert full.linestyle != cutting.linestyle == other.linestyle


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"solvers": ["high"]}, "no such solver; there are 'highs:x=1', 'highs:x=2', 'b'"),
        ({"baseline": "highs"}, "could be any of"),
        ({"rename": {"highs:x=1": "b"}}, "a name of its own"),
        ({"instances": ["w*"]}, "matches none of 'g', 'other'"),
        ({"groups": ["real"]}, "no such group"),
        ({"solvers": ["b"], "instances": ["g"]}, "no run on the chosen instances"),
    ],
)
def test_a_choice_that_fits_nothing_is_bad_input(choice, words):
    with pytest.raises(InputError, match=words):
        parts_of([record("highs:x=1"), record("highs:x=2"), record("b", "other")], **choice)


def random_run(random, solver, case, exact, sense, level=None):
    """A lower level is a better run in every way. From 8 on, it has no solution."""
    level = random.integers(10) if level is None else level
    up, fields = (1 if sense == "maximize" else -1), {"exact": exact, "sense": sense}
    optimum = (-3.0, 5.0, 100.0)[case % 3]
    if level >= 8:
        return record(solver, f"g{case}", bound=optimum, **fields | ENDINGS[2 + level % 3])
    shortfall = max(level - 3, 0) * 4.0 if exact else level * 4.0
    seconds = (1 + level) * 0.1 * (1 + case)
    return record(solver, f"g{case}", optimum - up * shortfall, optimum, seconds=seconds, **fields)


@pytest.mark.parametrize("seed", range(12))
def test_a_solvers_further_runs_never_reorder_the_others_on_their_shared_cases(seed):
    random, kind = (
        np.random.default_rng(seed),
        (seed % 2 == 0, ("maximize", "minimize")[seed // 2 % 2]),
    )
    runs = [
        random_run(random, s, c, *kind) for s in "abc" for c in range(6) if random.random() < 0.8
    ]
    further = [random_run(random, "x", case, *kind) for case in random.permutation(8).tolist()]

    def orders(records):
        """For each two solvers, their order in the report's ranking with most of their cases."""
        (part,) = parts_of(records)
        found = {}
        for ranking in sorted(rankings(part, part.solvers), key=lambda one: len(one.cases)):
            for a, b in combinations(sorted(set(ranking.solvers) - {"x"}), 2):
                order = np.sign(ranking.places[a] - ranking.places[b])
                found[a, b] = order, sorted(part.cases.index[ranking.cases])
        return found

    assert orders(runs) == orders(runs + further[:2]) == orders(runs + further) != {}


@pytest.mark.parametrize("seed", range(12))
def test_a_solver_that_is_better_on_every_shared_case_is_never_ranked_lower(seed):
    random, kind = (
        np.random.default_rng(seed),
        (seed % 2 == 0, ("maximize", "minimize")[seed // 2 % 2]),
    )
    levels = np.sort(
        random.integers(10, size=(7, 4))
    )  # each case has the solvers from best to worst
    runs = [
        random_run(random, solver, case, *kind, level)
        for case, row in enumerate(levels.tolist())
        for solver, level in zip("abcd", row, strict=True)
        if case == 0 or random.random() < 0.7
    ]
    (part,) = parts_of(runs[::-1])
    found = rankings(part, part.solvers)
    assert len(found[0].solvers) == 4
    for ranking in found:
        for better, worse in permutations(ranking.solvers, 2):
            assert better > worse or ranking.places[better] <= ranking.places[worse]
