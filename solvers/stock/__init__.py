"""Thin adapters to the stock solvers. Each one solves a matrix."""
