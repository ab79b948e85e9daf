"""Each solver's time and gap, case by case."""

from typing import Any

import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from trifree.report.comparison import Comparison
from trifree.report.document import Figure, add_legend, log_scale, new_figure
from trifree.report.document.plots import shorten
from trifree.report.figures.marks import GUIDE, INSTANT, fill_keys, gap_scale, scatter

_MEAN: dict[str, Any] = {"color": "black", "marker": "|", "markersize": 15, "mew": 1.6, "ls": ""}


def runtime_figure(part: Comparison) -> Figure:
    times = part.by_case("time", made_only=True).clip(lower=INSTANT)
    figure, axes = _strips(part, times, part.by_case("finished"), "time", 1)
    keys = [*fill_keys("finished", "not finished"), Line2D([], [], **_MEAN, label="ranked time")]
    if part.limited:
        keys.append(axes.axvline(part.horizon, **GUIDE, label="time limit"))
    log_scale(axes, "x")
    axes.set_xlabel("Time (s)")
    add_legend(figure, {}, keys)
    caption = (
        "Runtime, with a marker for each case that a solver ran. An exact solver finishes with a "
        "proof, and a heuristic when it returns, so the two are not racing each other."
    )
    return Figure(f"runtime{part.suffix}", figure, caption)


def gap_figure(part: Comparison) -> Figure:
    gaps = 100 * part.by_case("gap", made_only=True)
    proven = pd.DataFrame(dict.fromkeys(gaps, part.cases.optimum_proven))
    figure, axes = _strips(part, gaps, proven, "gap", 100)
    gap_scale(axes, "x")
    axes.set_xlabel("Optimality gap")
    keys = fill_keys("to a proven optimum", "to the best bound")
    add_legend(figure, {}, [*keys, Line2D([], [], **_MEAN, label="mean")])
    caption = (
        "Optimality gap, with a marker for each case that a solver ran. A run without a solution "
        "that counts is at 100%."
    )
    return Figure(f"optimality-gap{part.suffix}", figure, caption)


def _strips(
    part: Comparison, values: pd.DataFrame, filled: pd.DataFrame, summary: str, unit: float
) -> tuple[matplotlib.figure.Figure, Axes]:
    styles = part.drawn(part.exact, part.heuristics)
    means = unit * pd.concat([part.exact[summary], part.heuristics[summary]])[list(styles)]
    figure, (axes,) = new_figure(height=1.1 + 0.29 * len(styles))
    offsets = np.linspace(-0.33, 0.33, len(values) + 2)[1:-1]  # so that equal values stay apart
    for row, (name, style) in enumerate(styles.items()):
        scatter(axes, values[name], row + offsets, filled[name], style)
    axes.plot(means, range(len(styles)), **_MEAN)
    exact = part.exact.index.isin(styles).sum()
    if 0 < exact < len(styles):
        axes.axhline(exact - 0.5, color="black", linewidth=0.6)
    axes.set_yticks(range(len(styles)), map(shorten, styles))
    axes.set_ylim(len(styles) - 0.4, -0.6)
    return figure, axes
