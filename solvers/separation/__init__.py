"""Rows that are stronger than triangles, found at a fractional point."""
