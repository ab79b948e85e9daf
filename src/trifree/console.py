"""Messages for the person at the terminal."""

import sys
from functools import cache


def tell(text: str) -> None:
    """Print to standard error, since standard output may be carrying a result."""
    print(text, file=sys.stderr, flush=True)


@cache
def tell_compiling() -> None:
    """Explain, once, why a first call is slow."""
    tell("Compiling with Numba. This takes some seconds, and the result is kept for next time.")
