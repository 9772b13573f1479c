import json

import pytest

from miner.errors import MinerError
from miner.io.locations import Location
from miner.training.labels.questions import read_qa_examples

RECORD = {"id": "q1", "text": "Who left?\nAda.\nWhen?", "questions": ["When did Ada leave?"]}


def read(tmp_path, *records):
    (tmp_path / "x").write_text("\n".join(map(json.dumps, records)))
    return read_qa_examples(Location.of(tmp_path / "x"))


def test_a_text_on_one_line_is_divided(tmp_path):
    (example,) = read(tmp_path, RECORD | {"text": "Who left? Ada. When?"})
    assert [example] == read(tmp_path, RECORD) and example.lines == ["Who left?", "Ada.", "When?"]


def test_nothing_is_dropped_in_silence(tmp_path):
    with pytest.raises(MinerError, match="'q1', has nothing before its sluice"):
        read(tmp_path, RECORD | {"text": "When?"})
    with pytest.raises(MinerError, match="no record with `questions`"):
        read(tmp_path, RECORD | {"questions": []})
    with pytest.warns(UserWarning, match="left out: 1"):
        read(tmp_path, RECORD, RECORD | {"questions": [None]})
