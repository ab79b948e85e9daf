"""Tables in xlsx workbooks."""

import warnings
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from trifree.errors import InputError
from trifree.specs import unknown
from trifree.tables.columns import Layout, NoColumns
from trifree.tables.files import paused_collector, reading
from trifree.tables.start import TITLE_ROWS, find_start
from trifree.tables.table import Table

_UNSAVED_FORMULA = "a formula with no saved value"


@paused_collector()
def read_workbook(path: Path, layouts: Sequence[Layout], sheet: str | None) -> Table:
    """The sheet of that name, or else the one sheet that has the columns of a layout."""
    sheets = _sheets(path)
    if sheet is not None and sheet not in sheets:
        raise InputError(f"{path}: {unknown('sheet', sheet, sheets)}")
    tables, errors = {}, []
    for name in sheets if sheet is None else [sheet]:
        source = f"{path}, sheet {name!r}" if len(sheets) > 1 else str(path)
        try:
            tables[name] = _table(source, sheets[name], layouts)
        except NoColumns as error:
            errors.append(error)
    if len(tables) > 1:
        raise InputError(
            f"{path}: the sheets {', '.join(map(repr, tables))} all have such a table; "
            "keep one, or name it with sheet="
        )
    if not tables:
        raise errors[0]
    table = tables.popitem()[1]
    for column in table.positions:
        if (unsaved := table.text(column) == _UNSAVED_FORMULA).any():
            advice = "open and save the workbook in a spreadsheet program"
            raise table.error(np.argmax(unsaved), f"{column} is {_UNSAVED_FORMULA}; {advice}")
    return table


def _table(source: str, rows: list[list[str]], layouts: Sequence[Layout]) -> Table:
    width = max(map(len, rows), default=0)
    first_rows = [[("\t", row + [""] * (width - len(row)))] for row in rows[:TITLE_ROWS]]
    start = find_start(source, first_rows, layouts)
    body = rows[start.rows_above :]
    columns = list(zip_longest(start.header, *body, fillvalue=""))
    for extra in columns[len(start.header) :]:
        if any(filled := [bool(cell.strip()) for cell in extra]):
            row = start.rows_above + filled.index(True)
            raise InputError(f"{source}, row {row}: more than {len(start.header)} cells")
    cells = {str(at): pa.array(columns[at][1:], pa.string()) for at in range(len(start.header))}
    return start.table(source, pa.table(cells))


def _sheets(path: Path) -> dict[str, list[list[str]]]:
    import openpyxl

    with reading(path, "an xlsx workbook"), path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no data
        sheets, saved = {}, None
        for sheet in openpyxl.load_workbook(file, read_only=True).worksheets:
            rows = [list(map(_shown, row)) for row in _rows(sheet)]
            if any(_UNSAVED_FORMULA in row for row in rows):  # openpyxl gives formulas or values
                saved = saved or openpyxl.load_workbook(file, read_only=True, data_only=True)
                both = zip(rows, _rows(saved[sheet.title]), strict=True)
                rows = [list(map(_computed, *pair)) for pair in both]
            sheets[sheet.title] = rows
        return sheets


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # some programs state too small a size
    return sheet.iter_rows()


def _computed(shown: str, saved: Any) -> str:
    """A cell with any formula's result in its place. Only a spreadsheet program saves one."""
    return shown if saved.value is None and saved.data_type == "n" else _shown(saved)


def _shown(cell: Any) -> str:
    """A cell's value, with the leading zeros that a format such as 000 gives it."""
    value = _UNSAVED_FORMULA if cell.data_type == "f" else cell.value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)
