"""Approximation ratios, beside the 1/2 line and each heuristic's guarantee."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from trifree.report.comparison import Comparison
from trifree.report.document import Figure, Style, add_legend, log_scale, new_figure
from trifree.report.document.plots import shorten
from trifree.report.figures.marks import GUIDE, fill_keys, panel_title, scatter

_MOST_NAMED_CASES = 40
_LIMITS = (-0.08, 1.08)
_GUARANTEE: dict[str, Any] = {"color": "black", "linestyle": "", "markersize": 7}
_NO_RATIO: dict[str, Any] = {"color": "black", "linestyle": "", "marker": "x", "markersize": 4}
_BROKEN: dict[str, Any] = {"color": "#cc0000", "linestyle": "", "marker": "o", "markersize": 11}
_BROKEN["markerfacecolor"] = "none"


def case_figure(part: Comparison, worst: pd.DataFrame) -> Figure:
    """`worst` has the run with the lowest ratio for each heuristic and case."""
    styles = part.drawn(part.heuristics)
    rows = pd.Series(np.arange(len(part.cases)), part.cases.index)
    ticks = rows if len(rows) <= _MOST_NAMED_CASES else _family_ticks(part, rows)
    height = 1.1 + 0.17 * len(rows) if ticks is rows else 4.6
    columns = _even_columns(len(styles), 5)
    figure, panels = new_figure(len(styles), columns, height, sharey=True)
    panels[0].set_yticks(ticks, [shorten(name, 40) for name in ticks.index])
    panels[0].set_ylim(len(rows) - 0.3, -0.7)
    for axes, (name, style) in zip(panels, styles.items(), strict=True):
        own = worst[worst.series == name]
        _draw(axes, own, own.case.map(rows), style, upright=False)
        axes.set_xlim(_LIMITS)
        axes.set_xticks([0, 0.5, 1], ["0", "1/2", "1"])
        axes.tick_params("y", labelsize=8, length=0)
        panel_title(axes, name, 64 // columns)
    add_legend(figure, {}, _keys(worst, "|"))
    caption = "The approximation ratio on each case, for the worst seed."
    if ticks is not rows:
        caption += " Each family's cases start at its name, and grow downwards in size and budget."
    return Figure(f"approximation-ratio{part.suffix}", figure, caption)


def budget_figure(part: Comparison, worst: pd.DataFrame) -> list[Figure]:
    share = (100 * worst.budget.astype(float) / worst.edges).clip(upper=100)
    worst = worst.assign(share=share)[share > 0].sort_values("share")
    if worst.empty:
        return []
    styles = part.drawn(part.heuristics)
    columns = _even_columns(len(styles), 4)
    figure, panels = new_figure(len(styles), columns, 2.7, sharex=True, sharey=True)
    for axes, (name, style) in zip(panels, styles.items(), strict=True):
        own = worst[worst.series == name]
        axes.plot(*_joined(own), color=style.color, linewidth=0.6, alpha=0.4)
        _draw(axes, own, own.share, style, upright=True)
        axes.set_xlabel("Budget (% of edges)", fontsize=9)
        axes.tick_params(labelbottom=True)
        panel_title(axes, name, 96 // columns)
    panels[0].set_yticks([0, 0.25, 0.5, 0.75, 1], ["0", "1/4", "1/2", "3/4", "1"])
    panels[0].set(ylim=_LIMITS, ylabel="Ratio", xlim=(worst.share.min() / 1.5, 130))
    log_scale(panels[0], "x")
    if worst.share.min() >= 1:
        panels[0].set_xticks(
            [tick for tick in (1, 3, 10, 30, 100) if 1.5 * tick >= worst.share.min()]
        )
    add_legend(figure, {}, _keys(worst, "_"))
    caption = "The same ratios against the budget. A line joins the budgets of one instance."
    return [Figure(f"approximation-by-budget{part.suffix}", figure, caption)]


def _draw(axes: Axes, own: pd.DataFrame, place: pd.Series, style: Style, upright: bool) -> None:
    """`upright` puts the ratio on the vertical axis."""

    def at(ratio: pd.Series) -> tuple[pd.Series, pd.Series]:
        return (place[ratio.index], ratio) if upright else (ratio, place[ratio.index])

    (axes.axhline if upright else axes.axvline)(0.5, **GUIDE)
    axes.plot(*at(own.guarantee.dropna()), **_GUARANTEE, marker="_" if upright else "|")
    scatter(axes, *at(own.ratio), own.optimum_proven, style)
    axes.plot(*at(own.ratio[own.ratio.isna()].fillna(0)), **_NO_RATIO)
    axes.plot(*at(own.ratio[own.guarantee_broken]), **_BROKEN)


def _keys(worst: pd.DataFrame, guarantee_marker: str) -> list[Line2D]:
    keys = [*fill_keys("proven", "at least"), Line2D([], [], **GUIDE, label="1/2")]
    for label, look, used in (
        ("its guarantee", _GUARANTEE | {"marker": guarantee_marker}, worst.guarantee.notna()),
        ("no ratio", _NO_RATIO, worst.ratio.isna()),
        ("broken", _BROKEN, worst.guarantee_broken),
    ):
        if used.any():
            keys.append(Line2D([], [], **look, label=label))
    return keys


def _joined(own: pd.DataFrame) -> tuple[Any, Any]:
    """One line through all instances, with a break after each."""
    ordered = own.sort_values(["content_hash", "share"])
    graph, _ = pd.factorize(ordered.content_hash)
    breaks = np.flatnonzero(np.diff(graph)) + 1
    return tuple(np.insert(ordered[["share", "ratio"]].to_numpy(), breaks, np.nan, axis=0).T)


def _family_ticks(part: Comparison, rows: pd.Series) -> pd.Series:
    """The row where each family starts. Families too small to have a line of text share one."""
    ticks: list[tuple[str, int]] = []
    for family, start in rows.groupby(part.cases.family).min().items():
        if ticks and start - ticks[-1][1] < len(rows) / 32:
            ticks[-1] = f"{ticks[-1][0]}, {family}", ticks[-1][1]
        else:
            ticks.append((family, start))
    return pd.Series(dict(ticks))


def _even_columns(panels: int, most: int) -> int:
    return math.ceil(panels / math.ceil(panels / most))
