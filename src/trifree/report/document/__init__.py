"""Sections of text, tables and charts, written as a page, a README, CSV, LaTeX, SVG and PDF."""
