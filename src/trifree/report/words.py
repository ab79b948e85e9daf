"""Numbers and lists as they appear in sentences."""

import math
from collections.abc import Iterable

from trifree.report.document.blocks import significant


def duration(seconds: float) -> str:
    return f"{significant(seconds * 1e3)} ms" if seconds < 0.1 else f"{significant(seconds)} s"


def percent(share: float) -> str:
    return f"{gap_text(100 * share)}%"


def gap_text(percentage: float) -> str:
    """Without the rounding errors of sums."""
    return significant(round(percentage, 6))


def ratio_text(ratio: float) -> str:
    """Rounded down, so that "at least" stays true and only the optimum shows as 1."""
    return f"{math.floor(ratio * 1e4 + 1e-6) / 1e4:.4f}"


def listed(names: Iterable[str], most: int = 5) -> str:
    items = list(names)
    if len(items) > most + 1:
        items[most:] = [f"{len(items) - most} others"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
