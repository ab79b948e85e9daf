"""Budgets, durations and memory sizes, as people type them, and counts as they read them."""

import math
import re
from fractions import Fraction
from typing import SupportsInt

from trifree.errors import InputError

_NUMBER = r"(\d+\.?\d*|\.\d+)"
_SECONDS = {"": 1, "ms": 1e-3, "s": 1, "m": 60, "min": 60, "h": 3600}
_BYTES = {
    f"{prefix}{suffix}": base**power
    for power, prefix in enumerate("kmgt", start=1)
    for suffix, base in (("b", 1000), ("", 1024), ("ib", 1024))
}


def parse_budget(budget: int | str, edge_count: int) -> int:
    """A count such as `551`, or a share of the edges such as `15%`, rounded down exactly."""
    text = str(budget).strip()
    if re.fullmatch(r"\d{1,18}", text):
        return int(text)
    share = re.fullmatch(rf"{_NUMBER}\s*%", text)
    if share is None:
        raise InputError(
            f"budget {text!r} is neither a count of edges, such as 551, nor a share, such as 15%"
        )
    return int(Fraction(share[1]) * edge_count // 100)


def parse_seconds(duration: float | str) -> float:
    """A number of seconds, or a text such as `500ms`, `10s`, `2m` or `1h`."""
    return _quantity(duration, _SECONDS, "time limit", "10s, 2m or 1h")


def parse_bytes(size: int | str) -> int:
    """A number of bytes, or a text such as `500MB`, `4GB` or `4GiB`."""
    return int(_quantity(size, _BYTES, "memory limit", "500MB or 4GB"))


def counted(number: SupportsInt, noun: str) -> str:
    return f"{int(number):,} {noun}{'s' * (int(number) != 1)}"


def _quantity(value: float | str, units: dict[str, float], what: str, examples: str) -> float:
    if isinstance(value, str):
        match = re.fullmatch(rf"({_NUMBER}(?:e-?\d+)?)\s*([a-z]*)", value.strip().lower())
        amount = float(match[1]) * units.get(match[3], math.nan) if match else math.nan
    else:
        amount = value
    if not 0 < amount < math.inf:
        raise InputError(f"{what} {value!r} is not a positive amount such as {examples}")
    return amount
