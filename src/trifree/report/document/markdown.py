"""A document as Markdown that reads well on GitHub."""

import html
import re

from trifree.report.document.blocks import (
    Block,
    Bullets,
    Code,
    Document,
    Figure,
    Section,
    Table,
    flatten,
)

_MOST_ROWS = 150
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# Marks that mean something anywhere, in an address, or at the start of a block.
_SPECIAL = re.compile(r"[<>&\\`*_\[\]|$~#@]|:(?=//)|(?<=www)\.|^[-+=](?![\d.])")


def escape(text: str) -> str:
    line = _SPECIAL.sub(lambda mark: _ENTITIES.get(mark[0], f"\\{mark[0]}"), " ".join(text.split()))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", line)


def markdown_page(document: Document) -> str:
    parts = [f"# {escape(document.title)}"]
    parts += [_block(block, depth) for block, depth in flatten(document.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _block(block: Block, depth: int) -> str:
    match block:
        case str():
            return escape(block)
        case Section():
            return f"{'#' * depth} {escape(block.title)}"
        case Bullets(items, warning):
            lines = [f"- {escape(item)}" for item in items]
            return "\n> ".join(["> [!WARNING]", *lines]) if warning and items else "\n".join(lines)
        case Code(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return f"{fence}text\n{text}\n{fence}"
        case Figure(name, _, caption):
            return f"![{name}](figures/{name}.svg)\n\n{escape(caption)} [PDF](figures/{name}.pdf)"
        case Table():
            return _table(block)


def _table(table: Table) -> str:
    count = len(table.frame)
    shown = count if count <= _MOST_ROWS else 20
    columns = [
        [escape(column.title), "--:" if column.numeric else ":--"]
        + [escape(text) for text in column.texts[:shown]]
        for column in table.columns
    ]
    rows = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    note = escape(table.caption)
    if shown < count:
        note += f" These are the first {shown} of {count:,} rows; [the page](index.html) has all."
    text = f"{note} [CSV](tables/{table.name}.csv), [LaTeX](tables/{table.name}.tex)\n\n{rows}"
    if table.folded:
        summary = html.escape(" ".join(table.folded.split()))
        return f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>"
    return text
