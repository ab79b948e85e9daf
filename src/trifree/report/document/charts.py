"""Charts as data. The page and Matplotlib draw the same marks at the same positions."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from trifree.arrays import Floats

# Okabe and Ito's palette for the colour-blind, with three others for its yellow and black.
COLOURS = "#0072B2 #D55E00 #009E73 #CC79A7 #E69F00 #56B4E9 #7B52C9 #8C6D4F #999933".split()  # noqa: SIM905
MARKERS = "os^DvP*X<>"  # one more than the colours, so the first 90 pairs all differ
_LINES = ("-", "--", ":", "-.")
EXTENT = 1000  # positions run from 0 to this along each axis
_MOST_TICKS = 6  # which fit side by side on a phone
_ROUND_NUMBERS = MaxNLocator(_MOST_TICKS - 1, steps=[1, 2, 5, 10])
_SCALES = {
    "linear": lambda values: values,
    "log": lambda values: np.log(np.maximum(values, 1e-300)),
    "gap": lambda values: np.arcsinh(values / 0.004),
}


class Style(NamedTuple):
    """The look of a series, in Matplotlib's words. The page knows `MARKERS`, and "" for none."""

    color: str
    marker: str
    linestyle: str


def series_styles(names: Iterable[str]) -> dict[str, Style]:
    """A style for each name. Call it once per document, so that a name looks the same all over."""
    return {
        name: Style(
            COLOURS[i % len(COLOURS)],
            MARKERS[i % len(MARKERS)],
            _LINES[i // len(COLOURS) % len(_LINES)],
        )
        for i, name in enumerate(dict.fromkeys(names))
    }


@dataclass(frozen=True)
class Axis:
    """One axis of a panel. Without `limits` it fits the data, and without `ticks` it picks some.

    The scale "gap" is for per cent from 0 to 100, and is logarithmic but for its first step.
    `unit` follows each tick's number, and "s" gives durations.
    """

    title: str
    scale: Literal["linear", "log", "gap"] = "linear"
    unit: str = ""
    limits: tuple[float, float] | None = None
    ticks: Sequence[float] = ()

    def fitted(self, values: Floats) -> "Axis":
        """The same axis with limits and ticks that suit these values."""
        if self.scale == "gap":
            return replace(self, limits=(0, 100), ticks=(0, 0.01, 0.1, 1, 10, 100))
        values = values[np.isfinite(values) & ((values > 0) | (self.scale != "log"))]
        low, high = self.limits or ((values.min(), values.max()) if len(values) else (1, 1))
        if self.scale == "log":
            low, high = (low / 2, high * 2) if high < 4 * low else (low, high)
            ticks = _log_ticks(low, high)
        else:
            margin = (abs(high) / 10 or 1) if math.isclose(low, high) else 0
            low, high = low - margin, high + margin
            ticks = [x for x in _ROUND_NUMBERS.tick_values(low, high) if low <= x <= high]
            if max(map(len, map(self.label, ticks)), default=0) > 7:
                ticks = ticks[::2]
        return replace(self, limits=(low, high), ticks=self.ticks or ticks)

    def positions(self, values: ArrayLike) -> Any:
        """Where values lie along a fitted axis. Those beyond its limits lie on them."""
        scale = _SCALES[self.scale]
        low, high = scale(np.array(self.limits, float))
        share = np.clip((scale(np.asarray(values, float)) - low) / (high - low), 0, 1)
        return np.rint(EXTENT * (0.025 + 0.95 * share)).astype(int).tolist()

    def label(self, value: float) -> str:
        """The text of a tick."""
        if self.unit == "s":
            return f"{value:,.6g} s" if value >= 0.1 else f"{1e3 * value:.6g} ms"
        if self.scale == "log" and value >= 1e4:
            size, letter = (1e6, "M") if value >= 1e6 else (1e3, "k")
            return f"{value / size:,.6g}{letter}{self.unit}"
        return f"{value + 0.0:,.9g}{self.unit}"


def _log_ticks(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in ((1, 2, 5), (1, 3), (1,)):
        ticks = [step * 10.0**power for power in powers for step in steps]
        ticks = [tick for tick in ticks if low * 0.999 <= tick <= high * 1.001]
        if len(ticks) < _MOST_TICKS:
            break
    return ticks[:: math.ceil(len(ticks) / _MOST_TICKS)]


class Line(NamedTuple):
    """A named series. Points with NaN are left out.

    A "trace" is steps with a marker at their end.
    """

    name: str
    x: ArrayLike
    y: ArrayLike
    draw: Literal["line", "steps", "trace", "points"] = "line"


class Guide(NamedTuple):
    """A labelled line across a panel, at a value of one axis."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""


@dataclass(frozen=True)
class Panel:
    """Lines over two axes."""

    title: str
    x: Axis
    y: Axis
    lines: Sequence[Line]
    guides: Sequence[Guide] = ()

    def layout(self) -> dict[str, Any]:
        """The titles, ticks and marks, with each value turned into a whole position."""
        points = [np.array([line.x, line.y], float) for line in self.lines]
        points = [own[:, ~np.isnan(own).any(axis=0)] for own in points]
        joined = np.hstack([np.empty((2, 0)), *points])
        ends = np.cumsum([own.shape[1] for own in points])
        layout: dict[str, Any] = {"title": self.title, "guides": []}
        places = []
        for key, axis, values in zip("xy", (self.x, self.y), joined, strict=True):
            guides = [guide for guide in self.guides if guide.axis == key]
            axis = axis.fitted(np.append(values, [guide.value for guide in guides]))
            ticks = zip(axis.positions(axis.ticks), map(axis.label, axis.ticks), strict=True)
            layout[key] = {"title": axis.title, "ticks": list(ticks)}
            layout["guides"] += [(key, axis.positions(g.value), g.label) for g in guides]
            places.append(axis.positions(values))
        spans = zip(self.lines, (0, *ends), ends, strict=False)
        layout["lines"] = [
            (line.name, line.draw, *(row[start:end] for row in places))
            for line, start, end in spans
            if end > start
        ]
        return layout


@dataclass(frozen=True)
class Chart:
    """Panels side by side, which follow the reader's screen and dark mode.

    `name` is that of its files. `styles` has a look for the name of each line. `alt` says
    what the chart shows to a reader who cannot see it. If `first` names lines, the files have only
    those, and the page starts with them.
    """

    name: str
    panels: Sequence[Panel]
    styles: Mapping[str, Style]
    caption: str
    alt: str
    first: Sequence[str] = ()
