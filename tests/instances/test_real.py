import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from scipy.io import savemat
from trifree.instances.real import NCR_FILES

import trifree
from tests.support import data_file
from trifree.plugins.loading import MissingData, trial_count

SIZES = [3, 3, 2]
BLOCKS = {
    (p, q): np.random.default_rng(p + q).random((SIZES[p], SIZES[q], 2))
    for p, q in ((0, 1), (0, 2), (1, 2))
}


def save_v5(path):
    cells = np.empty((3, 3), object)
    for at in np.ndindex(3, 3):
        cells[at] = BLOCKS.get(at, np.empty((0, 0)))
    savemat(path, {"pairwise_sim": cells})


def save_v73(path):
    h5py = pytest.importorskip("h5py")
    with h5py.File(path, "w", userblock_size=512) as file:
        cells = file.create_dataset("pairwise_sim", (3, 3), h5py.ref_dtype)
        for p, q in np.ndindex(3, 3):
            block = file.create_dataset(f"#refs#/{p}{q}", data=BLOCKS.get((p, q), np.zeros(2)).T)
            block.attrs["MATLAB_empty"] = p >= q
            cells[q, p] = block.ref
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


@pytest.mark.parametrize("save", [save_v5, save_v73])
def test_pairwise_sim_gives_a_trials_scores(tmp_path, save):
    save(path := tmp_path / "s.mat")
    pairs = trifree.load(path, trial=2).pairs()
    assert len(pairs) == 21
    for p, a, q, b, score in pairs.itertuples(index=False):
        assert score == BLOCKS[p - 1, q - 1][a - 1, b - 1, 1]
    assert (trial_count(str(path)), trial_count("ward:persons=2")) == (2, 1)
    with pytest.raises(trifree.InputError, match="from 1 to 2"):
        trifree.load(path, trial=3)


@pytest.mark.parametrize(
    ("spec", "file", "edges", "count", "top"),
    [
        ("ward:persons=35", None, 3675, 551, 446.795649),
        ("ward", None, 14700, 2205, 1803.365654),
        ("ncr-ward:trial=2", "ncr/Pairwise_sim_WARD.mat", 3675, 551, 252.635867),
        ("ncr-raid:trial=3", "ncr/Pairwise_sim_RAiD.mat", 2400, 360, 187.0372),
        ("market1501-train.npz", "market1501-train.npz", 4370001, 131100, 118388.2304),
    ],
)
def test_real_graphs_have_their_known_weights(spec, file, edges, count, top):
    if file:
        data_file(file)
    weight = trifree.load(spec).weight
    assert (len(weight), np.sort(weight)[-count:].sum()) == (edges, pytest.approx(top, rel=1e-8))


@pytest.mark.parametrize(("name", "fewer"), [("ncr-raid-6a", 16), ("ncr-raid-6b", 12)])
def test_raid_with_fewer_persons(name, fewer):
    data_file(f"ncr/{NCR_FILES[name][0]}")
    assert np.bincount(trifree.load(name).camera_index).tolist() == [20, 20, fewer, fewer]
    assert trial_count(name) == 3


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file that a server on loopback offers as ncr-raid."""
    name, _, summary = NCR_FILES["ncr-raid"]
    save_v5(path := tmp_path / name)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    monkeypatch.setitem(NCR_FILES, "ncr-raid", (name, digest, summary))
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    monkeypatch.setenv("TRIFREE_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    for variable in ("TRIFREE_DATA", "TRIFREE_OFFLINE"):
        monkeypatch.delenv(variable, raising=False)
    yield path
    server.shutdown()
    server.server_close()


def test_a_download_is_kept(served):
    with pytest.raises(MissingData, match="downloads are off"):
        trifree.load("ncr-raid:download=false")
    assert trifree.load("ncr-raid").edge_count == 21
    served.unlink()
    assert trifree.load("ncr-raid:download=false").edge_count == 21


def test_a_wrong_or_failed_download_is_missing_data(served, tmp_path, monkeypatch):
    served.write_text("something else")
    with pytest.raises(MissingData, match="wrong SHA-256"):
        trifree.load("ncr-raid")
    assert not list((tmp_path / "cache").rglob("*.mat"))
    served.unlink()
    with pytest.raises(MissingData, match=r"download failed.*TRIFREE_DATA"):
        trifree.load("ncr-raid")
    served.write_text("something else")
    monkeypatch.setenv("TRIFREE_DATA", str(tmp_path))
    with pytest.raises(trifree.InputError, match="not the published file"):
        trifree.load("ncr-raid")
