"""Sections of text, tables and figures, written as a page, a README, CSV, LaTeX and PDF."""

from trifree.report.document.blocks import Block, Bullets, Code, Document, Figure, Section, Table
from trifree.report.document.plots import Style, add_legend, log_scale, new_figure, series_styles
from trifree.report.document.write import write_document
from trifree.report.folder import check_folder

__all__ = [
    "Block",
    "Bullets",
    "Code",
    "Document",
    "Figure",
    "Section",
    "Style",
    "Table",
    "add_legend",
    "check_folder",
    "log_scale",
    "new_figure",
    "series_styles",
    "write_document",
]
