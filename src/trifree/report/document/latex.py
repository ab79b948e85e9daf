"""A table as LaTeX, for the packages booktabs and longtable."""

from trifree.report.document.blocks import Table

_PAGE_ROWS = 45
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
    head, *body = (
        " & ".join(text.translate(_ESCAPES) for text in row) + r" \\"
        for row in zip(*([column.title, *column.texts] for column in table.columns), strict=True)
    )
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
