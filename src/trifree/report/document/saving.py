"""A figure as the bytes of its files."""

import io
import warnings

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.text import Text

from trifree.report.document.svg import compact

_SAVING = {
    "font.sans-serif": ["DejaVu Sans"],  # or each text would list a dozen fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "trifree",  # the same data gives the same bytes
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
}


def render(figure: Figure) -> tuple[bytes, bytes]:
    """The figure as SVG and as PDF."""
    for text in figure.findobj(Text):
        # Dollars are plain text, but in the tick labels that Matplotlib writes itself.
        if "$" in text.get_text() and not text.get_text().startswith(r"$\mathdefault"):
            text.set_parse_math(False)
    svg, pdf = io.BytesIO(), io.BytesIO()
    with mpl.rc_context(_SAVING), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has more fonts
        if layout := figure.get_layout_engine():
            layout.execute(figure)
            figure.set_layout_engine(None)  # or each save would draw twice
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return compact(svg.getvalue().decode()).encode(), pdf.getvalue()
