import csv
import gc
import gzip

import numpy as np
import openpyxl
import pandas as pd
import pytest

from trifree import InputError
from trifree.tables import Layout, read_table, write_table

LAYOUT = Layout(["name", "top_score"], ["remark"], numeric=["top_score"])
CLEAN = "name,top_score\n007,0.5\nNA,1234.25\nJosé Müller,-2\n"
SAVED = {
    "clean": CLEAN.encode(),
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "code page": CLEAN.encode("cp1252"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "thousands": "name;top_score\n007;0,5\nNA;1.234,25\nJosé Müller;−2\n".encode(),
    "quoted thousands": CLEAN.replace("1234.25", '"1,234.25"').encode(),
    "header": CLEAN.replace("name,top_score", " NAME , Top Score ").encode(),
    "title": f'"Scores, run\n3"\n\n{CLEAN}'.encode(),
    "separator line": f"sep=,\n{CLEAN}".encode(),
    "empty rows": CLEAN.replace("\n", "\n\n,\n , \n").encode(),
    "extra columns": "".join(f"x,{line},y\n" for line in CLEAN.splitlines()).encode(),
    "short and long rows": CLEAN.replace("score", "score,remark").replace("-2", "-2,,,").encode(),
    "blank, quote": '"top_score", "name"\n.5, "007"\n1234.25, NA\n-2, "José Müller"'.encode(),
    "two files joined": CLEAN.replace("NA,", "name,top_score\nNA,").encode(),
}
TEXTS = ["007", "NA", "=1+1", "+x", "-x", "@x", "'=x", "-1", 'a,"b"', "Łukasz"]


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_file_reads_as_the_clean_one(tmp_path, form):
    (tmp_path / "t.csv").write_bytes(SAVED[form])
    table = read_table(tmp_path / "t.csv", LAYOUT)
    assert table.text("name").tolist() == ["007", "NA", "José Müller"]
    assert table.numbers("top_score").tolist() == [0.5, 1234.25, -2]
    assert bool(table.notes) == (form == "code page")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title\n\nname,top_score\na,1\n\nb,\n", "row 6: top_score is empty"),
        ("name,top_score\na,inf\n", "row 2: top_score is 'inf'"),
        ("name,top_score\na,0,5\n", "row 2: 3 cells where 2"),
        ('name,top_score\na,1\nb,"1,234"\n', "row 3: the comma .* decimal=comma"),
        ('name,top_score,x\na,1,"oops\nb,2,\n', "row 2: a quote is never closed"),
        ("name,top_score\na,1\nTotal,1\n", "row 3: 'Total' looks like a row of totals"),
        ("name,Name,top_score\na,b,1\n", "columns 1 and 2 are both named name"),
        ("name,points\na,1\n", "no column top_score among 'name, points'"),
        ("", "empty"),
    ],
)
def test_a_fault_names_its_row_and_cause(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=f"t.csv.*{message}"):
        read_table(tmp_path / "t.csv", LAYOUT).numbers("top_score")


@pytest.mark.parametrize("suffix", ["csv.gz", "xlsx", "parquet"])
def test_a_truncated_file_is_refused(tmp_path, suffix):
    path = tmp_path / f"t.{suffix}"
    write_table(pd.DataFrame({"name": range(500), "top_score": 1}), path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="truncated"):
        read_table(path, LAYOUT)


def test_a_letter_far_down_a_file_is_decoded(tmp_path):
    text = "name,top_score\n" + "a,1\n" * 100_000 + "é,1\n"
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(text.encode()))
    assert read_table(tmp_path / "t.csv.gz", LAYOUT).text("name")[-1] == "é"


def test_a_workbook_gives_its_one_table_as_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("scores")
    for row in (["Title"], [], ["name", "top_score"], [7, 0.1], [8.0, "0,5"]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", LAYOUT)
    assert (table.text("name").tolist(), table.rows.tolist()) == (["007", "8"], [4, 5])
    assert table.numbers("top_score").tolist() == [0.1, 0.5]
    book.copy_worksheet(sheet)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="sheet="):
        read_table(tmp_path / "t.xlsx", LAYOUT)
    assert len(read_table(tmp_path / "t.xlsx", LAYOUT, sheet="scores")) == 2


def test_a_frame_may_have_gaps_and_mixed_columns():
    frame = pd.DataFrame({"name": [1, "b", None], "top_score": [1, 2, None], "remark": None})
    table = read_table(frame, LAYOUT)
    assert (table.text("name").tolist(), table.text("remark").tolist()) == (["1", "b"], ["", ""])


@pytest.mark.parametrize(
    ("suffix", "copies"),
    [("csv", 1), ("tsv", 1), ("xlsx", 1), ("parquet", 1), ("csv", 10_000), ("tsv.gz", 10_000)],
)
def test_written_text_reads_back_as_typed(tmp_path, suffix, copies):
    scores = np.arange(len(TEXTS) * copies) / 8
    frame = pd.DataFrame({"name": TEXTS * copies, "top_score": scores, "remark": scores > 0})
    write_table(frame, tmp_path / f"t.{suffix}")
    table = read_table(tmp_path / f"t.{suffix}", LAYOUT)
    assert table.text("name").tolist() == TEXTS * copies
    assert table.numbers("top_score").tolist() == scores.tolist()
    assert [text.lower() for text in table.text("remark")[:2]] == ["false", "true"]


def test_a_spreadsheet_finds_no_formula(tmp_path):
    frame = pd.DataFrame({"name": pd.Categorical(TEXTS)})
    write_table(frame, tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        assert [row[0] for row in csv.reader(file) if row[0][0] in "=+-@"] == ["-1"]
    write_table(frame, tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"]
    assert {cell.data_type for cell in cells} == {"s"}


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "t.xlsx").write_text("old")
    with pytest.raises(InputError, match="control characters"):
        write_table(pd.DataFrame({"name": ["\x01"]}), tmp_path / "t.xlsx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_heading_stays_text_too(tmp_path):
    write_table(pd.DataFrame({"=Zoë": [1]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text(encoding="utf-8").splitlines()[0] == "\ufeff'=Zoë"


def test_a_workbook_keeps_each_kind_of_cell(tmp_path):
    row = [" <a> & b\r\n", 0.1 + 0.2, np.int64(7), np.True_, None, 1e-300]
    write_table(pd.DataFrame([row], columns=[*"abcdef"], dtype=object), tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [cell.value for cell in sheet[2]] == row
    assert [cell.data_type for cell in sheet[2]] == [*"snnbnn"]
    assert (sheet["A2"].number_format, sheet.freeze_panes) == ("@", "A2")


def test_a_damaged_workbook_leaves_the_garbage_collector_running(tmp_path):
    (tmp_path / "t.xlsx").write_text("PK")
    with pytest.raises(InputError, match="not an xlsx workbook"):
        read_table(tmp_path / "t.xlsx", LAYOUT)
    assert gc.isenabled()
