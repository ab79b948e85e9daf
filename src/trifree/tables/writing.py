"""Writing a table, so that users' text stays text."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from trifree.errors import InputError
from trifree.tables.cells import defuse
from trifree.tables.files import replacing, suffix

if TYPE_CHECKING:
    import pandas as pd

_SHEET_ROWS = 1_048_575


def write_table(frame: "pd.DataFrame", path: str | os.PathLike[str]) -> None:
    """Write xlsx, Parquet, TSV or else CSV, by the suffix. A failure leaves the old file whole."""
    path = Path(path)
    with replacing(path) as draft:
        if suffix(path) == ".xlsx":
            _write_workbook(frame, draft, path)
        elif suffix(path) in (".parquet", ".pq"):
            frame.to_parquet(draft, index=False)
        else:
            _write_text(frame, draft, "\t" if suffix(path) == ".tsv" else ",")


def _write_text(frame: "pd.DataFrame", draft: Path, delimiter: str) -> None:
    frame, plain = frame.copy(deep=False), True
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        texts = [cell for cell in frame[name].unique() if isinstance(cell, str)]
        plain &= all(map(str.isascii, texts))
        if any(defuse(text) != text for text in texts):
            frame[name] = frame[name].map(lambda c: defuse(c) if isinstance(c, str) else c)
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    frame.to_csv(draft, sep=delimiter, index=False, encoding="utf-8" if plain else "utf-8-sig")


def _write_workbook(frame: "pd.DataFrame", draft: Path, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(frame) > _SHEET_ROWS:
        raise InputError(f"{path}: {len(frame):,} rows do not fit in a sheet; use CSV or Parquet")
    rows = [list(frame.columns), *frame.astype(object).where(frame.notna(), None).to_numpy()]
    if any(isinstance(c, str) and ILLEGAL_CHARACTERS_RE.search(c) for row in rows for c in row):
        raise InputError(f"{path}: a sheet cannot hold control characters; use CSV or Parquet")
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        text = WriteOnlyCell(sheet, defuse(value) if value.startswith("'") else value)
        text.data_type, text.number_format = "s", "@"
        return text

    for row in rows:
        sheet.append([cell(value) for value in row])
    book.save(draft)
