import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from miner.io import tables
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
