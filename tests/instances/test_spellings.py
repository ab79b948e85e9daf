"""Headings, names and formats as other people and programs spell them."""

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

import trifree
from trifree.plugins.loading import load_quietly

PAIRS = "camera_a,person_a,camera_b,person_b,score\n"


@pytest.fixture
def read(tmp_path):
    def load(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return load_quietly(tmp_path / name)

    return load


@pytest.mark.parametrize("heading", ["Dist.", "_distance", " DISTANCE:"])
def test_distances_are_known_however_they_are_headed(read, heading):
    near, far = read("d.csv", f"u,v,{heading}\n1,2,0.1\n2,3,9\n").weight
    assert near > far


def test_arrays_are_matched_like_headings(tmp_path):
    paths = ["a.png", "b.png"]
    np.savez(tmp_path / "f.npz", Features=np.eye(2), CamID=[1, 2], img_paths=paths)
    assert load_quietly(tmp_path / "f.npz").image.tolist() == paths


def test_equal_unicode_forms_are_one_name(read):
    graph = read("p.csv", f"{PAIRS}caf\u00e9,Zo\u00eb,yard,1,1\ncafe\u0301,Zoe\u0308,yard,2,1\n")
    assert (graph.vertex_count, len(set(graph.camera))) == (3, 2)


def test_cameras_that_differ_only_in_case_are_refused(read):
    with pytest.raises(trifree.InputError, match="'GATE' and 'gate' differ only in case"):
        read("p.csv", f"{PAIRS}GATE,1,yard,1,1\ngate,2,yard,1,1\n")


def test_a_first_name_may_start_with_a_hash_but_a_comment_is_no_row(read):
    assert read("e.csv", "#1,2,0.5\n2,3,1\n").edge_count == 2
    commented = read("e.csv", "# 1,2,0.5\n2,3,1\n")
    assert commented.edge_count == 1 and "from row 2" in commented.notes[0]


def test_an_empty_column_of_names_is_mentioned(read):
    graph = read("f.csv", "camera,person,f0,f1\n1,,0,1\n2,,1,0\n")
    assert "person is empty" in graph.notes[0]


@pytest.mark.parametrize(
    ("name", "text", "weights"),
    [
        ("g.col", "p edge 4 6\ne 1 2\ne 1 3\ne 2 3\n", [1, 1, 1]),
        ("g.col", "p edge 4 3\nd 2 L2\nv 0 1\nx a 1\ne 1 2\ne 1 3\ne 2 3\n", [1, 1, 1]),
        ("g.graph", "% c\n4 3\n2 3\n1 3\n1 2\n\n", [1, 1, 1]),
        ("g.graph", "4 3 011 2\n9 9 2 5 3 6\n% c\n9 9 1 5 3 7\n9 9 1 6 2 7\n9 9\n", [5, 6, 7]),
        (
            "g.net",
            '*Vertices 4\n1 "a b"\n2 b\n3 c\n4 d\n*Arcs\n1 2 5\n*Edges\n3 1\n2 3 7',
            [5, 1, 7],
        ),
        ("g.net", "% c\n*vertices 4\n*edgeslist\n1 2 3\n2 3\n", [1, 1, 1]),
        (
            "g.gml",
            "graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] node [ id 4 ] "
            + "".join(
                f"edge [ source {a} target {b} value {w} ] "
                for a, b, w in ((1, 2, 5), (2, 1, 5), (1, 3, 6), (2, 3, 7))
            )
            + "]",
            [5, 6, 7],
        ),
    ],
)
def test_a_triangle_and_a_lone_vertex_in_each_format(read, name, text, weights):
    graph = read(name, text)
    assert (graph.vertex_count, graph.u.tolist(), graph.v.tolist()) == (4, [0, 0, 1], [1, 2, 2])
    assert graph.weight.tolist() == weights


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("g.graph", "3 3\n2 3\n1 3\n", "truncated"),
        ("g.graph", "3 1\n2\n7\n", "line 3"),
        ("g.net", "*Vertices 2\n*Edges\n1 3\n", "Pajek"),
        ("g.net", "*Vertices 999999999999\n", "limit"),
        ("g.gml", "graph [ node [ id 1 ", "GML"),
    ],
)
def test_a_bad_graph_says_why(read, name, text, cause):
    with pytest.raises(trifree.InputError, match=cause):
        read(name, text)


def test_the_one_cell_array_of_a_mat_file_holds_the_scores(tmp_path):
    cells = np.empty((2, 2), object)
    for at in np.ndindex(2, 2):
        cells[at] = np.array([[1.0, 2.0], [3.0, 4.0]]) if at == (0, 1) else np.empty((0, 0))
    savemat(tmp_path / "s.mat", {"my_scores": cells})
    assert load_quietly(tmp_path / "s.mat").weight.tolist() == [1, 2, 3, 4]


def test_a_sparse_matrix_in_an_hdf5_mat_file(tmp_path):
    matrix = csc_array([[0, 2.0, 0], [2.0, 0, 3.0], [0, 3.0, 0]])
    h5py = pytest.importorskip("h5py")
    with h5py.File(tmp_path / "s.mat", "w", userblock_size=512) as file:
        file["camera"] = [[1.0, 2.0, 3.0]]
        group = file.create_group("similarity")
        group.attrs["MATLAB_sparse"] = 3
        group["data"], group["ir"], group["jc"] = matrix.data, matrix.indices, matrix.indptr
    with (tmp_path / "s.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    assert load_quietly(tmp_path / "s.mat").weight.tolist() == [2, 0, 3]


def test_the_paths_of_a_pytorch_result_are_its_images(tmp_path):
    arrays = {}
    for camera, part in enumerate(("query", "gallery")):
        arrays |= {f"{part}_f": np.eye(2), f"{part}_cam": [camera] * 2, f"{part}_label": [-1, 5]}
        arrays[f"{part}_path"] = ["junk.jpg", f"{part}/5.jpg"]
    savemat(tmp_path / "r.mat", arrays)
    assert load_quietly(tmp_path / "r.mat").image.tolist() == ["query/5.jpg", "gallery/5.jpg"]


def test_questions_beside_bare_features_are_not_their_labels(tmp_path):
    np.save(tmp_path / "f.npy", np.eye(4)[:, :3])
    trifree.select(load_quietly(tmp_path / "f.npy"), 3, out=tmp_path / "f.csv")
    assert load_quietly(tmp_path / "f.npy").vertex_count == 4
