"""NetworkX graphs, and GraphML."""

from numbers import Real
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

import trifree
from trifree.graph import check_size
from trifree.tables.files import open_bytes, reading

from ..building.edges import Listing, listed_graph
from ..building.names import Names, as_names
from ..building.options import PAIRS, VERTEX_COLUMNS, Options
from .spellings import SCORE


def network_graph(source: Path | nx.Graph, options: Options) -> trifree.Graph:
    name, network = "the NetworkX graph", source
    if isinstance(source, Path):
        with reading(source, "GraphML"), open_bytes(source) as file:
            name, network = str(source), nx.read_graphml(file)
    assert not isinstance(network, Path)
    if not options.distance:
        options.only((*PAIRS, *VERTEX_COLUMNS, "weight"), name, "weights")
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
    if named is None:
        folded = {str(key).casefold(): key for key in keys}
        return next((folded[key] for key in ("weight", *SCORE) if key in folded), None)
    if named != "none" and named not in keys:
        raise trifree.InputError(f"{source}: no edge has the attribute {named!r}")
    return None if named == "none" else named


def _check_unweighted(source: str, edges: list[Any]) -> None:
    numeric = {key for *_, data in edges for key, value in data.items() if isinstance(value, Real)}
    if numeric := numeric - {"id"}:
        raise trifree.InputError(
            f"{source}: the edges have {', '.join(sorted(map(str, numeric)))} but no weight; name "
            "yours with weight=NAME or distance=NAME, or give weight=none for weights of 1"
        )


def _vertices(source: str, network: nx.Graph, options: Options) -> dict[str, Names]:
    default = network.graph.get("node_default", {})
    columns = {}
    for name in VERTEX_COLUMNS:
        key = getattr(options, name) or name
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
    keys = zip(
        *(columns[name].tolist() for name in ("camera", "person") if name in columns), strict=True
    )
    for node, key in zip(network, keys, strict=True):
        if seen.setdefault(key, node) is not node:
            raise trifree.InputError(f"{source}: nodes {seen[key]!r} and {node!r} have one name")
    return columns
