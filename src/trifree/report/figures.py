"""The figures of the comparison report, each with its caption."""

import numpy as np
from numpy.typing import ArrayLike

from trifree.arrays import Edges
from trifree.report.document.charts import Axis, Chart, Guide, Line, Panel
from trifree.report.part import Part
from trifree.report.ranking import Ranking
from trifree.report.statistics import INSTANT, mean_time, performance_ratios
from trifree.report.traces import gaps_at
from trifree.report.words import ratio_text, share_text

_MOST_STEPS = 80  # of a line that sums up many runs
_MOST_POINTS = 24  # of one run
_GAPS = {"primal": "Incumbent", "dual": "Bound"}
_DISTANCE = Axis("Distance from the best known solution", "gap", "%")


def solved_panel(ranking: Ranking, title: str, solvers: list[str]) -> Panel:
    """Return the share of each solver's runs that it has solved by each moment."""
    runs, horizon = ranking.runs, ranking.part.horizon
    proofs, names = np.where(runs.solved, runs.time, np.inf), runs.name.to_numpy()
    # The same for all of a part's panels, so that they can be compared.
    everything = ranking.part.tried
    start = min(everything.time[everything.solved & everything.name.isin(solvers)].min(), horizon)
    ends = (start if start > 0 else horizon) / 1.5, horizon
    lines = [_share_line(name, proofs[names == name], *ends) for name in solvers]
    return Panel(title, Axis("Time", "log", "s", ends), _share_axis("Runs solved"), lines)


def profile_chart(ranking: Ranking) -> list[Chart]:
    """Return the exact solvers' performance profile, if any of them solved a case."""
    solvers = ranking.shown("exact")
    solved = ranking.scores("solved", solvers)
    if not solved.any():
        return []
    times = mean_time(ranking.scores("log_time", solvers)[..., None])
    ratios = performance_ratios(np.where(solved > 0.5, times, np.inf))
    end = 1.5 * np.max(ratios, where=np.isfinite(ratios), initial=3)
    lines = [_share_line(*pair, 1, end) for pair in zip(solvers, ratios, strict=True)]
    factor = Axis("Factor over the fastest solver's time", "log", limits=(1, end))
    panels = [
        solved_panel(ranking, "Solved over time", solvers),
        Panel("Performance profile", factor, _share_axis("Cases solved"), lines),
    ]
    caption = (
        "How soon the proofs come. Higher is better. The performance profile of Dolan and Moré is "
        "the share of cases that a solver proves, with most of its seeds, within a factor of the "
        "fastest of all solvers."
    )
    alt = f"A rising line for each exact solver. {ranking.ranked('exact')[0]} is ranked first."
    name = f"performance-profile{ranking.part.suffix}"
    return [Chart(name, panels, ranking.part.styles, caption, alt, ranking.leading("exact"))]


def ratio_chart(ranking: Ranking, name: str) -> list[Chart]:
    """Return the heuristics' ratios, real and generated cases apart, beside a guarantee's line."""
    part, solvers = ranking.part, ranking.shown("heuristic")
    runs = ranking.runs[["name", "source", "ratio"]].dropna()
    runs = runs[runs.name.isin(solvers)]
    axis = Axis("Approximation ratio", limits=(0, 1), ticks=(0, 0.25, 0.5, 0.75, 1))
    guides = [Guide("x", part.guarantee, share_text(part.guarantee))] if part.guarantee else []
    panels = []
    for source in ("real", "generated"):
        ratios = dict(list(runs[runs.source == source].groupby("name").ratio))
        if lines := [_share_line(s, ratios[s], 0, 1) for s in solvers if s in ratios]:
            share = _share_axis("Runs at or below that ratio")
            panels.append(Panel(f"{source.capitalize()} instances", axis, share, lines, guides))
    caption = (
        "Share of the optimum. A line starts to rise at the solver's worst ratio, and further "
        "right is better. Where no optimum is proven, the true ratio may be higher."
    )
    worst = (f"{s} {ratio_text(x, 2)}" for s, x in runs.groupby("name").ratio.min().items())
    alt = f"A rising line for each heuristic. Their worst ratios are: {', '.join(worst)}."
    first = ranking.leading("heuristic")
    return [Chart(name + part.suffix, panels, part.styles, caption, alt, first)] if panels else []


def convergence_chart(ranking: Ranking) -> list[Chart]:
    """Return the mean incumbent and bound over time, on the cases with a known solution."""
    part, solvers = ranking.part, ranking.shown()
    runs = ranking.runs[ranking.runs.best_objective.notna()]
    if runs.empty:
        return []
    first = part.points.seconds[part.points.primal.notna()].min()
    start = max(first, INSTANT) if first < part.horizon else part.horizon
    moments = np.geomspace(start / 2, part.horizon, _MOST_STEPS)
    panels = []
    for gap, title in _GAPS.items():
        by_run = gaps_at(part.points, gap, moments).loc[runs.index]
        means = 100 * by_run.groupby([runs.name, runs.column]).mean().groupby("name").mean()
        lines = [Line(name, moments, means.loc[name]) for name in solvers]
        panels.append(Panel(title, Axis("Time", "log", "s"), _DISTANCE, lines))
    caption = (
        "Incumbents and bounds over time. These are means over the cases, and lower is better. A "
        "run is at 100% until it reports."
    )
    alt = "A falling line for each solver, as its solutions and bounds near the best solution."
    name = f"convergence{part.suffix}"
    return [Chart(name, panels, part.styles, caption, alt, ranking.leading())]


def case_charts(part: Part, first: list[str]) -> dict[str, Chart]:
    """Return each solver's incumbent and bound over time, for each case that has a solution."""
    starts = np.searchsorted(part.points.run, np.arange(len(part.runs) + 1))
    seconds = np.maximum(part.points.seconds.to_numpy(), INSTANT)
    distances = {gap: 100 * part.points[gap].to_numpy() for gap in _GAPS}
    runs = part.tried.sort_values(["seed", "row"]).drop_duplicates(["row", "column"])
    runs = runs[runs.best_objective.notna()]
    caption = "Progress of each solver's first seed. A marker shows where its run ended."
    alt = "Each solver's incumbent and bound over time. The table has their last values."
    charts = {}
    for case, numbers in runs.groupby("case").indices.items():
        traces = {
            name: starts[run] + _sample(starts[run + 1] - starts[run], _MOST_POINTS)
            for name, run in zip(runs.name.array[numbers], runs.index[numbers], strict=True)
        }
        times = seconds[np.concatenate(list(traces.values()))]
        times = times[times > INSTANT] if times.max() > INSTANT else times
        time, panels = Axis("Time", "log", "s", (times.min(), times.max())), []
        for gap, title in _GAPS.items():
            lines = [Line(s, seconds[at], distances[gap][at], "trace") for s, at in traces.items()]
            panels.append(Panel(title, time, _DISTANCE, lines))
        shown = [name for name in first if name in traces]
        charts[case] = Chart("case", panels, part.styles, caption, alt, shown)
    return charts


def _share_axis(title: str) -> Axis:
    return Axis(title, unit="%", limits=(0, 100), ticks=(0, 25, 50, 75, 100))


def _share_line(name: str, values: ArrayLike, start: float, end: float) -> Line:
    """The share of the values that are at most x."""
    ordered = np.sort(values)
    steps = ordered[ordered <= end]
    x = np.unique([start, *steps[_sample(len(steps), _MOST_STEPS)], end])
    return Line(name, x, 100 * np.searchsorted(ordered, x, side="right") / len(ordered), "steps")


def _sample(count: int, most: int) -> Edges:
    """All positions below `count`, or an even sample with the first and the last."""
    return np.arange(count) if count <= most else np.linspace(0, count - 1, most).astype(int)
