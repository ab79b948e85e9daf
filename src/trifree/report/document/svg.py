"""Matplotlib's SVG in about half the bytes. A report holds each figure twice."""

import re

_USE = '<use xlink:href="{}" x="[^"]*" y="[^"]*" style="{}"/>'
_MARKER_RUN = re.compile(
    _USE.format(r"(#\w+)", '([^"]*)') + r"(?:\s*" + _USE.format(r"\1", r"\2") + ")+"
)
_TAG = re.compile(r"(?:\n *)?(<[^>]*>)")  # text has its brackets escaped, so it stays as it is
_ATTRIBUTE = re.compile(r' (\w+)="([^"]*)"')


def compact(svg: str) -> str:
    classes: dict[str, str] = {}

    def attribute(match: re.Match[str]) -> str:
        name, value = match.groups()
        if name == "style":
            short = classes.setdefault(value, f"s{len(classes)}")
            return f' class="{short}"'
        if name in ("d", "x", "y"):  # to a hundredth of a point
            return re.sub(r"(\.\d\d)\d+|\n", r"\1", match[0])
        return "" if name == "transform" and value.startswith("rotate(-0 ") else match[0]

    def tag(match: re.Match[str]) -> str:
        is_group = re.fullmatch(r'<g id="\w+">', match[1])
        return "<g>" if is_group else _ATTRIBUTE.sub(attribute, match[1])

    svg = _TAG.sub(tag, _MARKER_RUN.sub(_as_polyline, svg))
    rules = "".join(f".{name}{{{style}}}" for style, name in classes.items())
    return svg.replace("</style>", f"{rules}</style>", 1)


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
