"""Finding heavy solutions: the camera cut, and local search."""
