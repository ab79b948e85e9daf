"""Plugins: the decorators that mark them, their discovery, and what a solver is handed."""
