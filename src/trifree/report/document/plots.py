"""One look for all figures, and a colour and marker per series."""

import io
import math
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

WIDTH = 9.0  # inches
# Okabe and Ito's palette for the colour-blind, with Paul Tol's wine and olive for its yellow.
_COLOURS = "#0072B2 #D55E00 #009E73 #CC79A7 #E69F00 #56B4E9 #882255 #222222 #999933".split()  # noqa: SIM905
_MARKERS = "os^DvP*X<>"  # one more than the colours, so the first 90 pairs all differ
_LINES = ("-", "--", ":", "-.")
_USE = r'<use xlink:href="#\w+" x="[^"]*" y="[^"]*" style='
_MARKER_RUN = re.compile(rf'{_USE}"([^"]*)"/>(?:\s*{_USE}"\1"/>)+')
_SAVING = {
    "svg.fonttype": "none",
    "svg.hashsalt": "trifree",  # the same data gives the same bytes
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}


class Style(NamedTuple):
    color: str
    marker: str
    linestyle: str

    @property
    def line(self) -> dict[str, Any]:
        """Keywords for `Axes.plot`."""
        return self._asdict() | {"markersize": 5, "linewidth": 1.4}

    @property
    def points(self) -> dict[str, Any]:
        """The same for markers that are not joined."""
        return self.line | {"linestyle": "none"}


def series_styles(names: Iterable[str]) -> dict[str, Style]:
    """A style for each name. Call it once per document, so that a name looks the same all over."""
    return {
        name: Style(
            _COLOURS[i % len(_COLOURS)],
            _MARKERS[i % len(_MARKERS)],
            _LINES[i // len(_COLOURS) % len(_LINES)],
        )
        for i, name in enumerate(dict.fromkeys(names))
    }


def new_figure(
    panels: int = 1, columns: int = 3, height: float = 3.4, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """A figure as wide as the page, with rows of panels that are each `height` inches high."""
    columns = min(columns, panels)
    rows = math.ceil(panels / columns)
    figure = Figure(figsize=(WIDTH, rows * height), layout="constrained")
    grid = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for unused in grid[panels:]:
        unused.remove()
    for axes in grid[:panels]:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e6e6e6", linewidth=0.6)
        axes.set_axisbelow(True)
        axes.tick_params(labelsize=9)
    return figure, grid[:panels]


def log_scale(axes: Axes, which: Literal["x", "y"]) -> None:
    """Make an axis logarithmic, with plain numbers as labels. Call it after plotting."""
    axis = axes.xaxis if which == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    if high < 4 * low:  # too narrow to hold two ticks
        axes.set(**{f"{which}lim": (low / 2, high * 2)})
    axes.set(**{f"{which}scale": "log"})
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 40 * low else (1,), numticks=7))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: _tick_label(value)))


def _tick_label(value: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}".replace("e-0", "e-")


def shorten(name: str, length: int = 44) -> str:
    """The name on one line, without its middle if it is too long for a figure."""
    name, half = " ".join(name.split()), length // 2
    return name if len(name) <= length else f"{name[: half - 1]}…{name[-half:]}"


def add_legend(figure: Figure, styles: Mapping[str, Style], extra: Sequence[Line2D] = ()) -> None:
    """Name the series, and any labelled `extra` lines, below the panels. The figure grows."""
    handles = [*(Line2D([], [], **style.line) for style in styles.values()), *extra]
    names = [*map(shorten, styles), *(str(line.get_label()) for line in extra)]
    columns = max(1, min(len(names), 118 // (max(map(len, names)) + 9)))
    legend = figure.legend(
        handles,
        ["?"] * len(names),  # Matplotlib would drop a name that starts with an underscore
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=9,
        handlelength=2.6,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(names) / columns))


def render(figure: Figure) -> tuple[bytes, bytes]:
    """The figure as SVG and as PDF."""
    for text in figure.findobj(Text):
        # Dollars are plain text, but in the tick labels that Matplotlib writes itself.
        if "$" in text.get_text() and not text.get_text().startswith(r"$\mathdefault"):
            text.set_parse_math(False)
    svg, pdf = io.BytesIO(), io.BytesIO()
    with mpl.rc_context(_SAVING), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has more fonts
        if layout := figure.get_layout_engine():
            layout.execute(figure)
            figure.set_layout_engine(None)  # or each save would draw twice
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return _MARKER_RUN.sub(_grouped, svg.getvalue().decode()).encode(), pdf.getvalue()


def _grouped(markers: re.Match[str]) -> str:
    """Matplotlib repeats the style for each marker. Saying it once makes a third of the bytes."""
    uses = (
        f'<use href="{shape}" x="{float(x):.1f}" y="{float(y):.1f}"/>'
        for shape, x, y in re.findall(r'href="(.*?)" x="(.*?)" y="(.*?)"', markers[0])
    )
    return f'<g style="{markers[1]}">{"".join(uses)}</g>'
