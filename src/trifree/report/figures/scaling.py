"""Time against the size of the graph."""

import numpy as np
import pandas as pd

from trifree.report.comparison import Comparison
from trifree.report.document import Figure, add_legend, log_scale, new_figure
from trifree.report.figures.marks import INSTANT, fill_keys, panel_title, scatter


def scaling_figure(part: Comparison, fits: pd.DataFrame) -> Figure:
    styles = part.drawn(part.exact, part.heuristics)
    times = part.by_case("time", made_only=True).clip(lower=INSTANT)
    finished = part.by_case("finished")
    edges = part.cases.edges.clip(lower=1)
    figure, panels = new_figure(len(styles), 4, 2.2, sharex=True, sharey=True)
    for axes, (name, style) in zip(panels, styles.items(), strict=True):
        scatter(axes, edges, times[name], finished[name], style)
        _, exponent, factor = fits.loc[name]
        if fitted := not np.isnan(exponent):
            ends = edges[finished[name]].agg(["min", "max"])
            axes.plot(ends, factor * ends**exponent, color="black", linewidth=1)
        panel_title(axes, name, note=f"exponent {exponent:.2f}" if fitted else "no fit")
        axes.tick_params(labelbottom=True)
    for axes in panels[-4:]:
        axes.set_xlabel("Edges", fontsize=9)
    for axes in panels[::4]:
        axes.set_ylabel("Time (s)", fontsize=9)
    log_scale(panels[0], "x")
    log_scale(panels[0], "y")
    add_legend(figure, {}, fill_keys("finished", "not finished, and not fitted"))
    caption = (
        "Time against size. An exponent of 2 means that twice the edges take four times as long. "
        "The fit mixes all families and budgets, and is too low where large cases did not finish."
    )
    return Figure(f"scaling{part.suffix}", figure, caption)
