"""NetworkX graphs, and the files that NetworkX reads: GraphML, GML and Pajek."""

import re
from numbers import Real
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

import trifree
from trifree.graph import check_size
from trifree.tables.cells import NUMBER
from trifree.tables.columns import find_heading
from trifree.tables.files import open_bytes, paused_collector, read_text, reading

from ..building.edges import Listing, listed_graph
from ..building.names import Names, as_names
from ..building.options import PAIRS, VERTEX_COLUMNS, Options
from .spellings import SCORE


@paused_collector()
def read_network(path: Path, kind: str, encoding: str | None) -> nx.Graph:
    """The network in a file of this `kind`: GraphML, GML or Pajek. Raises InputError."""
    with reading(path, kind):
        if kind == "GraphML":
            with open_bytes(path) as file:
                return nx.read_graphml(file, force_multigraph=True)  # which saves it a copy
        text = re.sub(r"\r\n?", "\n", read_text(path, encoding)[0].decode())
        return _parse_gml(text) if kind == "GML" else _parse_pajek(text)


def _parse_gml(text: str) -> nx.Graph:
    """Nodes go by their labels where each has its own. Many published files repeat an edge."""
    parts = re.split(r'("[^"]*"|#.*)', text)  # every second part is a string or a comment
    for at in range(0, len(parts), 2):
        code = re.sub(r"\bmultigraph\s+\d", "", parts[at])
        code = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", code)
        # NetworkX would read 1e-05, which igraph writes, as 1 and an attribute e.
        parts[at] = re.sub(r"(?<![\w.])(\d+)(?=[eE][+-]?\d)", r"\1.0", code)
    network = nx.parse_gml("".join(parts), label=None)
    labels = dict(network.nodes(data="label"))
    is_labelled = len(set(labels.values()) - {None}) == len(labels)
    return nx.relabel_nodes(network, labels) if is_labelled else network


def _parse_pajek(text: str) -> nx.Graph:
    """NetworkX wants a line for each vertex and one list of edges, and Pajek asks for neither."""
    text = re.sub(r"(?m)^\s*%.*", "", text)
    _, *sections = re.split(r"(?m)^[ \t]*\*(\w+)(.*)$", text)
    count, first_mode, named = 0, 0, {}
    edges: list[str] = []
    is_attribute = False  # a partition or a vector has a *Vertices section of its own
    for title, rest, body in zip(*[iter(sections)] * 3, strict=True):
        lines = [line.strip() for line in body.splitlines() if line.strip()]
        match title.lower():
            case "network":
                is_attribute = False
            case "partition" | "vector" | "permutation" | "cluster":
                is_attribute = True
            case _ if is_attribute:
                pass
            case "vertices" if count:
                raise ValueError("it holds several networks; keep one")
            case "vertices":
                count, first_mode = map(int, [*rest.split(), "0"][:2])
                named = {line.split()[0]: line for line in lines}
            case "edges" | "arcs":
                edges += map(_weighted_edge, lines)
            case "edgeslist" | "arcslist":
                edges += [f"{a} {b} 1" for a, *others in map(str.split, lines) for b in others]
            case "matrix":
                for a, row in enumerate(map(str.split, lines), 1):
                    # In a two-mode network, the columns are the vertices after the rows'.
                    edges += [f"{a} {b} {w}" for b, w in enumerate(row, first_mode + 1) if float(w)]
            case _:
                raise ValueError(f"unknown section *{title}")
    check_size(count, len(edges))
    vertices = [named.get(str(at), f"{at} {at}") for at in range(1, count + 1)]
    network = nx.parse_pajek([f"*vertices {count}", *vertices, "*edges", *edges])
    if not 0 < count == len(network) or network.number_of_edges() != len(edges):
        raise ValueError("each vertex needs a label of its own, and each edge two of the vertices")
    return network


def _weighted_edge(line: str) -> str:
    """Pajek's line of an edge, with a weight of 1 where it has none. NetworkX skips a bad one."""
    a, b, *rest = line.split()
    if not rest or (rest[0].isalpha() and len(rest) > 1):  # such as `c Blue`
        return " ".join([a, b, "1", *rest])
    if not re.fullmatch(NUMBER, rest[0]):
        raise ValueError(f"the edge {a} {b} has the weight {rest[0]!r}; write one such as 1.5")
    return line


@paused_collector()
def network_graph(name: str, network: nx.Graph, options: Options) -> trifree.Graph:
    """The graph of a NetworkX network. Raises InputError if a weight or a name is missing."""
    if not options.distance:
        options.only((*PAIRS, *VERTEX_COLUMNS, "weight", "encoding"), name, "weights")
    check_size(len(network), network.number_of_edges())
    number = {node: at for at, node in enumerate(network)}
    edges = list(network.edges(data=True))
    u, v = (np.fromiter((number[e[end]] for e in edges), np.int32, len(edges)) for end in (0, 1))
    listing = Listing(
        name,
        u,
        v,
        np.ones(len(u)),
        lambda i: f"edge {edges[i][:2]}",
        _vertices(name, network, options),
    )
    listing.is_distance = bool(options.distance)
    default = network.graph.get("edge_default", {})
    if key := _weight_key(name, {key for *_, data in edges for key in data} | {*default}, options):
        for at, (*_, data) in enumerate(edges):
            value = data.get(key, default.get(key))
            try:
                listing.value[at] = float(value)
            except (TypeError, ValueError):
                cause = "missing" if value is None else f"{value!r}, not a number"
                raise listing.error(at, f"{key} is {cause}") from None
    elif options.weight != "none":
        _check_unweighted(name, edges)
    return listed_graph(listing, options)


def _weight_key(source: str, keys: set[Any], options: Options) -> Any:
    named = options.distance or options.weight
    if named == "none":
        return None
    key = find_heading(
        sorted(keys, key=str), ("weight", *SCORE, "value") if named is None else [named]
    )
    if named is not None and key is None:
        raise trifree.InputError(f"{source}: no edge has the attribute {named!r}")
    return key


def _check_unweighted(source: str, edges: list[Any]) -> None:
    numeric = {key for *_, data in edges for key, value in data.items() if isinstance(value, Real)}
    if numeric := numeric - {"id"}:
        raise trifree.InputError(
            f"{source}: the edges have {', '.join(sorted(map(str, numeric)))} but no weight; name "
            "yours with weight=NAME or distance=NAME, or give weight=none for weights of 1"
        )


def _vertices(source: str, network: nx.Graph, options: Options) -> dict[str, Names]:
    default = network.graph.get("node_default", {})
    keys = sorted(
        {key for _, data in network.nodes(data=True) for key in data} | {*default}, key=str
    )
    columns = {}
    for name in VERTEX_COLUMNS:
        wanted = getattr(options, name) or name
        key = find_heading(keys, [wanted]) or wanted
        values = dict(network.nodes(data=key, default=default.get(key)))
        lacking = [node for node, value in values.items() if value is None]
        if name == "image" and len(lacking) < len(values):
            columns[name] = np.array([str(value or "") for value in values.values()])
        elif values and not lacking:
            columns[name] = as_names([str(value) for value in values.values()])
        elif lacking and (len(lacking) < len(values) or getattr(options, name)):
            raise trifree.InputError(f"{source}, node {lacking[0]!r}: {key} is missing")
    columns.setdefault("person", as_names([str(node) for node in network]))
    seen: dict[Any, Any] = {}
    names = zip(
        *(columns[name].tolist() for name in ("camera", "person") if name in columns), strict=True
    )
    for node, key in zip(network, names, strict=True):
        if seen.setdefault(key, node) is not node:
            raise trifree.InputError(f"{source}: nodes {seen[key]!r} and {node!r} have one name")
    return columns
