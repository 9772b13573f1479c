import json

import pyarrow as pa
import pyarrow.parquet as pq

from miner.formats.base import ReadOptions
from miner.formats.reading import read_corpus
from miner.io.inputs import find_inputs
from tests.helpers import texts


def test_half_a_surrogate_pair_is_replaced(tmp_path):
    (tmp_path / "x").write_text('{"id": "a", "text": "Why \\ud83d?"}')
    assert texts(tmp_path) == ([("a", ["Why \ufffd?"])], [])


def test_dates_are_read_where_their_order_is_certain(tmp_path):
    dates = ["2001-03-05T10:00", 20010305, "2001/3/5", "5 Mar 2001", "March 5, 2001", "05/03/2001"]
    (tmp_path / "x").write_text("\n".join(json.dumps({"text": "One.", "date": date}) for date in dates))
    (batch,) = read_corpus(find_inputs([str(tmp_path)]), ReadOptions())
    assert [str(document.date) for document in batch.documents] == ["2001-03-05"] * 5 + ["None"]


def test_an_impossible_date_costs_only_its_row(tmp_path):
    dates = pa.array([2**30, 0], pa.date32())
    pq.write_table(pa.table({"id": [b"a", b"b"], "text": ["One.", "Two."], "date": dates}), tmp_path / "x")
    documents, problems = texts(tmp_path)
    assert (documents, len(problems)) == ([("b", ["Two."])], 1)


def test_a_heading_record_before_a_long_one_does_not_cost_the_file(tmp_path):
    (tmp_path / "x.jsonl").write_text(f'{{"corpus": "mine"}}\n{json.dumps({"id": "a", "text": "One. " * 20_000})}')
    documents, problems = texts(tmp_path)
    assert ([doc_id for doc_id, _ in documents], len(problems)) == (["a"], 1)


def test_fields_and_bad_records(tmp_path):
    records = [{"key": "a", "body": "One. Two."}, {"key": "b", "body": None}]
    (tmp_path / "x.jsonl").write_text("\n".join([*map(json.dumps, records), "{oops", "[]"]))
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "x.parquet")
    documents, problems = texts(tmp_path, id_field="key", text_field="body")
    assert documents == [("a", ["One.", "Two."])] * 2
    assert [problem.doc_id for problem in problems] == ["b", None, None, "b"]
