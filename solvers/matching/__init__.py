"""The algorithms for network-consistent re-identification."""
