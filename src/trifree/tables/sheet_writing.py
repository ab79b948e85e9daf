"""Writing a table as an xlsx workbook.

openpyxl makes the empty workbook. The cells are written here, since it rounds numbers to 16 digits,
which changes a weight, and takes several times as long.
"""

import io
import math
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.utils import get_column_letter

from trifree.errors import InputError
from trifree.tables.cells import defuse

if TYPE_CHECKING:
    import pandas as pd

_SHEET_ROWS = 1_048_575
_SHEET = "xl/worksheets/sheet1.xml"


def write_workbook(frame: "pd.DataFrame", draft: Path, path: Path) -> None:
    """Write one sheet to `draft`. Raises InputError, naming `path`, for what it cannot hold."""
    if len(frame) > _SHEET_ROWS:
        raise InputError(f"{path}: {len(frame):,} rows do not fit in a sheet; use CSV or Parquet")
    book, empty = Workbook(), io.BytesIO()
    book.active["A1"].number_format = "@"  # this becomes style 1, under which text stays text
    book.save(empty)
    with ZipFile(empty) as parts, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        for name in parts.namelist():
            if name != _SHEET:
                archive.writestr(name, parts.read(name))
        with io.TextIOWrapper(archive.open(_SHEET, "w"), "utf-8") as sheet:
            sheet.writelines(_sheet(frame, path))


def _sheet(frame: "pd.DataFrame", path: Path) -> Iterator[str]:
    letters = [get_column_letter(at + 1) for at in range(frame.shape[1])]
    yield (
        '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
        f'<dimension ref="A1:{letters[-1]}{len(frame) + 1}"/>'  # or readers scan the sheet twice
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        "</sheetView></sheetViews><sheetData>"
    )
    values = frame.astype(object).where(frame.notna(), "").to_numpy()
    for number, row in enumerate(chain([frame.columns], values), 1):
        cells = (_cell(f"{at}{number}", v, path) for at, v in zip(letters, row, strict=True))
        yield f'<row r="{number}">{"".join(cells)}</row>'
    yield "</sheetData></worksheet>"


def _cell(place: str, value: object, path: Path) -> str:
    if isinstance(value, bool | np.bool_):
        return f'<c r="{place}" t="b"><v>{int(value)}</v></c>'
    if isinstance(value, int | float | np.number) and math.isfinite(value):
        return f'<c r="{place}"><v>{value}</v></c>'
    if not (text := str(value)):
        return ""
    if ILLEGAL_CHARACTERS_RE.search(text):
        raise InputError(f"{path}: a sheet cannot hold control characters; use CSV or Parquet")
    text = escape(defuse(text) if text.startswith("'") else text, {"\r": "&#13;"})
    return f'<c r="{place}" s="1" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
