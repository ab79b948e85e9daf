"""The one reader and writer of the tables that people save."""

from trifree.tables.columns import Layout
from trifree.tables.reading import read_table
from trifree.tables.table import Table
from trifree.tables.writing import write_table

__all__ = ["Layout", "Table", "read_table", "write_table"]
