"""Numba building blocks that any solver may use. Importing a module loads its kernels."""
