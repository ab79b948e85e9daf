"""A table as LaTeX, for the packages booktabs and longtable."""

from trifree.report.document.blocks import Table

_PAGE_ROWS = 45
_MOST_ROWS = 1000  # over twenty pages, which no paper has room for
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # these would extend a row's \\
    | dict.fromkeys(map(chr, range(32)), " ")
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "–": "--",
        "−": "$-$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "×": r"$\times$",
        "±": r"$\pm$",
    }
)


def latex_table(table: Table) -> str:
    kind = "longtable" if len(table.frame) > _PAGE_ROWS else "tabular"
    alignment = "".join("r" if column.numeric else "l" for column in table.columns)
    columns = ([column.title, *column.texts[:_MOST_ROWS]] for column in table.columns)
    head, *body = (
        " & ".join(text.translate(_ESCAPES) for text in row) + r" \\"
        for row in zip(*columns, strict=True)
    )
    if more := len(table.frame) - len(body):
        note = f"The CSV file has {more:,} more rows."
        body.append(rf"\multicolumn{{{len(alignment)}}}{{l}}{{{note}}} \\")
    lines = [
        f"% {' '.join(table.caption.split())}",
        rf"% Needs \usepackage{{booktabs{',longtable' * (kind == 'longtable')}}}",
        rf"\begin{{{kind}}}{{{alignment}}}",
        r"\toprule",
        head,
        r"\midrule" + r" \endhead" * (kind == "longtable"),
        *body,
        r"\bottomrule",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"
