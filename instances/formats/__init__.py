"""Parsing each kind of file."""
