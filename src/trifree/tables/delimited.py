"""Delimited text: where its header is, and its cells."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

import pyarrow as pa
import pyarrow.csv

from trifree.errors import InputError
from trifree.tables.cells import is_number
from trifree.tables.columns import Layout, match, no_columns

DELIMITERS = "\t;,| "
TITLE_ROWS = 50  # how far down a header may be


class Start(NamedTuple):
    """Where a table begins."""

    layout: Layout
    delimiter: str
    header: Sequence[str]
    rows_above: int  # the rows before the data, with the header
    bare: bool = False


def find_start(source: str, text: bytes, layouts: Sequence[Layout], delimiters: str) -> Start:
    """The first row that names a layout's columns, or else the first row of a bare table."""
    seen = []
    for at, splits in enumerate(_first_rows(text, delimiters)):
        for delimiter, row in splits:
            if delimiter == " " and row[:1] == ["#"]:
                row = row[1:]
            seen.append(row)
            if layout := match(row, layouts):
                return Start(layout, delimiter, row, at + 1)
    if start := _bare_start(text, [layout for layout in layouts if layout.bare], delimiters):
        return start
    raise no_columns(source, seen, layouts)


def _bare_start(text: bytes, layouts: Sequence[Layout], delimiters: str) -> Start | None:
    """The first row of data, if only comments and titles of one cell are above it."""
    for at, splits in enumerate(_first_rows(text, delimiters)):
        if "".join(splits[-1][1]).startswith(("#", "%")):
            continue
        for layout, (delimiter, row) in product(layouts, splits):
            width = len(layout.required)
            fits = delimiter in delimiters and len(_without_empty_tail(row)) <= width <= len(row)
            # A first row with a bad score is still data, and gets the message that any row would.
            if fits and (is_number(row[width - 1]) or all(map(is_number, row[:2]))):
                return Start(layout, delimiter, layout.required, at, bare=True)
        for delimiter, row in splits:
            if len(_without_empty_tail(row)) > 1:
                delimiters = delimiters.replace(delimiter, "")
    return None


def read_cells(source: str, text: bytes, start: Start) -> pa.Table:
    """Every cell below the header as text, with a row for each row of the file."""
    width, quoted, cells = len(start.header), b'"' in text, None
    # Arrow is fast, but takes only rows of one length, and no blank before a quote.
    if start.delimiter != " " and not (quoted and f'{start.delimiter} "'.encode() in text):
        above = sum(len(line.encode()) for line in _lines_above(text, start))
        with suppress(pa.ArrowInvalid):
            cells = _parse(pa.py_buffer(text)[above:], start.delimiter, width, quoted)
    if cells is None:
        even = join_rows(_even_rows(source, _split(_lines(text), start.delimiter), start))
        cells = _parse(pa.py_buffer(even or b"\n"), "\t", width, quoted=True)
    last = [column[-1].as_py() for column in cells.columns] if quoted and len(cells) else []
    if any("\n" in cell and text.endswith(cell[-20:].encode()) for cell in last):
        raise InputError(f"{source}, row {start.rows_above + len(cells)}: a quote is never closed")
    return cells


def join_rows(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as tab-separated text."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(rows)
    return text.getvalue().encode()


def _first_rows(text: bytes, delimiters: str) -> Iterator[list[tuple[str, list[str]]]]:
    """Each of the first rows, as each delimiter would split it."""
    readers = {delimiter: _split(_lines(text), delimiter) for delimiter in delimiters}
    for _ in range(TITLE_ROWS):
        splits = []
        for delimiter, reader in list(readers.items()):
            try:
                splits.append((delimiter, next(reader)))
            except (StopIteration, csv.Error):  # a wrong delimiter can make a cell endless
                del readers[delimiter]
        if splits:
            yield splits


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def _lines_above(text: bytes, start: Start) -> Iterator[str]:
    reader = csv.reader(_lines(text), delimiter=start.delimiter, skipinitialspace=True)
    list(islice(reader, start.rows_above))
    return islice(_lines(text), reader.line_num)


def _split(lines: Iterable[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _even_rows(source: str, rows: Iterator[list[str]], start: Start) -> Iterator[list[str]]:
    width = len(start.header)
    for number, row in enumerate(islice(rows, start.rows_above, None), start.rows_above + 1):
        if len(row) != width:
            row = _without_empty_tail(row)
            if row and row[0].startswith("#"):
                row = []
            if len(row) > width:
                raise InputError(
                    f"{source}, row {number}: {len(row)} cells where {width} were expected; "
                    f"a cell that holds {start.delimiter!r} needs quotes"
                )
        yield row + [""] * (width - len(row))


def _without_empty_tail(row: list[str]) -> list[str]:
    while row and not row[-1].strip():
        row = row[:-1]
    return row


def _parse(text: pa.Buffer, delimiter: str, width: int, quoted: bool) -> pa.Table:
    names = [str(position) for position in range(width)]
    return pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=names, block_size=max(1 << 22, width << 13)),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=quoted, ignore_empty_lines=False
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), check_utf8=False
        ),
    )
