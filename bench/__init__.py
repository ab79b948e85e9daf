"""The asv benchmarks, and in `figures` the scripts behind the figures in the docs."""
