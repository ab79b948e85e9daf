"""Numbers and lists as they appear in sentences."""

import math
from collections.abc import Iterable
from fractions import Fraction

from trifree.report.document.blocks import significant


def duration(seconds: float) -> str:
    """In milliseconds or seconds, to three digits."""
    return f"{significant(seconds * 1e3)} ms" if seconds < 0.1 else f"{significant(seconds)} s"


def percent(share: float) -> str:
    """A share such as 0.235 as "23.5%"."""
    return f"{gap_text(100 * share)}%"


def gap_text(percentage: float) -> str:
    """To three digits, and no finer than solvers' tolerances."""
    return significant(round(percentage, 4))


def ratio_text(ratio: float, decimals: int = 4) -> str:
    """Rounded down, so that "at least" stays true and only the optimum shows as 1."""
    return f"{math.floor(ratio * 10**decimals + 1e-6) / 10**decimals:.{decimals}f}"


def share_text(share: float) -> str:
    """A guarantee as people state it, such as 1/2."""
    fraction = Fraction(share).limit_denominator(10)
    return str(fraction) if math.isclose(fraction, share) else ratio_text(share)


def out_of(count: float, total: float) -> str:
    """Such as "3 of 1,200"."""
    return f"{count:,.0f} of {total:,.0f}"


def listed(names: Iterable[str], most: int = 5) -> str:
    """Such as "a, b and c". A long list ends in the number of the others."""
    items = list(names)
    if len(items) > most + 1:
        items[most:] = [f"{len(items) - most} others"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
