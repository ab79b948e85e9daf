"""Writing a table, so that users' text stays text."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from trifree.errors import InputError
from trifree.files import replacing
from trifree.tables.cells import defuse
from trifree.tables.files import suffix

if TYPE_CHECKING:
    import pandas as pd

_MANY_ROWS = 100_000


def check_table_suffix(path: Path) -> None:
    """Raise InputError for a name that promises another format than any that can be written."""
    is_text = suffix(path) in ("", ".csv", ".tsv", ".txt")
    if not is_text and path.suffix.lower() not in (".xlsx", ".parquet", ".pq"):
        raise InputError(f"{path}: a table's file ends in .csv, .tsv, .txt, .xlsx or .parquet")


def write_table(frame: "pd.DataFrame", path: str | os.PathLike[str]) -> None:
    """Write CSV, TSV, xlsx or Parquet, by the suffix. A failure leaves the old file whole."""
    path = Path(path)
    check_table_suffix(path)
    with replacing(path) as draft:
        if suffix(path) == ".xlsx":
            from trifree.tables.sheet_writing import write_workbook  # openpyxl is slow to import

            write_workbook(frame, draft, path)
        elif suffix(path) in (".parquet", ".pq"):
            frame.to_parquet(draft, index=False)
        else:
            _write_text(frame, draft, "\t" if suffix(path) == ".tsv" else ",")


def _write_text(frame: "pd.DataFrame", draft: Path, delimiter: str) -> None:
    frame = frame.rename(columns=lambda heading: defuse(str(heading)))
    plain = all(map(str.isascii, frame.columns))
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        texts = [cell for cell in frame[name].unique() if isinstance(cell, str)]
        plain &= all(map(str.isascii, texts))
        if any(defuse(text) != text for text in texts):
            frame[name] = frame[name].map(lambda c: defuse(c) if isinstance(c, str) else c)
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    encoding = "utf-8" if plain else "utf-8-sig"
    if len(frame) < _MANY_ROWS:
        frame.to_csv(draft, sep=delimiter, index=False, encoding=encoding)
    else:
        _write_many(frame, draft, delimiter, encoding)


def _write_many(frame: "pd.DataFrame", draft: Path, delimiter: str, encoding: str) -> None:
    """Arrow is several times faster than pandas, but puts quotes around all text."""
    import pyarrow as pa
    import pyarrow.compute
    import pyarrow.csv

    mixed = frame.select_dtypes(exclude=["number", "bool", "category"]).columns
    table = pa.Table.from_pandas(frame.astype(dict.fromkeys(mixed, "string")), preserve_index=False)
    for at, column in enumerate(table.schema):
        if column.type == pa.bool_():
            spelled = pyarrow.compute.if_else(table.column(at), "True", "False")
            table = table.set_column(at, column.name, spelled)
    with pa.output_stream(draft) as file:
        file.write(
            frame[:0].to_csv(sep=delimiter, index=False, lineterminator="\n").encode(encoding)
        )
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter=delimiter)
        pyarrow.csv.write_csv(table, file, options)
