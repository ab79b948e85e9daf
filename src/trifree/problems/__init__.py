"""The problems: each has one Pyomo model, its rows, and an independent checker."""
