import csv
import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from miner.errors import MinerError
from miner.formats.side_table import SideTable
from miner.io.spreadsheets import SEPARATORS, rows
from tests.helpers import described, texts

EXPECTED = [("r1", ["It broke, badly.", "Why?"]), ("r2", ["So; well."])]


@pytest.mark.parametrize("name", ["x.csv", "x.txt"])
@pytest.mark.parametrize(
    "content",
    [
        'id,text\nr1,"It broke, badly. Why?"\nr2,So; well.',
        'sep=;\r\nDoc ID; Text \r\nr1;It broke, badly. Why?\r\n;\r\nr2;"So; well."\r\n',
        'Survey,,\nExported,2020,\n\n,TEXT,ID\n0,"It broke, badly.\nWhy?",r1\n,TEXT,ID\n1,So; well.,r2\n',
        "id\ttext\tnote\nr1\tIt broke, badly. Why?\t\nr2\tSo; well.\t\n",
        'id, text\nr1, "It broke, badly. Why?"\nr2, So; well.\n',
    ],
)
def test_as_spreadsheets_save_them(tmp_path, name, content):
    (tmp_path / name).write_text(content, newline="")
    assert texts(tmp_path) == (EXPECTED, [])


def test_quotes_of_the_texts_own_swallow_no_row(tmp_path):
    (tmp_path / "x.tsv").write_text('id\ttext\n1\t"It broke\n2\tNo"\n3\t"Why?" he said.\n')
    assert texts(tmp_path) == ([("1", ['"It broke']), ("2", ['No"']), ("3", ['"Why?" he said.'])], [])


@pytest.mark.parametrize("separator", ",;|")
@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"It broke\n2,Why?\n3,No"\n4,So.\n',
        'text,id\n"It broke,r1\nWhy?,r2\n\nNo",r3\nSo.,r4\n',
    ],
)
def test_a_quotation_mark_left_open_swallows_no_row(tmp_path, content, separator):
    (tmp_path / "x.csv").write_text(content.replace(",", separator))
    documents, problems = texts(tmp_path)
    assert ([sentences for _, sentences in documents], problems) == ([['"It broke'], ["Why?"], ['No"'], ["So."]], [])


@pytest.mark.parametrize(
    "text",
    [
        "About\n2,000 came.",
        "Well, he left.\nNo, why?",
        "Prices rose in\n1998, and fell\n1999, too",
        "May 3, 2019\nso, 4",
    ],
)
def test_a_cell_of_several_lines_stays_whole(text):
    for table in ([["id", "text"], ["1", text]], [["text", "id"], [text, "1"]]):
        csv.writer(content := io.StringIO()).writerows(table)
        assert [row[1:] for row in rows(content.getvalue().splitlines(keepends=True), ",")] == [
            (cells, False) for cells in table
        ]


@pytest.mark.parametrize(
    "content", ['who,text\nAnn Lee,"It broke\nBo,No"\n', 'text,genre\n"It broke,news\n6 ft 2",story\n']
)
def test_a_cell_that_may_have_swallowed_rows_is_named(tmp_path, content):
    (tmp_path / "x.csv").write_text(content)
    _, (problem,) = texts(tmp_path)
    assert "x.csv, line 2, has a cell whose lines look like rows" in problem.detail
    with pytest.raises(MinerError, match="line 2, has a cell whose lines"):
        SideTable.read(str(tmp_path / "x.csv"))


def test_a_second_text_column_in_parquet_is_refused(tmp_path):
    pq.write_table(pa.table([["It broke."], ["Why?"]], ["text", "text"]), tmp_path / "x.parquet")
    documents, (problem,) = texts(tmp_path)
    assert documents == [] and "two columns named 'text'" in problem.detail


@pytest.mark.parametrize("header", ["id,text,text", "id,Text,text"])
def test_a_second_text_column_is_refused(tmp_path, header):
    (tmp_path / "x.csv").write_text(f"{header}\n1,It broke.,Nobody knows why.\n")
    documents, (problem,) = texts(tmp_path)
    assert documents == [] and "two columns named 'text'" in problem.detail


def test_a_row_that_does_not_fit_is_listed(tmp_path):
    (tmp_path / "x.csv").write_text("id,text\n1,It broke, badly.\n2\n3,Why?\n")
    documents, problems = texts(tmp_path)
    assert documents == [("3", ["Why?"])]
    assert ["line 2" in problems[0].detail, "line 3" in problems[1].detail] == [True, True]


def test_one_column(tmp_path):
    (tmp_path / "x.csv").write_text('text\n"It broke, badly."\nWhy, though?\n')
    assert [sentences for _, sentences in texts(tmp_path)[0]] == [["It broke, badly."], ["Why, though?"]]


@pytest.mark.parametrize("seed", range(20))
def test_rows_are_those_that_csv_wrote(seed):
    rng, content = random.Random(seed), io.StringIO()
    table = [["x" + "".join(rng.choices('a ,;|"\né', k=rng.randrange(6))) for _ in range(3)] for _ in range(9)]
    separator = rng.choice(SEPARATORS)
    csv.writer(content, delimiter=separator).writerows(table)
    assert [row.cells for row in rows(content.getvalue().splitlines(keepends=True), separator)] == table


@pytest.mark.parametrize("key", ["a.txt", "a", "in/a.txt"])
def test_a_side_table_by_file_name(tmp_path, key):
    (tmp_path / "in").mkdir()
    for name in ("a.txt", "b.txt"):
        (tmp_path / "in" / name).write_text("Why?")
    (tmp_path / "m.csv").write_text(f'My essays;;;\n\nAge;File;Speaker;Date\n19;{key};Ann;"Dec 25, 1998"\n')
    table = SideTable.read(str(tmp_path / "m.csv"))
    document, _ = described(tmp_path / "in", metadata=table)
    assert (document.meta, document.turn_at(0).speaker, str(document.date)) == ({"Age": "19"}, "Ann", "1998-12-25")
    assert ["m.csv has no row for, such as b.txt" in p.detail for p in texts(tmp_path / "in", metadata=table)[1]] == [
        True
    ]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("101\t1990\tNEWS\n102\t1991\tFIC\n", "needs a header row"),
        ("id,a\n1,x\n1,y\n", "line 3, gives '1' other values"),
    ],
)
def test_an_unclear_side_table_is_refused(tmp_path, content, fault):
    (tmp_path / "m").write_text(content)
    with pytest.raises(MinerError, match=fault):
        SideTable.read(str(tmp_path / "m"))


@pytest.mark.parametrize("seed", range(10))
def test_quotes_that_are_escaped_with_a_backslash(seed):
    rng = random.Random(seed)
    cells = [[str(n), "".join(['"a', *rng.choices(['"', ",", "a", " ", "\\", "\n"], k=8)]), "z"] for n in range(20)]
    escaped = (text.replace("\\", "\\\\").replace('"', '\\"') for _, text, _ in cells)
    content = "id,text,end\n" + "".join(f'{n},"{text}",z\n' for n, text in enumerate(escaped))
    assert [row.cells for row in rows(content.splitlines(keepends=True), ",")][1:] == cells


def test_a_backslash_may_end_a_quoted_cell():
    assert [row.cells for row in rows(["a,b\n", '"C:\\",x\n', '"y",z\n'], ",")][1:] == [["C:\\", "x"], ["y", "z"]]
