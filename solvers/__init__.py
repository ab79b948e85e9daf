"""The built-in solvers, which use only what any plugin can use.

Each module here is imported at discovery, so it stays light. Subpackages hold the heavy code.
"""
