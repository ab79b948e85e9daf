"""Kernels of the algorithms of Roy et al. (CVPR 2018)."""
