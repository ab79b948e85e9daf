import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from scipy.spatial.distance import cdist
from trifree.instances.building import distances

import trifree
from trifree.plugins.loading import load_quietly

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.normal(3, 1, (30, 5))
CAMERA, PERSON = np.divmod(np.arange(30), 10)
U, V = np.nonzero(CAMERA[:, None] < CAMERA)


def logistic(distance):
    return 1 / (1 + np.exp((distance - np.median(distance)) / distance.std()))


WEIGHTS = logistic(cdist(FEATURES, FEATURES)[U, V])


@pytest.fixture
def load(tmp_path):
    def load_arrays(options="", **arrays):
        np.savez(tmp_path / "f.npz", **{"camera": CAMERA, **arrays})
        return load_quietly(f"{tmp_path / 'f.npz'}{options}")

    return load_arrays


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("exact_work", [0, 10**9])
def test_weights_follow_the_formula(load, monkeypatch, metric, exact_work):
    monkeypatch.setattr(distances, "_EXACT_WORK", exact_work)
    distance = cdist(FEATURES, FEATURES, metric)[U, V]
    assert load(f":metric={metric}", features=FEATURES).weight == pytest.approx(logistic(distance))
    graph = load(f":metric={metric},mu=2,scale=1", features=FEATURES)
    assert graph.weight == pytest.approx(1 / (1 + np.exp(distance - 2)))


def test_rows_of_one_camera_and_person_are_averaged(load):
    order = RANDOM.permutation(60)
    graph = load(
        features=np.vstack([FEATURES - 1, FEATURES + 1])[order],
        camera=np.tile(CAMERA, 2)[order],
        person=np.array([f"{p:03}" for p in np.tile(PERSON, 2)])[order],
        image=np.array([f"{row:02}.png" for row in order]),
    )
    assert graph.weight == pytest.approx(WEIGHTS)
    assert (graph.person[7], graph.image[7], graph.identity) == ("007", "07.png", None)
    assert "60 rows into 30" in graph.notes[0]


def test_drop_removes_other_persons_from_each_camera():
    graph = trifree.load("ward:persons=35,drop=4")
    assert (graph.edge_count, graph.identity.max()) == (2883, 35)
    assert len({tuple(part) for part in graph.identity.reshape(3, 31)}) == 3
    assert graph.content_hash == trifree.load("ward:persons=35,drop=4,seed=0").content_hash
    assert graph.content_hash != trifree.load("ward:persons=35,drop=4,seed=1").content_hash


@pytest.mark.parametrize("content", ["features", "distance", "similarity"])
@pytest.mark.parametrize("count", [1, 4, 100])
@pytest.mark.parametrize("ties", [False, True])
def test_neighbours_are_each_vertexs_best_pairs_with_their_weights(load, content, count, ties):
    features = FEATURES.round() if ties else FEATURES
    distance = cdist(features, features)
    arrays = {
        content: {"features": features, "distance": distance, "similarity": -distance}[content]
    }
    full, graph = load(**arrays), load(f":neighbours={count}", **arrays)
    distance[CAMERA[:, None] == CAMERA] = np.inf
    best = distance.argsort(axis=1, kind="stable").argsort(axis=1) < count
    kept = (best | best.T)[U, V]
    assert (graph.u.tolist(), graph.v.tolist()) == (U[kept].tolist(), V[kept].tolist())
    assert graph.weight == pytest.approx(full.weight[kept], rel=1e-9)


def test_neighbours_in_single_precision_stay_close(load, monkeypatch):
    arrays = {"features": RANDOM.normal(100, 1, (3300, 16)), "camera": np.arange(3300) % 3}
    full = load(**arrays)
    monkeypatch.setattr(distances, "_EXACT_WORK", 0)
    monkeypatch.setattr(distances, "_DOUBLE_WORK", 0)
    graph = load(":neighbours=3", **arrays)
    assert graph.weight == pytest.approx(full.weight[full.find_edges(graph.u, graph.v)], abs=1e-5)
    assert graph.weight.max() == pytest.approx(full.weight.max(), abs=1e-5)


def test_a_matrix_gives_what_its_features_give(load):
    distance = cdist(FEATURES, FEATURES)
    assert load(distance=distance).weight == pytest.approx(WEIGHTS)
    assert load(":squared=true", distmat=distance**2).weight == pytest.approx(WEIGHTS)
    assert load(":duplicates=max", distance=np.triu(distance)).weight == pytest.approx(WEIGHTS)
    assert load(similarity=distance).weight.tolist() == distance[U, V].tolist()
    merged = load(similarity=distance, person=PERSON // 2)
    assert merged.weight[0] == pytest.approx(distance[:2, 10:12].mean())


@pytest.mark.parametrize(
    ("options", "arrays", "message"),
    [
        ("", {"features": np.where(PERSON[:, None] == 4, np.nan, FEATURES)}, "row 4: .* nan"),
        ("", {"features": FEATURES[1:]}, "shape"),
        ("", {"features": FEATURES, "person": PERSON[1:]}, "one entry for each row"),
        ("", {"features": FEATURES, "person": PERSON // 2, "identity": PERSON}, "two identities"),
        ("", {"x": FEATURES}, "features="),
        ("", {"distance": np.triu(np.ones((30, 30)))}, "row 0: .*duplicates="),
        ("", {"features": FEATURES, "distance": np.ones((30, 30))}, "choose"),
        (":metric=cosine", {"features": 0 * FEATURES}, "all zero"),
        (":drop=10", {"features": FEATURES}, "would empty camera 0"),
        (":persons=11", {"features": FEATURES, "identity": PERSON}, "only 10"),
        (":scale=0", {"features": FEATURES}, "above 0"),
        ("", {"features": [], "camera": np.arange(30_000) % 2}, "limit.*neighbours="),
    ],
)
def test_a_bad_file_says_why(load, options, arrays, message):
    with pytest.raises(trifree.InputError, match=message):
        load(options, **arrays)


def test_nothing_is_unpickled(load, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    with pytest.raises(trifree.InputError, match="pickled"):
        load(features=np.array([Trap()]))
    assert not (tmp_path / "ran").exists()


def test_a_table_gives_what_its_features_give(tmp_path):
    labels = pd.DataFrame({"Camera": CAMERA, "person": PERSON, "frame": range(30)})
    labels.join(pd.DataFrame(FEATURES).add_prefix("emb_")).to_csv(tmp_path / "wide.csv")
    labels.assign(embedding=list(FEATURES)).to_parquet(tmp_path / "lists.parquet")
    labels.assign(features=FEATURES.tolist()).to_csv(tmp_path / "lists.csv")
    for path in tmp_path.iterdir():
        assert trifree.load(path).weight == pytest.approx(WEIGHTS)
    named = labels.join(pd.DataFrame(FEATURES, columns=list("abcde")))
    assert trifree.load(named, features="a+b+c+d+e").weight == pytest.approx(WEIGHTS)


def test_only_market_style_sources_lose_junk_and_distractors(load, tmp_path):
    assert load(features=FEATURES, identity=PERSON - 1).vertex_count == 30
    arrays = {"f": FEATURES, "label": PERSON - 1, "cam": CAMERA}
    parts = {"query": slice(5), "gallery": slice(5, None)}
    path = tmp_path / "pytorch_result.mat"
    savemat(path, {f"{p}_{k}": arrays[k][rows] for p, rows in parts.items() for k in arrays})
    graph = load_quietly(path)
    assert (graph.vertex_count, graph.identity.min()) == (24, 1)
    assert "3 junk rows" in graph.notes[0]
    assert "3 distractors" in graph.notes[1]
    assert load_quietly(path, keep_zero=True).vertex_count == 27
