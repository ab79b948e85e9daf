"""The first screen: the problem, the findings, one figure and one small table."""

import pandas as pd

from trifree.problems.catalogue import description
from trifree.report.document.blocks import MISSING, Block, Bullets, ReportTable, SideBySide, Topics
from trifree.report.document.charts import Chart
from trifree.report.figures import ratio_chart, solved_panel
from trifree.report.part import Part
from trifree.report.ranking import MOST_LINES, Ranking, rankings
from trifree.report.sections.findings import findings
from trifree.report.words import duration, listed, out_of, percent
from trifree.units import counted


def answer(part: Part) -> list[Block]:
    """Return the answer for one part."""
    found = rankings(part, part.solvers)
    if not found or not (part.tried.finished | ~part.tried.no_solution).any():
        verdict = "No run gave a result that counts, so no solver is recommended."
        return [_introduction(part), verdict]
    text: list[Block] = [_introduction(part), *_unequal_cases(part), Topics(findings(part))]
    # The figure and the table are about the most runs that can be compared.
    ranking = max(found, key=lambda one: (len(one.solvers) - 1) * len(one.cases))
    shared = f", on {counted(len(ranking.cases), 'shared case')}"
    shared *= len(ranking.cases) < len(part.cases)
    return [SideBySide(text, [*_chart(ranking, shared), _table(ranking, shared)])]


def _introduction(part: Part) -> str:
    sources = part.cases.source.value_counts().sort_index(ascending=False)
    limit = f", for up to {part.horizon:g} s a run" * part.limited
    budget = ", each an instance at one budget" * bool(part.cases.budget.notna().any())
    apart = f" Runs under different conditions are ranked apart: these have {listed(part.details)}."
    apart *= bool(part.details)
    problem = description(part.conditions["problem"])
    return (
        f"{problem or part.title.partition(',')[0] + '.'} "
        f"{counted(len(part.solvers), 'solver')} ran on "
        f"{listed(f'{count:,} {source}' for source, count in sources.items())} "
        f"case{'s' * (len(part.cases) > 1)}{budget}{limit}. A run is solved when it proves its "
        f"answer. Brackets hold 95% intervals.{apart}"
    )


def _unequal_cases(part: Part) -> list[Block]:
    counts = dict(zip(part.solvers, part.ran.sum(axis=1), strict=True))
    notes = []
    if fewer := [f"{name} has {n:,}" for name, n in counts.items() if 0 < n < len(part.cases)]:
        notes.append(
            "Solvers are compared only on the cases that they share. Of the "
            f"{counted(len(part.cases), 'case')}, {listed(fewer, 3)}."
        )
    if unable := [name for name, count in counts.items() if not count]:
        reason = part.runs.message[part.runs.name == unable[0]].iloc[0]
        notes.append(f"{listed(unable, 3)} cannot take these cases: {reason}.")
    return [Bullets(notes, warning=True)]


def _chart(ranking: Ranking, shared: str) -> list[Chart]:
    part, sources, solvers = ranking.part, ranking.by_source(), ranking.leading("exact")
    if not any(ranking.count("solved", solver) for solver in solvers):
        return ratio_chart(ranking, "answer")
    solvers = [name for name in ranking.shown() if name in solvers]
    panels = [
        solved_panel(one, f"{s.capitalize()} instances", solvers) for s, one in sources.items()
    ]
    caption = f"Runs solved over time{shared}. Higher and further left is better."
    firsts = (f"On {s} instances, {one.ranked('exact')[0]} is first." for s, one in sources.items())
    alt = " ".join([caption, *firsts])
    return [Chart(f"answer{part.suffix}", panels, part.styles, caption, alt)]


def _table(ranking: Ranking, shared: str) -> ReportTable:
    """All solvers if they are few or were asked for, and else the best of each plugin, or of ours.

    As in the findings, the best of some exact solvers is the fastest.
    """
    part, solvers = ranking.part, ranking.shown()
    if len(solvers) > MOST_LINES and not part.selection.in_given_order:
        best: dict[object, str] = {}
        for one in map(part.solvers.__getitem__, [*ranking.by_time(), *solvers]):
            best.setdefault((one.kind, "ours" if one.origin == "ours" else one.plugin), one.name)
        solvers = (list(best.values()) if len(best) > 1 else solvers)[:MOST_LINES]
    columns: dict[str, list] = {"Solver": solvers}
    texts = {}
    for source, own in ranking.by_source().items():
        result, time = f"{source.capitalize()}: Result", f"{source.capitalize()}: Time"
        columns[result] = texts[result] = [_result(own, name) for name in solvers]
        columns[time] = [own.means["time"][name] for name in solvers]
        texts[time] = list(map(duration, columns[time]))
    which = "Results" if len(solvers) == len(ranking.solvers) else "The best settings"
    caption = f"{which}{shared}. Runs solved, or the mean gap to the best bound."
    return ReportTable(f"answer{part.suffix}", pd.DataFrame(columns), caption, texts=texts)


def _result(ranking: Ranking, solver: str) -> str:
    kind, runs = ranking.part.solvers[solver].kind, ranking.count("runs", solver)
    if kind == "exact":
        return out_of(ranking.count("solved", solver), runs)
    gap = ranking.means["bound_gap" if kind == "bound" else "scored_gap"][solver]
    if kind == "bound":
        return MISSING if pd.isna(gap) else f"{percent(gap)} bound gap"
    words = [] if pd.isna(gap) else [f"{percent(gap)} gap"]
    if lacking := ranking.count("no_solution", solver):
        words.append(f"no solution in {out_of(lacking, runs)}")
    return ", ".join(words) or MISSING
