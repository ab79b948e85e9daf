"""What one cell's text means."""

import re

NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_FORMULA = r"'*[=+\-@\t\r]"


def defuse(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if re.match(_FORMULA, text) and not re.fullmatch(NUMBER, text) else text


def as_typed(cell: str) -> str:
    """Undo `defuse`, and drop the blanks around a cell."""
    cell = cell.strip()
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell) else cell


def is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, cell.strip().replace(",", ".").replace("−", "-")) is not None
