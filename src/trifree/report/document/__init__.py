"""Sections of text, tables and charts, written as a page, a README, CSV, LaTeX, SVG and PDF."""

from trifree.report.document.blocks import (
    Block,
    Bullets,
    Code,
    Document,
    ReportTable,
    Section,
    SideBySide,
    Topics,
)
from trifree.report.document.charts import Axis, Chart, Guide, Line, Panel
from trifree.report.document.styles import Style, series_styles
from trifree.report.document.write import write_document
from trifree.report.folder import check_folder

__all__ = [
    "Axis",
    "Block",
    "Bullets",
    "Chart",
    "Code",
    "Document",
    "Guide",
    "Line",
    "Panel",
    "ReportTable",
    "Section",
    "SideBySide",
    "Style",
    "Topics",
    "check_folder",
    "series_styles",
    "write_document",
]
