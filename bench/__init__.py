"""The asv benchmarks, and in `figures` the scripts behind the figures in the docs.

`figures` has no `__init__.py`, so that asv does not search it for benchmarks.
"""
