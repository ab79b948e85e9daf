"""A figure as the bytes of its files."""

import io
import re
import warnings

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.text import Text

_USE = '<use xlink:href="{}" x="[^"]*" y="[^"]*" style="{}"/>'
_MARKER_RUN = re.compile(
    _USE.format(r"(#\w+)", '([^"]*)') + r"(?:\s*" + _USE.format(r"\1", r"\2") + ")+"
)
_GEOMETRY = re.compile(r' (?:d|x|y)="[^"]*"| transform="rotate\(-0 [^"]*"')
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
    text = _MARKER_RUN.sub(_as_polyline, svg.getvalue().decode())
    return re.sub(r"(?:\n *)?(<[^>]*>)", _compact, text).encode(), pdf.getvalue()


def _compact(tag: re.Match[str]) -> str:
    """A tag without its indent, with its places to a hundredth of a point."""

    def shortened(attribute: re.Match[str]) -> str:
        unturned = attribute[0].startswith(" transform")
        return "" if unturned else re.sub(r"(\.\d\d)\d+|\n", r"\1", attribute[0])

    return _GEOMETRY.sub(shortened, tag[1])


def _as_polyline(markers: re.Match[str]) -> str:
    """Matplotlib writes an element per marker. A line without a stroke takes a tenth of that."""
    shape, style, name = markers[1], markers[2], f"run{markers.start()}"
    places = re.findall(r' x="(.*?)" y="(.*?)"', markers[0])
    points = " ".join(f"{float(x):.1f},{float(y):.1f}" for x, y in places)
    return (
        f'<marker id="{name}" markerUnits="userSpaceOnUse" overflow="visible">'
        f'<use xlink:href="{shape}" style="{style}"/></marker>'
        f'<polyline points="{points}" style="fill: none; marker: url(#{name})"/>'
    )
