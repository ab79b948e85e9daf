"""A chart as the bytes of its SVG and PDF files, drawn by Matplotlib."""

import io
import math
import textwrap
import warnings
from collections.abc import Mapping
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D

from trifree.report.document.charts import EXTENT, Chart, Style

_WIDTH, _PANEL_HEIGHT = 8.0, 3.2  # inches
_SETTINGS = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "lines.markersize": 5,
    "text.parse_math": False,  # a dollar in a name is a dollar
    "font.sans-serif": ["DejaVu Sans"],  # or each text would list a dozen fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "trifree",  # the same data gives the same bytes
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}
_GREY = "#555555"


def render(chart: Chart) -> tuple[bytes, bytes]:
    """Return the chart as SVG and as PDF."""
    svg, pdf = io.BytesIO(), io.BytesIO()
    with mpl.rc_context(_SETTINGS), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has more fonts
        figure = _draw(chart)
        ConstrainedLayoutEngine().execute(figure)
        figure.set_layout_engine(None)  # or each save would draw twice
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return svg.getvalue(), pdf.getvalue()


def _draw(chart: Chart) -> Figure:
    panels = [panel.layout() for panel in chart.panels]
    columns = min(len(panels), 2 if len(panels) == 4 else 3)
    shape = math.ceil(len(panels) / columns), columns
    figure = Figure(figsize=(_WIDTH, shape[0] * _PANEL_HEIGHT), layout="constrained")
    grid, legend = figure.add_gridspec(*shape), {}
    for number, panel in enumerate(panels):
        _frame(axes := figure.add_subplot(grid[number]), panel)
        lines = [line for line in panel["lines"] if not chart.first or line[0] in chart.first]
        for index, (name, *marks) in enumerate(lines):
            legend[name] = _line(axes, chart.styles[name], index, *marks)
    if legend:
        _legend(figure, legend)
    return figure


def _shorten(name: str, length: int = 60) -> str:
    """The name on one line, without its middle if it is too long for a figure."""
    name, half = " ".join(name.split()), length // 2
    return name if len(name) <= length else f"{name[: half - 1]}…{name[-half:]}"


def _legend(figure: Figure, lines: Mapping[str, Line2D]) -> None:
    names = list(map(_shorten, lines))
    columns = max(1, min(len(names), 118 // (max(map(len, names)) + 9)))
    # Matplotlib would drop a name that starts with an underscore, so the names go in afterwards.
    legend = figure.legend(
        lines.values(), ["?"] * len(names), loc="outside lower center", ncols=columns
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(names) / columns))


def _frame(axes: Axes, panel: dict[str, Any]) -> None:
    axes.set(xlim=(0, EXTENT), ylim=(0, EXTENT))
    axes.set_title(_shorten(panel["title"]), fontsize=10, y=1)
    for key, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        ticks = dict(panel[key]["ticks"])
        axis.set_ticks(list(ticks), list(ticks.values()))
        axis.set_label_text(textwrap.fill(panel[key]["title"], 42))
    for key, place, label in panel["guides"]:
        (axes.axvline if key == "x" else axes.axhline)(place, color=_GREY, lw=0.8, ls=(0, (2, 2)))
        corner = (place / EXTENT, 0.9) if key == "x" else (0, place / EXTENT)
        look: dict[str, Any] = {"fontsize": 8, "color": _GREY, "textcoords": "offset points"}
        offset, look["ha"] = (-3, "right") if key == "x" else (3, "left")
        axes.annotate(label, corner, (offset, 3), "axes fraction", **look).set_in_layout(False)


def _line(axes: Axes, style: Style, index: int, kind: str, x: list[int], y: list[int]) -> Line2D:
    if kind == "points":
        return axes.plot(x, y, **style._replace(linestyle="")._asdict())[0]
    # A few markers, staggered so that lines which coincide still show theirs.
    spacing = math.ceil(len(x) / 4) if len(x) > 12 or kind == "steps" else 1
    marked = [-1] if kind == "trace" else (3 * index % spacing, spacing)
    drawstyle = "default" if kind == "line" else "steps-post"
    return axes.plot(x, y, **style._asdict(), drawstyle=drawstyle, markevery=marked)[0]
