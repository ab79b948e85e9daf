"""The parts of a document. Every text is plain, and each output format escapes it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from trifree.report.document.charts import Chart

MISSING = "–"


def significant(value: float, digits: int = 3) -> str:
    """At least that many significant digits, with an exponent only for extreme values."""
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:,.0f}"
    if 1e-6 <= abs(value) < 1e-4:  # microseconds
        return f"{float(f'{value:.{digits}g}'):.{digits + 5}f}".rstrip("0")
    return f"{value + 0.0:.{digits}g}"  # the sum turns −0 into 0


Format = str | Callable[[Any], str]  # a template such as "{:.1%}", or a function
_NUMBER_FORMATS: dict[str, Format] = {"f": significant, "i": "{:,}", "u": "{:,}"}


class Column(NamedTuple):
    """A column as it is shown. `bold` has the numbers of its rows in bold."""

    title: str
    numeric: bool
    values: list[Any]
    texts: list[str]
    bold: Collection[int]


@dataclass(frozen=True)
class ReportTable:
    """A table. Its CSV file keeps the frame's exact values, and the other formats round them.

    Columns titled "Group: one" and "Group: two" share a heading on the page.
    """

    name: str  # of its files
    frame: pd.DataFrame  # the index is left out
    caption: str = ""
    formats: Mapping[str, Format] = field(default_factory=dict)  # by column; else three digits
    folded: str = ""  # if given, the table is hidden behind this line until it is opened
    texts: Mapping[str, Sequence[str]] = field(default_factory=dict)  # shown in place of a column
    bold: Mapping[str, Collection[int]] = field(default_factory=dict)  # row numbers, by column

    @cached_property
    def columns(self) -> list[Column]:
        """The columns as they are shown."""
        return [self._column(str(title), values) for title, values in self.frame.items()]

    def _column(self, title: str, series: pd.Series) -> Column:
        default = _NUMBER_FORMATS.get(series.dtype.kind)
        form = self.formats.get(title, default or str)
        show = form.format if isinstance(form, str) else form
        values = series.to_numpy(object, na_value=None).tolist()
        texts = self.texts.get(title) or [MISSING if x is None else show(x) for x in values]
        numeric = default is not None or title in self.texts
        return Column(title, numeric, values, list(texts), self.bold.get(title, ()))


@dataclass(frozen=True)
class Bullets:
    """A list, which stands out if it is a `warning`."""

    items: Sequence[str]
    warning: bool = False


@dataclass(frozen=True)
class Topics:
    """Short paragraphs, each under its heading.

    If they are `definitions`, the page also shows each on the table headings that name it.
    """

    items: Mapping[str, str]
    definitions: bool = False


@dataclass(frozen=True)
class Code:
    """Text that is shown as it is typed."""

    text: str


@dataclass(frozen=True)
class Section:
    """Blocks under a heading. The page's navigation lists the outermost sections."""

    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class SideBySide:
    """Two runs of blocks, in two columns where the screen is wide enough."""

    left: Sequence["Block"]
    right: Sequence["Block"]


@dataclass(frozen=True)
class View:
    """What an explorer shows for some solvers on some cases."""

    title: str
    solvers: Sequence[str]
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Scope:
    """A choice of instances, with its cases and its views. The widest view comes first."""

    key: str  # in the page's address
    title: str
    cases: Sequence[str]
    views: Sequence[View]


@dataclass(frozen=True)
class ExplorerPart:
    """One part of an explorer. `blocks` follow each view, narrowed to the cases of its scope."""

    title: str
    solvers: Sequence[str]
    scopes: Sequence[Scope]
    blocks: Sequence["Block"]
    details: Sequence[str]  # the names of the tables whose rows a click on a case shows
    charts: Mapping[str, Chart]  # and the chart that it shows, by case


@dataclass(frozen=True)
class Explorer:
    """Views that are worked out in advance, for the page's filters to choose among.

    A choice of solvers hides the others' lines, their columns, and their rows by the column
    "Solver". The names in a column whose title ends in "case" open that case. The README and the
    files have the `printed` blocks.
    """

    parts: Sequence[ExplorerPart]
    printed: Sequence["Block"]


# A str is a paragraph.
Block = str | Bullets | Topics | Code | ReportTable | Chart | Section | SideBySide | Explorer


@dataclass(frozen=True)
class Document:
    """A title, and the blocks below it."""

    title: str
    blocks: Sequence[Block]


def flatten(blocks: Sequence[Block], depth: int = 2) -> list[tuple[Block, int]]:
    """Return every printed block in reading order, with the level that its heading would have."""
    flat: list[tuple[Block, int]] = []
    for block in blocks:
        if isinstance(block, SideBySide):
            flat += flatten([*block.left, *block.right], depth)
        elif isinstance(block, Explorer):
            flat += flatten(block.printed, depth)
        else:
            flat.append((block, depth))
            if isinstance(block, Section):
                flat += flatten(block.blocks, depth + 1)
    return flat
