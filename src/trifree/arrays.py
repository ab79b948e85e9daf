"""Names for the array types that the parts pass to each other."""

import numpy as np
from numpy.typing import NDArray

Vertices = NDArray[np.int32]
Edges = NDArray[np.int64]  # indices into a graph's u, v and weight
Floats = NDArray[np.float64]
