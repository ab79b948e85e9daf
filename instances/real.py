"""Real camera networks."""

import os
from pathlib import Path

import numpy as np

import trifree

from .building.features import feature_graph
from .building.multipartite import cross_camera_pairs


@trifree.reader("npz", ".npz")
def read_npz(path: Path, *, persons: int | None = None) -> trifree.Graph:
    """Features with their cameras."""
    with np.load(path) as file:
        features, camera, identity = file["features"], file["camera"], file["identity"]
    kept = np.isin(identity, np.unique(identity)[:persons])
    return feature_graph(features[kept], camera[kept], identity[kept])


@trifree.instance("ward")
def ward(*, persons: int | None = None) -> trifree.Graph:
    """WARD: 70 persons in 3 cameras."""
    return read_npz(Path(__file__).parent / "data" / "ward.npz", persons=persons)


@trifree.instance("ncr-ward")
def ncr_ward(*, trial: int = 1) -> trifree.Graph:
    """The NCR authors' scores on WARD: 35 persons in 3 cameras."""
    import h5py

    with h5py.File(Path(os.environ["TRIFREE_DATA"]) / "ncr" / "Pairwise_sim_WARD.mat") as file:
        cells = [[file[cell][()].T for cell in row] for row in file["pairwise_sim"][()].T]
    return _score_graph(cells, trial)


@trifree.instance("ncr-raid")
def ncr_raid(*, trial: int = 1) -> trifree.Graph:
    """The NCR authors' scores on RAiD: 20 persons in 4 cameras."""
    from scipy.io import loadmat

    file = loadmat(Path(os.environ["TRIFREE_DATA"]) / "ncr" / "Pairwise_sim_RAiD.mat")
    return _score_graph(file["pairwise_sim"], trial)


def _score_graph(cells: list[list[np.ndarray]], trial: int) -> trifree.Graph:
    sizes = [cells[0][1].shape[0], *(block.shape[1] for block in cells[0][1:])]
    camera = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    rows = [
        np.hstack([cells[p][q][:, :, trial - 1] for q in range(p + 1, len(sizes))]).ravel()
        for p in range(len(sizes) - 1)
    ]
    identity = np.concatenate([np.arange(1, size + 1) for size in sizes])
    u, v = cross_camera_pairs(camera)
    return trifree.Graph(u, v, np.concatenate(rows), camera=camera, identity=identity)
