import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.runs import tables
from tests.helpers import read_file


@pytest.mark.parametrize("rows", [[(0, 1), (0, 0)], [(0, 0), (0, 2)], [(0, 0), (9, 1)]])
def test_a_sorted_or_filtered_corpus_is_named(tmp_path, rows):
    records = [{"doc_id": "a", "shard": "x", "place": place, "sentence": n} for place, n in rows]
    pq.write_table(pa.Table.from_pylist(records, tables.SCHEMAS["parsed"]), tmp_path / "x")
    documents, problems = read_file(tmp_path)
    assert (documents, ["out of order" in problem.detail for problem in problems]) == ([], [True])


def test_other_parquet_is_named(tmp_path):
    pq.write_table(pa.table({"text": ["Why?"]}), tmp_path / "x")
    assert [problem.reason for problem in read_file(tmp_path, format="parsed")[1]] == ["unreadable file"]


VALID_ROW = {
    "words": ["Why", "?"],
    "lemmas": ["why", "?"],
    "tags": ["wh", "punctuation"],
    "relations": ["root", "root"],
}
VALID_ROW |= {"heads": [-1, -1], "char_starts": [0, 3], "char_ends": [3, 4], "clauses": [[0, 2]]}


@pytest.mark.parametrize(
    "change",
    [
        {"words": None},
        {"lemmas": ["why"]},
        {"tags": ["wh", None]},
        {"heads": [2, -1]},
        {"clauses": [[0, 3]]},
        {"clauses": [[0]]},
        {"clauses": [[0, None]]},
        {"clauses": [None]},
    ],
)
def test_a_corrupt_row_costs_only_its_document(tmp_path, change):
    rows = [VALID_ROW | {"doc_id": name, "shard": "x", "place": ord(name), "sentence": 0} for name in "abc"]
    rows[1] |= change
    pq.write_table(pa.Table.from_pylist(rows, tables.SCHEMAS["parsed"]), tmp_path / "x")
    documents, problems = read_file(tmp_path)
    read = [(name, s.words(), s.characters(1, 2), s.clauses.tolist()) for name, (s,) in documents]
    assert read == [(name, ["Why", "?"], (3, 4), [(0, 2)]) for name in "ac"]
    assert [(problem.doc_id, "corrupt" in problem.detail) for problem in problems] == [("b", True)]


def test_a_document_without_sentences_shifts_no_other(tmp_path):
    statement = VALID_ROW | {"words": ["No", "."], "sentence": 0}
    question = {"words": ["But", "why", "?"], "lemmas": ["but", "why", "?"], "tags": ["CC", "wh", "punctuation"]}
    question |= {"relations": ["root"] * 3, "heads": [-1] * 3, "char_starts": [0, 4, 7], "char_ends": [3, 7, 8]}
    contents = [{}, statement, {}, question | {"clauses": [], "sentence": 0}, statement]
    rows = [row | {"doc_id": str(n), "shard": "x", "place": n} for n, row in enumerate(contents)]
    pq.write_table(pa.Table.from_pylist(rows, tables.SCHEMAS["parsed"]), tmp_path / "x")
    batch = next(read_corpus(find_inputs([str(tmp_path)]), ReadOptions()))
    assert (batch.with_wh_word().tolist(), batch.length(0), batch.length(1)) == ([1], 2, 3)
    assert batch.read(batch.with_wh_word())[0].words() == ["But", "why", "?"]
