"""A document as one HTML page that needs no other file."""

import base64
import html
import re
from collections.abc import Mapping

import jinja2
from markupsafe import Markup

from trifree.report.document.blocks import Column, Document, Table, flatten

PAGE_ROWS = 50  # a longer table shows this many at first
_PLAIN_NUMBER = re.compile(r"-?[\d,.]+(e[-+]\d+)?")


def html_page(document: Document, images: Mapping[str, bytes]) -> str:
    """`images` holds each figure's SVG, by name."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("trifree.report.document"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template("page.html").render(
        title=document.title,
        blocks=[(type(block).__name__, block, depth) for block, depth in flatten(document.blocks)],
        images={name: base64.b64encode(svg).decode() for name, svg in images.items()},
        table_rows=_table_rows,
        page_rows=PAGE_ROWS,
    )


def _table_rows(table: Table) -> Markup:
    # Not in the template, which would take several times as long over a million cells.
    rows = zip(*map(_cells, table.columns), strict=True)
    return Markup(
        "".join(
            f"<tr{' hidden' * (number >= PAGE_ROWS)}>{''.join(row)}</tr>\n"
            for number, row in enumerate(rows)
        )
    )


def _cells(column: Column) -> list[str]:
    """A number that the script could not read from its text carries its value for sorting."""
    return [
        f"<td data-v={value}>{html.escape(text)}"
        if column.numeric and value is not None and not _PLAIN_NUMBER.fullmatch(text)
        else f"<td>{html.escape(text)}"
        for value, text in zip(column.values, column.texts, strict=True)
    ]
