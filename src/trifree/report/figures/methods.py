"""Branch-and-cut against cutting-plane."""

from collections.abc import Sequence

import pandas as pd

from trifree.report.comparison import MOST_DRAWN, Comparison
from trifree.report.document import Figure, add_legend, log_scale, new_figure
from trifree.report.document.plots import shorten
from trifree.report.figures.marks import GUIDE, INSTANT, fill_keys, panel_title, scatter


def times_figure(part: Comparison, pairs: Sequence[pd.DataFrame]) -> Figure:
    """Each of `pairs` has a column of times for branch-and-cut, and then one for cutting-plane."""
    pairs = [times.clip(lower=INSTANT) for times in pairs[:MOST_DRAWN]]
    figure, panels = new_figure(len(pairs), height=3.1)
    limits = min(times.min(axis=None) for times in pairs) / 2, part.horizon * 2
    finished = part.by_case("finished")
    for axes, times in zip(panels, pairs, strict=True):
        full, lazy = times.columns
        both = finished.loc[times.index, [full, lazy]].all(axis=1)
        axes.plot(limits, limits, **GUIDE)
        scatter(axes, times[full], times[lazy], both, part.styles[lazy])
        axes.set(xlim=limits, ylim=limits, box_aspect=1)
        log_scale(axes, "x")
        log_scale(axes, "y")
        axes.set_xlabel(f"{shorten(full, 32)} (s)", fontsize=9)
        axes.set_ylabel(f"{shorten(lazy, 32)} (s)", fontsize=9)
    add_legend(figure, {}, fill_keys("both solved it", "at least one did not"))
    caption = "Time to a proof, case by case. Below the diagonal, cutting-plane is faster."
    return Figure(f"methods-time{part.suffix}", figure, caption)


def rows_figure(part: Comparison, means: pd.DataFrame, names: Sequence[str]) -> list[Figure]:
    drawn = means[means.index.isin(names[:MOST_DRAWN], "series") & (means.full_rows > 0)]
    if (drawn := drawn[drawn.rows.notna()]).empty:
        return []
    names = [name for name in dict.fromkeys(names) if name in drawn.index]
    figure, panels = new_figure(len(names), height=2.8, sharex=True, sharey=True)
    ends = [drawn.full_rows.min() / 2, drawn.full_rows.max() * 2]
    for axes, name in zip(panels, names, strict=True):
        own = drawn.loc[name]
        solved = part.scores.finished[name][own.index]
        (diagonal,) = axes.plot(ends, ends, **GUIDE, label="every row")
        scatter(axes, own.full_rows, own.rows.clip(lower=1), solved, part.styles[name])
        axes.set_xlabel("Rows in the full model", fontsize=9)
        axes.tick_params(labelbottom=True)
        panel_title(axes, name, 32)
    panels[0].set_ylabel("Rows added", fontsize=9)
    log_scale(panels[0], "x")
    log_scale(panels[0], "y")
    add_legend(figure, {}, [diagonal, *fill_keys("solved", "not solved")])
    caption = "The rows that cutting-plane added on each case. None at all is drawn as 1."
    return [Figure(f"methods-rows{part.suffix}", figure, caption)]
