"""From a list of pairs, as files have them, to a simple graph."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

import trifree
from trifree.arrays import Floats
from trifree.graph import name_ranks, vertex_order

from .names import Names, counted
from .options import Options
from .weights import weigh


@dataclass
class Listing:
    """Pairs in any order and direction, which may repeat. `place` says where a file has pair i."""

    source: str
    u: NDArray[Any]
    v: NDArray[Any]
    value: Floats
    place: Callable[[int], str]
    vertices: dict[str, Names]  # `person`, and whatever else is known of each vertex
    notes: list[str] = field(default_factory=list)
    is_distance: bool = False

    def error(self, pair: int, cause: str) -> trifree.InputError:
        return trifree.InputError(f"{self.source}, {self.place(pair)}: {cause}")

    def note(self, text: str) -> None:
        self.notes.append(f"{self.source}: {text}")


def listed_graph(listing: Listing, options: Options) -> trifree.Graph:
    if not np.isfinite(listing.value).all():
        pair = int(np.argmin(np.isfinite(listing.value)))
        raise listing.error(pair, f"the weight is {listing.value[pair]}, not a finite number")
    u, v, vertices = listing.u, listing.v, listing.vertices
    order = vertex_order(vertices.get("camera"), vertices["person"])
    if order is not None:
        position = np.argsort(order).astype(np.int32)
        u, v = position[u], position[v]
        vertices = {name: column[order] for name, column in vertices.items()}
    u, v = np.minimum(u, v), np.maximum(u, v)

    keys = u.astype(np.int64) << 32 | v
    usable = _usable(listing, u, v, vertices.get("camera"), options)
    value = listing.value
    if not (usable.all() and (keys[1:] > keys[:-1]).all()):
        pairs = np.argsort(keys)
        pairs, value = _merge(listing, keys, pairs[usable[pairs]], options)
        u, v = u[pairs], v[pairs]
    weight = weigh(value, options) if listing.is_distance else np.require(value, requirements="W")
    columns: dict[str, Any] = {**vertices, "notes": listing.notes}
    return trifree.Graph(u, v, weight, **columns)


def _usable(
    listing: Listing, u: NDArray[Any], v: NDArray[Any], camera: Names | None, options: Options
) -> NDArray[np.bool_]:
    usable = u != v
    if loops := len(u) - np.count_nonzero(usable):
        listing.note(f"dropped {counted(loops, 'self-loop')}")
    if camera is None:
        return usable
    index = name_ranks(camera).astype(np.int32)
    inside = usable & (index[u] == index[v])
    if inside.any():
        if options.same_camera == "error":
            pair = int(np.argmax(inside))
            raise listing.error(
                pair,
                f"the pair lies within one camera, {camera[u[pair]]}; "
                "leave such pairs out with same_camera=drop",
            )
        listing.note(f"dropped {counted(inside.sum(), 'pair')} within one camera")
    return usable & ~inside


def _merge(
    listing: Listing, keys: NDArray[np.int64], pairs: NDArray[np.intp], options: Options
) -> tuple[NDArray[np.intp], Floats]:
    """One of each run of equal pairs, and its value. `pairs` is sorted by key."""
    value = listing.value[pairs]
    opens = np.diff(keys[pairs], prepend=-1) > 0
    if opens.all():
        return pairs, value
    starts = np.flatnonzero(opens)
    low, high = np.minimum.reduceat(value, starts), np.maximum.reduceat(value, starts)
    differ = low != high
    if differ.any() and options.duplicates == "error":
        run = np.flatnonzero(keys == keys[pairs[starts[np.argmax(differ)]]])
        first, second = run[0], run[np.argmax(listing.value[run] != listing.value[run[0]])]
        raise listing.error(
            second,
            f"the pair has two scores, {listing.value[second]} here and {listing.value[first]} at "
            f"{listing.place(first)}; merge them with duplicates=mean, max or min",
        )
    merged = high if options.duplicates == "max" else low
    if options.duplicates == "mean":
        mean = np.add.reduceat(value, starts) / np.diff(starts, append=len(value))
        merged = np.where(differ, mean, low)
    how = f"took the {options.duplicates} for {differ.sum():,}" if differ.any() else "scores agree"
    listing.note(f"merged {counted(len(pairs) - len(starts), 'repeated pair')} ({how})")
    return pairs[starts], merged
