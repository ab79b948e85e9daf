"""How fast users' files load, and in how much memory. Needs Market and WARD's images.

Name some of features, csv, graphml, xlsx, neighbours, refusals and images to run only those.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from bench.figures.measure import MARKET, best_seconds, python_cost, show, trifree_cost
from trifree.plugins.loading import load_quietly, locate


def load_peak(spec: str) -> int:
    return python_cost(f"import trifree; trifree.load({spec!r})")[1]


def features(folder: Path) -> None:
    from scipy.spatial.distance import cdist

    vectors = np.load(locate(MARKET))["features"]
    ours = best_seconds(lambda: load_quietly(MARKET))
    theirs = best_seconds(lambda: cdist(vectors, vectors))
    show("Market from features", f"{ours:.2f} s, {ours / theirs:.2f} × cdist", "2 ×")


def csv(folder: Path) -> None:
    import pandas as pd

    from trifree.tables import write_table

    pairs, path = load_quietly(MARKET).pairs(), folder / "pairs.csv"
    for order, table in (("shuffled", pairs.sample(frac=1, random_state=0)), ("sorted", pairs)):
        write_table(table, path)
        ours = best_seconds(lambda: load_quietly(path), 2)
        theirs = best_seconds(lambda: pd.read_csv(path), 2)
        show(f"Market from a {order} CSV", f"{ours:.2f} s, {ours / theirs:.2f} × read_csv", "2 ×")
    costs = []
    for name, rows in (("least", 10), ("tenth", len(pairs) // 10)):
        write_table(pairs[:rows], small := folder / f"{name}.csv")
        costs.append((best_seconds(partial(load_quietly, small)), load_peak(str(small))))
    (_, base), (seconds, peak) = costs
    whole = load_peak(str(path))
    growth = f"{ours / seconds:.1f} × the time, {(whole - base) / (peak - base):.1f} × the memory"
    show("Ten times the rows of a CSV", f"{growth} (peak {whole / 1e9:.2f} GB)", "about 10 ×")


def graphml(folder: Path) -> None:
    round_trips("GraphML", folder / "graph.graphml")


def xlsx(folder: Path) -> None:
    round_trips("xlsx", folder / "graph.xlsx")


def round_trips(kind: str, path: Path) -> None:
    """Write and read 50,000 edges and ten times as many. A tiny graph gives the base memory."""
    from trifree.tables.graphs import write_graph

    costs: dict[str, list[tuple[float, int]]] = {"Writing": [], "Reading": []}
    for persons in (2, 71, 224):
        spec = f"cameras:k=5,persons={persons}"
        seconds = best_seconds(partial(write_graph, load_quietly(spec), path), 2)
        peak = trifree_cost("export", spec, "--out", str(path), "--force")[1]
        costs["Writing"].append((seconds, peak))
        costs["Reading"].append(
            (best_seconds(partial(load_quietly, path), 2), load_peak(str(path)))
        )
    for work, ((_, base), small, large) in costs.items():
        each = "; ".join(f"{time:.2f} s, {peak / 1e6:,.0f} MB" for time, peak in (small, large))
        memory = (large[1] - base) / max(small[1] - base, 1)
        growth = f"{large[0] / small[0]:.1f} × the time, {memory:.1f} × the added memory"
        show(f"{work} {kind}, 50,410 and 501,760 edges", f"{each}: {growth}", "about 10 ×")


def neighbours(folder: Path) -> None:
    random = np.random.default_rng(0)
    vectors = random.standard_normal((20_000, 2048), np.float32)
    np.savez(folder / "wide.npz", features=vectors, camera=random.integers(8, size=len(vectors)))
    spec = f"{folder / 'wide.npz'}:neighbours=50"
    load_quietly("ward:neighbours=1")  # compiles the kernels
    ours = best_seconds(lambda: load_quietly(spec), 1)
    theirs = best_seconds(lambda: vectors @ vectors.T, 1)
    work = "20,000 × 2,048 embeddings, neighbours=50"
    show(work, f"{ours:.1f} s, {ours / theirs:.2f} × their product", "2 ×")
    show(f"{work}: peak memory", f"{load_peak(spec) / 1e9:.2f} GB", "4 GB")


def refusals(folder: Path) -> None:
    (folder / "huge.txt").write_text("1000000000000 1\n1 2 1\n")
    np.savez(folder / "huge.npz", features=np.ones((50_000, 2)), camera=np.arange(50_000) % 8)
    for name, work in (("txt", "a trillion vertices"), ("npz", "a billion pairs of embeddings")):
        seconds, peak = trifree_cost("solve", f"{folder}/huge.{name}", "--budget", "1", status=2)
        show(f"Refusing {work}", f"{seconds:.2f} s, {peak / 1e6:.0f} MB")


def images(folder: Path) -> None:
    from scipy.spatial.distance import cdist

    from trifree.images.extract import write_features

    source, out = locate(MARKET).parent / "ward-images", folder / "ward.npz"
    seconds = best_seconds(lambda: write_features(source, out, None, jobs=1), 2)
    show(
        "Images a second on one core, with PCA",
        f"{len(np.load(out)['image']) / seconds:.0f}",
        "100",
    )
    cameras = np.split(np.asarray(load_quietly(out).features), 3)
    nearest = [cdist(cameras[a], cameras[b]).argmin(axis=1) for a, b in ((0, 1), (0, 2), (1, 2))]
    rates = ", ".join(f"{(found == np.arange(len(found))).mean():.2f}" for found in nearest)
    show("WARD's rank-1, cameras 1-2, 1-3, 2-3", rates, "0.55, 0.55, 0.78")


def main() -> None:
    for part in (features, csv, graphml, xlsx, neighbours, refusals, images):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                part(Path(folder))


if __name__ == "__main__":
    main()
