import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.helpers import described, said, texts


def test_half_a_surrogate_pair_is_replaced(tmp_path):
    (tmp_path / "x").write_text('{"id": "a", "text": "Why \\ud83d?"}')
    assert texts(tmp_path) == ([("a", ["Why \ufffd?"])], [])


@pytest.mark.parametrize(
    "date",
    [
        *("1998-12-25T23:00-05:00", 19981225, "1998/12/25", "25 Dec 1998", "Dec. 25th, 1998", "25/12/1998", "12/25/98"),
        *("25.12.1998", "Fri, 25 Dec 1998 10:00:00 EST", 914544000, "914544000.5", 914544000123, "19981225103000"),
        "December 25, 1998 Friday, Late Edition",
    ],
)
def test_a_date_in_any_spelling(tmp_path, date):
    (tmp_path / "x").write_text(json.dumps({"text": "One.", "Date": date}))
    assert [(str(document.date), document.meta) for document in described(tmp_path)] == [("1998-12-25", {})]


@pytest.mark.parametrize(
    ("date", "read", "meta", "message"),
    [
        ("Dec 1998", "1998-12-01", {}, None),
        ("199812", "1998-12-01", {}, None),
        ("05/05/1998", "1998-05-05", {}, None),
        ("25/12/65", "1965-12-25", {}, None),
        (1998, "None", {"year": "1998"}, None),
        ("n/a", "None", {"date": "n/a"}, None),
        ("05/03/1998", "None", {"date": "05/03/1998"}, "--date-order"),
        ("31/02/1998", "None", {"date": "31/02/1998"}, "gives no year and month"),
        ("120001", "None", {"date": "120001"}, "gives no year and month"),
        ("last spring", "None", {"date": "last spring"}, "gives no year and month"),
    ],
)
def test_a_date_that_says_less(tmp_path, date, read, meta, message):
    (tmp_path / "x").write_text((json.dumps({"text": "One.", "date": date}) + "\n") * 2)
    assert [(str(document.date), document.meta) for document in described(tmp_path)] == [(read, meta)] * 2
    assert [message in problem.detail for problem in texts(tmp_path)[1]] == ([True] if message else [])


def test_other_fields_pass_through(tmp_path):
    record = {"text": "One.", "speaker": "A", "n": 0, "ok": True, "tags": ["é"], "no": None, "meta": {"genre": "web"}}
    (tmp_path / "x.jsonl").write_text(json.dumps(record))
    pq.write_table(pa.Table.from_pylist([record | {"audio": {"bytes": b"x"}, "vector": [0.5]}]), tmp_path / "x.parquet")
    meta = {"n": "0", "ok": "true", "tags": '["é"]', "genre": "web"}
    assert [(document.turn_at(0).speaker, document.meta) for document in described(tmp_path)] == [("A", meta)] * 2


def test_a_field_without_a_name_is_no_speaker(tmp_path):
    (tmp_path / "x.jsonl").write_text(json.dumps({"text": "One.", "": "7"}))
    assert [document.turn_at(0).speaker for document in described(tmp_path)] == [None]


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


SHORTENED = "It broke, and I know why… https://t.co/a"
WHOLE = "It broke, and I know why it did."


@pytest.mark.parametrize(
    ("record", "sentences"),
    [
        ({"text": SHORTENED, "extended_tweet": {"full_text": WHOLE}}, [WHOLE]),
        ({"text": SHORTENED, "extended_tweet.full_text": WHOLE}, [WHOLE]),
        ({"text": SHORTENED, "note_tweet": {"text": WHOLE}}, [WHOLE]),
        (
            {"text": "RT @a: It bro…", "retweeted_status": {"text": SHORTENED, "extended_tweet": {"full_text": WHOLE}}},
            [WHOLE],
        ),
        ({"text": SHORTENED, "truncated": True}, ["It broke, and I know why", "|"]),
        ({"text": "It broke, and I know why…", "truncated": False}, ["It broke, and I know why…"]),
    ],
)
def test_a_shortened_tweet(tmp_path, record, sentences):
    assert said(tmp_path, json.dumps(record)) + ["|"] * len(described(tmp_path)[0].gaps) == sentences


def test_a_list_of_tokens_is_one_text(tmp_path):
    record = {"tokens": ["It", "broke", ".", "Why", "?"], "lines": ["It broke", "Why"], "sentences": ["No", "Why"]}
    assert said(tmp_path, json.dumps(record), text_field="tokens") == ["It broke .", "Why ?"]
    assert said(tmp_path, json.dumps(record), text_field="lines") == ["It broke", "Why"]
    assert said(tmp_path, json.dumps(record)) == ["No", "Why"]
