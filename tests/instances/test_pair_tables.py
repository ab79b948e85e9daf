import networkx as nx
import numpy as np
import pandas as pd
import pytest

import trifree
from tests.support import cli, tiny_case
from trifree.plugins.loading import MissingData, ReaderNote, load_quietly, spec_file
from trifree.tables.graphs import write_graph

HEADER = "camera_a,person_a,camera_b,person_b,score\n"
PAIRS = HEADER + "in,007,out,NA,0.5\nout,NA,yard,7,0.25\nin,7,yard,7,-1\n"
ROWS = [
    ["in", "007", "out", "NA", 0.5],
    ["in", "7", "yard", "7", -1],
    ["out", "NA", "yard", "7", 0.25],
]


@pytest.fixture
def load(tmp_path):
    def load_text(text, options="", name="t.csv"):
        (tmp_path / name).write_text(text)
        return load_quietly(f"{tmp_path / name}{options}")

    return load_text


def rows(graph):
    return graph.pairs().to_numpy().tolist()


def test_names_come_back_as_typed(load):
    assert rows(load(PAIRS)) == ROWS


def test_repeats_and_self_loops_are_counted(load):
    graph = load(PAIRS + "out,NA,in,007,0.5\nin,7,in,7,1\n")
    assert rows(graph) == ROWS
    assert "1 self-loop" in graph.notes[0]
    assert "1 repeated pair" in graph.notes[1]


@pytest.mark.parametrize(
    ("row", "message", "option", "first"),
    [
        ("out,NA,in,007,1.5", r"row 5: .*1\.5 here and 0\.5 at row 2", "duplicates=mean", 1),
        ("in,007,in,7,1", "row 5: the pair lies within one camera", "same_camera=drop", 0.5),
    ],
)
def test_the_option_in_a_message_resolves_it(load, row, message, option, first):
    with pytest.raises(trifree.InputError, match=f"t.csv, {message}.*{option}"):
        load(PAIRS + row)
    assert load(PAIRS + row, f":{option}").weight.tolist() == [first, -1, 0.25]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (PAIRS + "in,7,out", "", "row 5: person_b is empty"),
        (HEADER, "", "no rows"),
        (PAIRS.replace("score", "p"), "", "no column score .* score=NAME"),
        ("u,v,cost\n1,2,3\n", "", "weight=NAME"),
        ("a,b,c\n1,2,3\n", "", "u=NAME,v=NAME,weight=NAME"),
        ("1,2,nan\n2,3,1\n", "", "row 1: weight is 'nan'"),
        (PAIRS, ":metric=cosine", "metric= does not apply"),
        (PAIRS, ":colour=red", "unknown table option"),
    ],
)
def test_a_bad_table_says_why(load, text, options, message):
    with pytest.raises(trifree.InputError, match=message):
        load(text, options)


def test_options_name_columns_and_distances(load):
    text = "c,p,d,q,far\n1,1,2,1,1\n1,1,2,2,3\n"
    names = ":camera_a=c,person_a=p,camera_b=d,person_b=q,"
    near_first = 1 / (1 + np.exp([-1, 1]))
    assert load(text, names + "score=far").weight.tolist() == [1, 3]
    assert load(text, names + "distance=far").weight == pytest.approx(near_first)
    assert load(text, names + "score=far,distance=true").weight == pytest.approx(near_first)
    assert load("u,v,Distance\n1,2,1\n1,3,3").weight == pytest.approx(near_first)


@pytest.mark.parametrize(
    "text",
    [
        "u,v,weight\n10,2,0.5\n2,3,1\n",
        "Source\tTarget\tWeight\n10\t2\t0.5\n2\t3\t1\n",
        "10,2,0.5\n2,3,1\n",
        "My graph;;\n10;2;0,5\n2;3;1\n",
        "# a comment, of sorts\n10  2 0.5\n 2 3\t1\n",
        "10.0,2,0.5\n2.0,3,1\n",
        "1.000000e+01 2.000000e+00 5.0e-01\n2.000000e+00 3.000000e+00 1.0e+00\n",
    ],
)
@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_an_edge_list_needs_no_header(load, text, name):
    assert rows(load(text, name=name)) == [[2, 3, 1], [2, 10, 0.5]]


def test_a_stated_decimal_mark_decides(load):
    for cell, comma, point in (("1,234", 1.234, 1234), ("1.234", 1234, 1.234)):
        for mark, value in (("comma", comma), ("point", point)):
            assert load(f"u\tv\tweight\n1\t2\t{cell}\n", f":decimal={mark}").weight == [value]


def test_the_order_of_rows_never_matters():
    graph = trifree.load("ward:persons=12")
    table = graph.pairs().sample(frac=1, random_state=0)
    table.iloc[::2] = table.iloc[::2, [2, 3, 0, 1, 4]].to_numpy()
    assert trifree.load(table).content_hash == graph.content_hash


@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "xlsx", "parquet", "graphml", "graphml.gz"])
def test_an_exported_graph_loads_back_the_same(tmp_path, suffix):
    named = trifree.Graph(
        [0],
        [1],
        [0.1 + 0.2],  # which takes all 17 digits
        camera=["<a>", "=b", "=b"],
        person=["007", "NA", "é"],
        identity=[5, 5, 6],
        image=["a.png", "b c.png", "d.png"],
    )
    for graph in (named, *(tiny_case(seed)[0] for seed in (0, 3, 4, 28))):
        write_graph(graph, tmp_path / f"g.{suffix}")
        back = load_quietly(tmp_path / f"g.{suffix}")
        assert back.content_hash == graph.content_hash
        for column in ("camera", "person", "identity", "image"):
            assert np.array_equal(getattr(back, column), getattr(graph, column))


def test_networkx_graphs_load_with_their_attributes():
    network = nx.DiGraph([("b", "a", {"weight": 2}), ("a", "b", {"weight": 2}), ("a", "c", {})])
    with pytest.raises(trifree.InputError, match=r"edge \('a', 'c'\): weight is missing"):
        trifree.load(network)
    network["a"]["c"]["weight"] = 3
    nx.set_node_attributes(network, {"a": 1, "b": 2, "c": 2}, "camera")
    with pytest.warns(ReaderNote, match="1 repeated pair"):
        assert rows(trifree.load(network)) == [[1, "a", 2, "b", 2], [1, "a", 2, "c", 3]]
    assert trifree.load(nx.path_graph(12)).weight.tolist() == [1] * 11


def test_python_callers_pass_options_as_keywords():
    table = pd.DataFrame({"x": [1], "y": [2], "z": [0.5]})
    assert rows(trifree.load(table, u="x", v="y", weight="z")) == [[1, 2, 0.5]]
    assert trifree.load("ward", persons=3).spec == "ward:persons=3"


def test_files_are_found_in_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIFREE_DATA", str(tmp_path))
    with pytest.raises(MissingData):
        trifree.load("pairs.CSV")
    (tmp_path / "pairs.CSV").write_text(PAIRS)
    assert rows(trifree.load("pairs.CSV")) == ROWS
    assert (spec_file("pairs.CSV:score=x"), spec_file("ward")) == (tmp_path / "pairs.CSV", None)


def test_a_command_prints_each_note_once(tmp_path):
    (tmp_path / "t.csv").write_text(PAIRS + "in,7,in,7,1\n")
    done = cli("solve", tmp_path / "t.csv", "--budget", "1", "--solver", "greedy")
    assert (done.returncode, done.stderr.count("1 self-loop")) == (0, 1)
