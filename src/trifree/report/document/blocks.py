"""The parts of a document. Every text is plain, and each output format escapes it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import matplotlib.figure
import pandas as pd

MISSING = "–"


def significant(value: float, digits: int = 3) -> str:
    """At least that many significant digits, with an exponent only for extreme values."""
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:.{digits}g}"  # the sum turns −0 into 0


Format = str | Callable[[Any], str]  # a template such as "{:.1%}", or a function
_NUMBER_FORMATS: dict[str, Format] = {"f": significant, "i": "{:,}", "u": "{:,}"}


class Column(NamedTuple):
    title: str
    numeric: bool
    values: list[Any]
    texts: list[str]

    @property
    def width(self) -> int:
        return max(map(len, self.texts), default=0)


@dataclass(frozen=True)
class Table:
    """The CSV file keeps the frame's exact values; the other formats show them rounded."""

    name: str  # of its files
    frame: pd.DataFrame  # the index is left out
    caption: str = ""
    formats: Mapping[str, Format] = field(default_factory=dict)  # by column; else three digits
    folded: str = ""  # if given, the table is hidden behind this line until it is opened
    searchable: bool = False  # gives it the filter that long tables have anyway

    @cached_property
    def columns(self) -> list[Column]:
        return [self._column(str(title), values) for title, values in self.frame.items()]

    def _column(self, title: str, series: pd.Series) -> Column:
        default = _NUMBER_FORMATS.get(series.dtype.kind)
        form = self.formats.get(title, default or str)
        show = form.format if isinstance(form, str) else form
        values = series.astype(object).where(series.notna(), None).tolist()
        texts = [MISSING if value is None else show(value) for value in values]
        return Column(title, default is not None, values, texts)


@dataclass(frozen=True)
class Figure:
    name: str  # of its files
    figure: matplotlib.figure.Figure
    caption: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]
    warning: bool = False


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence["Block"]


Block = str | Bullets | Code | Table | Figure | Section  # a str is a paragraph


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]


def flatten(blocks: Sequence[Block], depth: int = 2) -> list[tuple[Block, int]]:
    """Every block in reading order, with the level that its heading would have."""
    flat: list[tuple[Block, int]] = []
    for block in blocks:
        flat.append((block, depth))
        if isinstance(block, Section):
            flat += flatten(block.blocks, depth + 1)
    return flat
