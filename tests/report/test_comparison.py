"""What the comparison report says, read from its blocks before they are written."""

import math

import numpy as np
import pytest

import trifree
from tests.report.records import LIMIT, record, save
from trifree.report.comparison import comparisons
from trifree.report.frame import results_frame
from trifree.report.ranking import virtual_best
from trifree.report.sections.answer import answer
from trifree.report.sections.approximation import approximation
from trifree.report.sections.cases import cases
from trifree.report.sections.methods import method_pairs, methods
from trifree.report.sections.opening import opening
from trifree.report.traces import mean_gap_at


def compared(*records):
    (part,) = comparisons(results_frame(records))
    return part


def warnings_of(*records):
    runs = results_frame(records)
    return " ".join(opening(runs, comparisons(runs))[1].items)


def heuristic(solver, objective, **fields):
    return record(solver, objective=objective, bound=125.0, exact=False, **fields)


def test_read_results_measures_each_run_against_the_best_of_all(tmp_path):
    noted = {"rounds": 3, "seconds": 99}
    save(
        tmp_path, [record(figures=noted), heuristic("h", 90.0), heuristic("h", 90.0, instance="x")]
    )
    runs = trifree.read_results(tmp_path)
    assert runs.optimality_gap.tolist() == pytest.approx([0, 0.1, 0.28])
    assert runs.gap.tolist() == pytest.approx([0, 0.28, 0.28])
    assert runs.ratio.tolist() == pytest.approx([1, 0.9, 0.72])
    assert runs.optimum_proven.tolist() == [True, True, False]
    assert (runs.rounds[0], runs.seconds[0]) == (3, 1)


def test_an_empty_folder_gives_an_empty_table(tmp_path):
    assert trifree.read_results(save(tmp_path, [])).ratio.empty


def test_a_loose_tolerance_proves_no_optimum():
    runs = results_frame([record(objective=95.0, bound=100.0, status="optimal", tolerance=0.1)])
    assert (runs.ratio[0], runs.optimum_proven[0]) == (0.95, False)


def test_a_refuted_bound_is_flagged_and_wins_nothing():
    records = record("liar", objective=80.0, seconds=0.1), record("honest", bound=110.0)
    part = compared(*records)
    assert part.cases.best_bound.item() == 110
    assert part.exact.index.tolist() == ["honest", "liar"]
    assert part.exact.loc["liar", ["solved", "failed", "gap"]].tolist() == [0, 1, 1]
    assert "liar gave a false bound" in warnings_of(*records)


@pytest.mark.parametrize(
    "ending",
    [
        {"status": "error"},
        {"status": "invalid"},
        {"status": "too_large", "objective": None},
        {"status": "memory_limit", "objective": None},
        {"status": "time_limit", "objective": None},
        None,
    ],
)
@pytest.mark.parametrize("exact", [True, False])
def test_a_quick_failure_or_a_missing_run_scores_the_worst(ending, exact):
    runs = [record(s, g, exact=exact) for s, g in ("ax", "bx", "by")]
    if ending:
        runs.append(record("a", "y", seconds=0.001, exact=exact, **ending))
    part = compared(*runs)
    table = part.exact if exact else part.heuristics
    assert table.index.tolist() == ["b", "a"]
    assert table.time["a"] == pytest.approx(math.sqrt(1.01 * 10.01) - 0.01)
    assert table.loc["a", ["gap", "proven_gap", "primal", "primal_dual"]].tolist() == pytest.approx(
        [0.5, 0.5, (1 + LIMIT) / 2, (1 + LIMIT) / 2]
    )
    failures = cases(part)[1].frame
    assert failures.Outcome.tolist() == [ending["status"] if ending else "missing"]


def test_a_lost_seed_is_missing_but_a_solver_with_one_seed_lacks_none():
    runs = [record(s, g, seed=seed) for s in "ab" for g in "xy" for seed in (0, 1)]
    part = compared(*runs[1:], record("once", "x"), record("once", "y"))
    assert part.exact.missing.to_dict() == {"a": 1, "b": 0, "once": 0}


def test_more_seeds_neither_narrow_the_interval_nor_make_a_finding():
    def with_seeds(seeds):
        return compared(
            *(
                record(solver, f"g{case}", seconds=factor * (case + 1), seed=seed)
                for solver, factor in (("a", 1), ("b", 2))
                for case in range(4)
                for seed in range(seeds)
            )
        )

    one, many = with_seeds(1), with_seeds(20)
    assert np.allclose(one.exact[["low", "high"]], many.exact[["low", "high"]])
    assert many.time_tests.p.item() == 0.125
    assert "the paired tests need at least 6 cases" in answer(many)[0].items[0]


def test_the_answer_tells_a_real_lead_from_noise():
    times = {"fast": [1, 1.2] * 6, "close": [1.2, 1.01] * 6, "slow": [5] * 12}
    part = compared(
        *(record(s, f"g{i}", seconds=t) for s, each in times.items() for i, t in enumerate(each))
    )
    fastest = answer(part)[0].items[0]
    assert fastest.startswith("Fastest to a proof: fast. It solved 12 of 12 runs")
    assert "from close may be only noise" in fastest
    assert "over slow is more than noise" in fastest
    assert virtual_best(part.scores, True).time.item() == pytest.approx(
        math.sqrt(1.01 * 1.02) - 0.01
    )


def test_integrals_and_mean_gaps_follow_the_trace():
    trace = [(1.0, None, 200.0), (2.0, 50.0, 200.0), (4.0, 100.0, 125.0), (5.0, 100.0, 100.0)]
    part = compared(record(trace=trace, seconds=5.0))
    assert part.exact.primal.item() == pytest.approx(2 + 2 * 0.5)
    assert part.exact.primal_dual.item() == pytest.approx(2 + 2 * 0.75 + 0.2)
    bounds = mean_gap_at(part.points, "dual", np.ones(1), np.array([0.5, 1, 4.5, 9]))
    assert bounds == pytest.approx([1, 0.5, 0.2, 0])


@pytest.mark.parametrize(
    "other",
    [
        {"machine": {"processor": "Other"}},
        {"time_limit": 20.0},
        {"time_limit": None},
        {"memory_limit": 10**9, "status": "memory_limit"},
        {"tolerance": 0.01},
        {"threads": 2},
        {"problem": "ncr", "budget": None},
    ],
)
def test_different_conditions_are_ranked_apart(other):
    records = record("a"), record("b", **other)
    parts = comparisons(results_frame(records))
    assert [part.exact.index.tolist() for part in parts] == [["a"], ["b"]]
    assert next(iter(other)).replace("_", " ") in parts[1].title
    assert "different conditions" in warnings_of(*records)


def test_limits_that_changed_nothing_are_pooled_with_a_warning():
    records = record("a"), record("b", memory_limit=2 * 10**9, jobs=2)
    assert len(compared(*records).exact) == 2
    assert "different memory limits" in warnings_of(*records)
    assert "1 and 2 jobs" in warnings_of(*records)
    assert warnings_of(record("a"), record("b", instance="other")) == ""


def test_versions_and_options_under_one_label_stay_apart():
    records = record("a"), record("a", solver_version="2"), record("b:x=1", label="b"), record("b")
    assert set(compared(*records).exact.index) == {"a [1]", "a [2]", "b [b:x=1]", "b [b]"}
    assert "Different versions of a" in warnings_of(*records)


def test_a_case_is_its_content_and_its_problems_options():
    same = compared(record(), record("b", "copy.csv", content_hash="g", budget_typed="45"))
    assert cases(same)[0].frame["Same graph as"].tolist() == ["copy.csv"]
    assert len(compared(record(), record(content_hash="edited")).cases) == 2
    specs = "ncr:k=0.1,loops=all", "ncr:loops=all,k=0.1", "ncr:k=0.2"
    assert len(compared(*(record(problem=spec, budget=None) for spec in specs)).cases) == 2


def test_negative_objectives_have_gaps_but_no_ratios():
    runs = results_frame([record(objective=-4.0), record("h", objective=-5.0, bound=1.0)])
    assert runs.optimality_gap.tolist() == [0, 0.2]
    assert runs.ratio.isna().all()


def test_only_a_better_solution_shows_a_broken_guarantee():
    poor = heuristic("h", 40.0, guarantee=0.5)
    assert warnings_of(poor) == ""
    assert warnings_of(heuristic("h", 50.0, guarantee=0.5), record()) == ""
    assert warnings_of(heuristic("h", 40.0, guarantee=0.5, status="time_limit"), record()) == ""
    assert "h broke its guarantee of 0.5" in warnings_of(poor, record())


def test_an_unproven_ratio_is_not_said_to_fall_below_a_half():
    _, falls, table, *_ = approximation(compared(heuristic("h", 40.0)))
    assert falls.items == []
    assert table.frame.loc[0, ["Worst ratio", "It is", "Below 1/2"]].tolist() == [
        0.32,
        "at least",
        0,
    ]


def mip(spec, method, **fields):
    figures = {"backend": "x", "method": method} | fields.pop("figures", {})
    return record(spec, figures=figures, **fields)


def test_methods_are_paired_only_where_the_other_options_agree():
    runs = [
        mip("x", "branch-and-cut"),
        mip("x:method=cutting-plane", "cutting-plane"),
        mip("x:cuts=wheels,method=cutting-plane", "cutting-plane"),
        mip("x:presolve=off", "branch-and-cut"),
        mip("y:method=cutting-plane", "cutting-plane"),
    ]
    assert method_pairs(results_frame(runs)) == [("x", "x:method=cutting-plane")]


def test_build_and_solve_are_compared_on_the_cases_that_both_solved():
    lazy, rows = "x:method=cutting-plane", {"rows": 7, "full_rows": 90, "rounds": 4}
    part = compared(
        mip("x", "branch-and-cut", seconds=3.0, build_seconds=2.0),
        mip(lazy, "cutting-plane", seconds=1.0, build_seconds=0.25, figures=rows),
        mip("x", "branch-and-cut", instance="big", objective=None, status="too_large"),
        mip(lazy, "cutting-plane", instance="big", seconds=7.0),
    )
    table = methods(part)[1].frame
    assert table[["Solved", "Build (s)", "Solve (s)"]].to_numpy().tolist() == [
        [1, 2, 1],
        [2, 0.25, 0.75],
    ]
    assert table.loc[1, ["Rounds", "Rows", "Rows in full model"]].tolist() == [4, 7, 90]
    assert table["Time (s)"][1] == pytest.approx(math.sqrt(1.01 * 7.01) - 0.01)
