"""A document as one HTML page that needs no other file. Its script draws the blocks from JSON."""

import re
from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup

from trifree.report.document.blocks import Column, Document, Explorer, ReportTable, Topics, flatten
from trifree.report.document.charts import Chart, Style

_JSON = msgspec.json.Encoder(enc_hook=lambda number: number.item())  # for NumPy's scalars
_PLAIN_NUMBER = re.compile(r"-?[\d,.]+(e[-+]\d+)?%?|–")


def html_page(document: Document) -> str:
    """Return the page."""
    printed = {id(block): block for block, _ in flatten(document.blocks)}
    styles: dict[int, Mapping[str, Style]] = {}  # thousands of charts can share one set

    def plain(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        if not is_dataclass(value):
            return value
        fields = {"kind": type(value).__name__, "saved": id(value) in printed}
        if isinstance(value, ReportTable):
            fields |= {"name": value.name, "caption": value.caption, "folded": value.folded}
            return fields | {"columns": list(map(_column, value.columns))}
        if isinstance(value, Chart):
            styles.setdefault(id(value.styles), value.styles)
            # Encoded at once, since lists of numbers take many times the memory.
            panels = [msgspec.Raw(_JSON.encode(panel.layout())) for panel in value.panels]
            look = list(styles).index(id(value.styles))
            return fields | vars(value) | {"panels": panels, "styles": look}
        shown = {"parts": value.parts} if isinstance(value, Explorer) else vars(value)
        return fields | plain(shown)

    blocks = plain(document.blocks)
    terms = [x.items for x in printed.values() if isinstance(x, Topics) and x.definitions]
    data = {"blocks": blocks, "styles": list(styles.values()), "terms": terms}
    text = _JSON.encode(data).decode()
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("trifree.report.document"), autoescape=True
    )
    # Without "<", no name can end the element that holds the data.
    safe = Markup(text.replace("<", r"\u003c"))
    return templates.get_template("page.html").render(title=document.title, data=safe)


def _column(column: Column) -> dict[str, Any]:
    """Each distinct text is stored once. Numbers that their texts hide come along, for sorting."""
    codes: dict[str, int] = {}
    cells = [codes.setdefault(text, len(codes)) for text in column.texts]
    fields = {"title": column.title, "numeric": column.numeric, "bold": list(column.bold)}
    if column.numeric and not all(map(_PLAIN_NUMBER.fullmatch, codes)):
        fields["values"] = [float(f"{x:.4g}") if isinstance(x, float) else x for x in column.values]
    return fields | {"texts": list(codes), "cells": cells}
