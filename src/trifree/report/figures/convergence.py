"""Incumbents and bounds over time."""

import numpy as np
import pandas as pd
from matplotlib.lines import Line2D

from trifree.report.comparison import Comparison
from trifree.report.document import Figure, add_legend, log_scale, new_figure
from trifree.report.figures.marks import GREY, INSTANT, gap_scale, panel_title, staggered
from trifree.report.traces import mean_gap_at

_STEPS = 120


def mean_figure(part: Comparison) -> Figure:
    runs, points = part.runs, part.points
    first = max(points.seconds[points.objective.notna()].min(), INSTANT)
    moments = np.geomspace(min(first, part.horizon) / 2, part.horizon, _STEPS)
    weights = 1 / runs.groupby(["series", "case"]).solved.transform("size").to_numpy()
    owner = runs.series.to_numpy()[points.run]
    styles = part.drawn(part.exact, part.heuristics)

    figure, panels = new_figure(2, height=4)
    for index, (name, style) in enumerate(styles.items()):
        own = points[owner == name]
        for axes, gap in zip(panels, ("primal", "dual"), strict=True):
            mean = mean_gap_at(own, gap, weights, moments)
            axes.plot(moments, 100 * mean, **staggered(style, index, _STEPS))
    for axes, label in zip(panels, ("Incumbent below", "Bound above"), strict=True):
        log_scale(axes, "x")
        gap_scale(axes, "y")
        axes.set(xlabel="Time (s)", ylabel=f"{label} the best solution")
    add_legend(figure, styles)
    caption = (
        "The incumbent and the bound over time, as their mean distance from the best known "
        "solution. A run is at 100% until it reports, and stays there if it failed or is missing."
    )
    return Figure(f"convergence{part.suffix}", figure, caption)


def case_figure(part: Comparison) -> list[Figure]:
    """The case on which the exact solvers reported progress most often."""
    runs = part.runs[part.runs.exact & part.runs.counts & part.runs.objective.notna()]
    if runs.empty:
        return []
    steps = np.log1p(runs.trace.map(len)).groupby(runs.case).sum()
    case = steps.idxmax()
    shown = runs[runs.case == case].sort_values("seed").drop_duplicates("series")
    numbers = pd.Series(shown.index, shown.series)
    styles = {name: style for name, style in part.drawn(part.exact).items() if name in numbers}
    points = part.points[part.points.run.isin(numbers)]
    best = part.cases.best_objective[case]
    # Early solutions can be so poor that they would flatten everything else.
    reach = 1.15 * max(points.bound.max() - best, best - shown.objective.median())
    reach = reach or 0.01 * abs(best) or 1.0

    figure, panels = new_figure(max(len(styles), 1), 4, 2.3, sharex=True, sharey=True)
    for axes, (name, style) in zip(panels, styles.items(), strict=False):
        own = points[points.run == numbers[name]]
        own = pd.concat([own, own[-1:].assign(seconds=runs.seconds[numbers[name]])])
        seconds = own.seconds.clip(lower=INSTANT)
        axes.axhline(best, color=GREY, linewidth=0.6)
        for values, dash in ((own.objective.clip(lower=best - reach), "-"), (own.bound, ":")):
            look = style._replace(linestyle=dash).line
            axes.plot(seconds, values, **look, drawstyle="steps-post", markevery=[-1])
        axes.set_xlabel("Time (s)", fontsize=9)
        axes.tick_params(labelbottom=True)
        panel_title(axes, name)
    panels[0].set(ylim=(best - 1.08 * reach, best + reach), ylabel="Objective")
    panels[0].ticklabel_format(axis="y", useOffset=False)
    log_scale(panels[0], "x")
    keys = {"incumbent": ("-", 1.4), "bound": (":", 1.4), "best known solution": ("-", 0.6)}
    lines = [
        Line2D([], [], lw=width, ls=dash, color=GREY, label=key)
        for key, (dash, width) in keys.items()
    ]
    add_legend(figure, {}, lines)
    caption = (
        f"The first seed of each exact solver that has a solution on {case}, where most progress "
        "was reported. Poor incumbents are drawn at the lower edge."
    )
    return [Figure(f"convergence-case{part.suffix}", figure, caption)]
