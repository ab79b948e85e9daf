"""Marks that mean the same in every figure."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter
from numpy.typing import ArrayLike

from trifree.report.document import Style
from trifree.report.document.plots import shorten

GREY = "#666666"
GUIDE: dict[str, Any] = {"color": GREY, "linewidth": 0.9, "linestyle": "--"}
INSTANT = 1e-6  # seconds; a logarithmic axis has no 0
_SMALLEST_GAP = 0.01  # per cent; the axis is linear below it


def scatter(axes: Axes, x: ArrayLike, y: ArrayLike, filled: ArrayLike, style: Style) -> None:
    """Filled markers for what is proven or finished, and hollow ones for the rest."""
    full = np.asarray(filled, bool)
    for chosen, face in ((full, style.color), (~full, "none")):
        if chosen.any():
            points = np.asarray(x, float)[chosen], np.asarray(y, float)[chosen]
            axes.plot(*points, **style.points, markerfacecolor=face, markeredgewidth=0.7)


def fill_keys(filled: str, hollow: str) -> list[Line2D]:
    look = Style(GREY, "o", "-").points
    return [
        Line2D([], [], **look, label=filled),
        Line2D([], [], **look, markerfacecolor="none", label=hollow),
    ]


def gap_scale(axes: Axes, which: str) -> None:
    """An axis of per cent from 0 to 100, logarithmic but for its first step."""
    getattr(axes, f"set_{which}scale")("symlog", linthresh=_SMALLEST_GAP, linscale=0.6)
    limits = (-0.25 * _SMALLEST_GAP, 150)
    axes.set(**{f"{which}lim": limits, f"{which}ticks": [0, 0.01, 0.1, 1, 10, 100]})
    getattr(axes, f"{which}axis").set_major_formatter(FuncFormatter(lambda gap, _: f"{gap:g}%"))


def panel_title(axes: Axes, name: str, width: int = 24, note: str = "") -> None:
    """A solver's name on lines of that many characters, broken at its options where it can be."""
    spaced = shorten(name, 2 * width).replace(":", ":\t").replace(",", ",\t")
    lines = textwrap.wrap(
        spaced, width, expand_tabs=False, replace_whitespace=False, break_on_hyphens=width < 20
    )
    axes.set_title("\n".join(filter(None, [*lines, note])).replace("\t", ""), fontsize=9)


def staggered(style: Style, index: int, points: int) -> dict[str, Any]:
    """A line with a few markers, placed so that lines which coincide still show theirs."""
    spacing = points // 4
    return style.line | {"markevery": (round(index * 0.382 * spacing) % spacing, spacing)}
