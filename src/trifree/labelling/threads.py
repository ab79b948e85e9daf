"""Keeping SciPy's BLAS threads asleep.

NumPy and SciPy each bring their own. Once woken they spin for a while, on the cores that the
other's need, which makes a whole fit twice as slow. SciPy gets only small matrices here.
"""

from contextlib import AbstractContextManager

import scipy.linalg  # noqa: F401 (the controller knows only the libraries that are loaded)
from threadpoolctl import ThreadpoolController

_LIBRARIES = ThreadpoolController()


def on_one_thread() -> AbstractContextManager[object]:
    """A block for a call to SciPy."""
    return _LIBRARIES.limit(limits=1)
