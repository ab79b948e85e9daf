"""What the report says in words and tables."""

import numpy as np
import pytest
from msgspec.structs import replace

from tests.report.records import Printed, heuristic, ranked, record
from trifree.report.figures import convergence_chart, ratio_chart
from trifree.report.sections.effects import option_pairs


def timed(times, **fields):
    return [
        record(s, f"g{i}", seconds=t, **fields)
        for s, each in times.items()
        for i, t in enumerate(each)
    ]


def test_a_solver_with_fewer_cases_is_judged_on_those():
    runs = [heuristic("maxcut", 75.0, instance=f"g{case}", guarantee=0.5) for case in range(8)]
    report = Printed(runs + timed({"primal-dual": [0.002, 0.002]}))
    assert "Primal-dual (ours) solved 2 of 2 runs, in 2 ms" in report.answer
    assert (
        "25 points (25 to 25; not settled) better than Max-cut. This is on 2 of 8 cases"
        in report.answer
    )
    assert (
        "Left out, since Primal-dual (ours) did not run or cannot take all of them: 6"
        in report.text
    )
    assert "failures" not in report.tables


def test_groups_with_different_solvers_are_ranked_apart():
    report = Printed([record(s, g) for s, g in ("ax", "bx", "cy", "dy")])
    tables = [report.tables[name] for name in ("ranking-exact", "ranking-exact-shared-2")]
    assert [table.Solver.tolist() for table in tables] == [["a", "b"], ["c", "d"]]
    assert all(table["Optimality gap (%)"].eq(0).all() for table in tables)
    assert "Not ranked here, for lack of runs on these cases: c and d" in report.text


def test_a_clear_lead_is_not_lost_among_many_solvers():
    runs = timed({f"highs:x={number}": [1] * 7 for number in range(10)})
    for case in range(7):
        runs.append(heuristic("maxcut", 77.0, instance=f"g{case}"))
        runs.append(heuristic("local-search", 100.0, instance=f"g{case}"))
    assert "gap of 0%, 23 points (23 to 23) better than Max-cut." in Printed(runs).answer


def test_the_backends_are_compared_with_sizes_intervals_and_ties():
    times = {"cbc": [4, 6] * 6, "highs": [1] * 12, "cpsat": [1.02] * 12, "cpsat:x=1": [9] * 12}
    answer = Printed(timed(times)).answer
    assert "**CBC against HiGHS against CP-SAT.** With each at its fastest setting, HiGHS" in answer
    assert "It is tied with CP-SAT and 4.9 times as fast as CBC (4.3 to 5.6)." in answer


def test_a_backends_speed_is_that_of_its_fastest_setting_though_another_solves_more():
    runs = timed({"highs": [8] * 9, "highs:x=1": [0.1] * 8, "cbc": [1] * 9})
    answer = Printed([*runs, record("highs:x=1", "g8", None, status="time_limit")]).answer
    assert "HiGHS solved 8 of 9 runs" in answer
    assert "But CBC, branch-and-cut solved more: 9 of 9." in answer


def test_more_seeds_settle_nothing():
    runs = [r for seed in range(20) for r in timed({"a": [1, 2, 3], "b": [2, 4, 6]}, seed=seed)]
    assert "2.0 times as fast as b (2.0 to 2.0; all 3 cases agree)" in Printed(runs).answer


def test_real_and_generated_instances_are_shown_apart():
    times = (("highs", "ward", 1), ("cbc", "ward", 8), ("highs", "sparse", 2), ("cbc", "sparse", 1))
    report = Printed([record(solver, instance, seconds=t) for solver, instance, t in times])
    assert "On the generated cases alone, CBC has the lowest time" in report.answer
    assert report.tables["answer"].loc[
        0, ["Real: Time", "Generated: Time"]
    ].tolist() == pytest.approx([1, 2])


def test_our_speed_is_held_against_the_fastest_rival_without_its_model_building():
    rivals = timed({"highs": [3, 9] * 4, "cbc": [9, 3] * 4}, build_seconds=1.0)
    answer = Printed(rivals + timed({"primal-dual": [1] * 8})).answer
    assert "without that one's model building, it is 2.0 times as fast (2.0 to 2.0)" in answer


def test_methods_and_options_are_paired_only_where_all_else_agrees():
    specs = [
        *("highs", "highs:method=cutting-plane,rows_per_round=9", "highs:presolve=off"),
        *(
            "highs:edges=heaviest,method=cutting-plane",
            "cbc:method=cutting-plane",
            "highs:method=lp",
        ),
    ]
    ranking = ranked([record(spec, label=str(number)) for number, spec in enumerate(specs)])
    assert list(option_pairs(ranking)) == [("1", "0", "method"), ("2", "0", "presolve")]


def test_the_methods_a_sweep_and_a_baseline_have_speed_ups_and_tallies():
    lazy = "highs:method=cutting-plane"
    times = {"highs": [4] * 8, lazy: [1] * 8, f"{lazy},x=2": [1, 1.05, 2, 0.5] * 2}
    report = Printed(timed(times), baseline=lazy)
    assert "violated ones, and is 4.0 times as fast (4.0 to 4.0) with HiGHS" in report.answer
    tally = ["Time: Wins", "Time: Ties", "Time: Losses"]
    assert report.tables["options"][["Against", *tally]].to_numpy().tolist() == [
        ["branch-and-cut", 8, 0, 0],
        ["default x", 2, 4, 2],
    ]
    assert report.tables["baseline"].loc[1, ["Time: Speed-up", *tally]].tolist() == pytest.approx(
        [0.25, 0, 0, 8]
    )


def test_the_table_of_cases_has_times_or_gaps_with_the_best_in_bold():
    late = {"status": "time_limit", "bound": 100.0}
    runs = [
        *(record("a", "x", seconds=2.0), record("b", "x", seconds=1.0)),
        *(record("a", "y", 90.0, **late), record("b", "y", 50.0, **late)),
        *(record("a", "z", seconds=9.0), record("b", "z", None, **late)),
    ]
    text = Printed(runs).text
    for row in (
        "x @ 15% | 2 | **1** |",
        "y @ 15% | **(10%)** | (50%) |",
        "z @ 15% | **9** | none |",
    ):
        assert row in text


def test_roots_seeds_and_threads_appear_only_when_the_results_have_them():
    optional = {"search", "seeds", "threads", "options", "baseline"}
    assert not optional & set(Printed([record()]).tables)
    roots = [
        record(
            "highs",
            case,
            seed=seed,
            seconds=2.0 + 6 * seed,
            figures={"root_bound": bound, "nodes": 7},
        )
        for case, bound in (("x", 100.0), ("y", 125.0))
        for seed in (0, 1)
    ]
    tables = Printed(roots + [replace(r, threads=4, seconds=r.seconds / 2) for r in roots]).tables
    assert tables["search-1"].iloc[0, 1:].tolist() == pytest.approx([10, 50, 7])
    assert tables["cases-1"]["Closed at root"].tolist() == ["yes", "no"]
    assert tables["seeds-1"]["Slowest over fastest seed: Median"].item() == 4
    assert tables["threads"].loc[0, ["Threads", "Time: Speed-up"]].tolist() == pytest.approx(
        [4, 2], rel=0.01
    )


def test_two_problems_are_not_different_conditions():
    other = record("b", problem="ncr", budget=None, time_limit=5.0)
    assert "conditions" not in Printed([record(), other]).answer
    assert "different conditions" in Printed([record(), record("b", time_limit=5.0)]).answer


def test_limits_that_changed_nothing_are_pooled_with_a_warning():
    answer = Printed([record("a"), record("b", memory_limit=2 * 10**9, jobs=2)]).answer
    assert "different memory limits are ranked together" in answer
    assert "1 and 2 jobs" in answer


def test_only_a_better_solution_shows_a_broken_guarantee():
    poor = heuristic("h", 40.0, guarantee=0.5)
    alone = Printed([poor])
    assert "broke" not in alone.answer
    row = alone.tables["approximation"].loc[0, ["Worst ratio", "It is", "Cases below 1/2"]]
    assert row.tolist() == [0.32, "at least", 0]
    assert "broke" not in Printed([replace(poor, status="time_limit"), record()]).answer
    assert "h broke its guarantee of 0.5" in Printed([poor, record()]).answer


def test_a_line_of_ratios_starts_to_rise_at_the_worst_however_many_runs_there_are():
    values = [20.0, *np.linspace(60, 100, 199).tolist()]
    runs = [heuristic("h", x, instance=f"g{x}", bound=100.0, guarantee=0.1) for x in values]
    (panel,) = ratio_chart(ranked(runs), "ratios")[0].panels
    (line,) = panel.lines
    assert [*line.x[:2], *line.y[:2], line.y[-1]] == pytest.approx([0, 0.2, 0, 0.5, 100])
    assert panel.guides == [("x", 0.1, "1/10")]


def test_every_case_weighs_the_same_in_the_mean_over_time():
    runs = [heuristic("h", 50.0, instance="x", seed=seed) for seed in range(3)]
    runs += [heuristic("h", 100.0, instance="y"), record(instance="x"), record(instance="y")]
    incumbents = convergence_chart(ranked(runs))[0].panels[0].lines
    assert {line.name: list(line.y)[-1] for line in incumbents} == {"a": 0, "h": 25}


def test_the_line_comes_from_the_guarantees():
    runs = [heuristic("greedy", 60.0), record()]
    assert "1/2" not in Printed(runs).text
    assert (
        "falls below 2/3 on 1 case"
        in Printed([*runs, heuristic("h", 90.0, guarantee=2 / 3)]).answer
    )


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([record()], "a solved 1 of 1 run, in 1 s"),
        ([record(objective=0.0, edges=0, budget=0, seconds=0.0, exact=False)], "gap of 0%"),
        (
            [record(s, "g", None, status="error", exact=s == "a") for s in "ab"],
            "no solver is recommended",
        ),
        ([record(objective=None, status="unsupported")], "no solver is recommended"),
        (
            [record("cbc", objective=50.0, bound=100.0, status="time_limit")],
            "No run ended in a proof",
        ),
        ([replace(record("cbc", "g", None, status="infeasible"), bound=None)], "solved 1 of 1 run"),
        ([replace(heuristic("h", 9.0), bound=None, gap=None)], "gap of at most 100%"),
        ([heuristic("greedy", None, status="error"), record()], "Greedy has no solution in 1 run"),
        ([record("Case"), record("Solver")], "tied with Solver"),
        (
            [record(objective=-2.0, time_limit=None), heuristic("h", -3.0, time_limit=None)],
            "h has a mean optimality gap of 33.3%",
        ),
    ],
)
def test_unusual_results_read_well(records, expected):
    assert expected in Printed(records).answer
