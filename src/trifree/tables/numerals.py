"""Columns of numbers, as any locale writes them."""

import pyarrow as pa
import pyarrow.compute as pc

_GROUPED = {  # numbers with thousands set apart, by their decimal mark
    ".": r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$",
    ",": r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$",
}


def decimal_mark(cells: pa.ChunkedArray) -> str | None:
    """The mark that some cell proves, or None if all could be either, as 1,234 can."""
    for mark, other in (",.", ".,"):
        marked = pc.filter(cells, pc.match_substring(cells, mark))
        if not len(marked) and mark == ",":
            return "."
        if pc.any(pc.invert(pc.match_substring_regex(marked, _GROUPED[other]))).as_py():
            return mark
    return None


def tidy_numbers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without outer blanks, typographic minus signs, or blanks between the thousands."""
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), "−", "-")
    return pc.replace_substring_regex(cells, "[ \u00a0\u202f'’](\\d{3})", r"\1")


def with_points(cells: pa.ChunkedArray, mark: str) -> pa.ChunkedArray:
    """Numbers that have this decimal mark, spelled as Python would."""
    grouped = pc.match_substring_regex(cells, _GROUPED[mark])
    cells = pc.if_else(grouped, pc.replace_substring(cells, "," if mark == "." else ".", ""), cells)
    return pc.replace_substring(cells, mark, ".")
