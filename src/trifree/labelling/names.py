"""From the names in a table of pairs to vertices, also after a spreadsheet changed them."""

import re
import unicodedata
from collections import defaultdict
from decimal import Decimal
from functools import cache, partial

import numpy as np

from trifree.arrays import Vertices
from trifree.graph import Graph
from trifree.labelling.pairs import Keys, Mask, pair_keys, scores
from trifree.labelling.shown_images import ShownImages
from trifree.plugins.unpaired import SAMPLED_PAIRS
from trifree.tables import Layout, Table

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)
_ADVICE = "spreadsheets change names that look like numbers or dates in CSV, but not in xlsx"
Name = tuple[str, ...]  # camera and person, or the person alone


class VertexFinder:
    """Finds a vertex by the value of its name, so 007, 7 and 7.0 are one person.

    Where the graph itself has both 007 and 7, the spelling decides and the score must agree.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._ends: list[Name] = [("camera_a", "person_a"), ("camera_b", "person_b")]
        self._score, columns = "score", [graph.camera, graph.person]
        if graph.camera is None:
            self._ends, self._score = [("u",), ("v",)], "weight"
        texts = (column.astype(str).tolist() for column in columns if column is not None)
        self._names: list[Name] = list(zip(*texts, strict=True))
        self._value = cache(_value)
        self._images = None if graph.image is None else ShownImages(graph)
        self._by_value = defaultdict(list)
        for vertex, name in enumerate(self._names):
            self._by_value[tuple(map(self._value, name))].append(vertex)
        self._has_twin = np.zeros(graph.vertex_count, bool)
        self._has_twin[[x for same in self._by_value.values() if same[1:] for x in same]] = True

    @property
    def layout(self) -> Layout:
        optional = [self._score, "image_a", "image_b", "annotator", "time", "correction"]
        return Layout([*self._ends[0], *self._ends[1], "same"], [*optional, "source"])

    def pairs(self, table: Table) -> Keys:
        a, b = map(partial(self._vertices, table), self._ends, ("image_a", "image_b"))
        pairs = pair_keys(a, b)
        if self._score in table:
            self._check_scores(table, pairs, self._has_twin[a] | self._has_twin[b])
        return pairs

    def _vertices(self, table: Table, columns: Name, image_column: str) -> Vertices:
        import pandas as pd

        images = self._images if image_column in table else None
        codes, texts = zip(*map(table.coded, columns + (image_column,) * bool(images)), strict=True)
        shape = [max(len(distinct), 1) for distinct in texts]
        name_of_row, combinations = pd.factorize(np.ravel_multi_index(codes, shape))
        parts = (
            t[c].tolist() for t, c in zip(texts, np.unravel_index(combinations, shape), strict=True)
        )
        vertices = np.empty(len(combinations), np.int32)
        for at, cells in enumerate(zip(*parts, strict=True)):
            name, image = cells[: len(columns)], cells[-1]
            alike = self._by_value.get(tuple(map(self._value, name)), [])
            found = [x for x in alike if len(alike) == 1 or self._names[x] == name]
            # Answers that name their crops by position still fit a graph that names them by path.
            if images and not alike and (owner := images.owner(image)) is not None:
                found = [owner] if image.replace("\\", "/").endswith(self._names[owner][-1]) else []
            if len(found) != 1:
                cause = self._not_found(columns, name, alike)
            elif images and not images.fits(image, found[0]):
                cause = (
                    f"the answer is about the image {image!r}, but in {self.graph.spec} "
                    f"{self.graph.vertex_name(found[0])} is {images.paths[found[0]]!r}; "
                    "use the instance that the questions came from"
                )
            else:
                vertices[at] = found[0]
                continue
            raise table.error(np.argmax(name_of_row == at), cause)
        return vertices[name_of_row]

    def _not_found(self, columns: Name, name: Name, alike: list[int]) -> str:
        if "" in name:
            return f"{columns[name.index('')]} is empty"
        person = " in camera ".join(repr(part[:60]) for part in reversed(name))
        if alike:
            others = " or ".join(map(self.graph.vertex_name, alike[:3]))
            return f"{person} could be {others}; {_ADVICE}"
        return f"{self.graph.spec} has no person {person}"

    def _check_scores(self, table: Table, pairs: Keys, ambiguous: Mask) -> None:
        rows = np.flatnonzero(ambiguous)
        if not len(rows):
            return
        expected = scores(self.graph, pairs[rows])
        is_sampled = self.graph.features is not None and self.graph.edge_count > SAMPLED_PAIRS
        for row, text, score in zip(rows, table.text(self._score)[rows], expected, strict=True):
            typed = _value(text.replace(",", "."))
            if isinstance(typed, Decimal):
                last_digit = 10.0 ** min(int(typed.as_tuple().exponent), 0)
                if not np.isclose(
                    float(typed), score, rtol=1e-6, atol=max(last_digit, 0.006 * is_sampled)
                ):
                    raise table.error(
                        row,
                        f"{self.graph.spec} has names that are equal as numbers, such as 007 and "
                        f"7, and the score here belongs to another pair; {_ADVICE}",
                    )


def _value(text: str) -> Decimal | str:
    text = unicodedata.normalize("NFC", text.strip())
    return Decimal(text) if _NUMBER.fullmatch(text) else text
