import json

import pytest

from miner.errors import MinerError
from miner.training.labels.files import read_labels

OWN = {
    "id": "a",
    "sentences": [["It", "broke", "."], ["Why", "?"]],
    "remnant": {"sentence": 1, "start": 0, "end": 1},
    "antecedents": [{"sentence": 0, "start": 0, "end": 2}],
}


def read(tmp_path, *objects):
    (tmp_path / "labels.jsonl").write_text("".join(json.dumps(fields) + "\n" for fields in objects))
    return read_labels([str(tmp_path / "labels.jsonl")])


def texts(record, spans):
    return [" ".join(record.sentences[n][start:end]) for n, start, end in spans]


def santa_cruz(*antecedents):
    line = "The pump, he said, broke down."
    offsets = [[{"lineNo": 3, "lineText": line, "start": a, "end": b} for a, b in pieces] for pieces in antecedents]
    return {
        "metadata": {"file": "nyt_eng_199703", "line": 7, "treeNode": 12},
        "before": [{"string": line, "tree": ""}],
        "after": [{"string": "It was new .", "tree": ""}],
        "match": {
            "sentence": {"string": "I do n't know why , or why it matters ."},
            "sluice": {"string": "why"},
            "govVP": {"string": "know why"},
        },
        "annotations": [
            {"tags": {"Antecedent": [{"text": "", "offsets": spans}]} if spans else {}} for spans in offsets
        ],
    }


def test_santa_cruz(tmp_path):
    labels = read(tmp_path, santa_cruz([(0, 8), (19, 29)], [(0, 29)]), santa_cruz([]))
    record = labels.records[0]
    assert (record.id, record.month, record.remnant) == ("nyt_eng_199703_7_12", "199703", (1, 4, 5))
    assert texts(record, record.gold) == ["The pump", "broke down"]
    for counted in ("1 without an antecedent", "1 with several annotators", "1 with a discontinuous"):
        assert counted in labels.summary()


def test_opensubtitles(tmp_path):
    fields = {
        "sluice": "- Why not?",
        "antecedant": "I can't stay.",
        "entire_sluice_utterance": "Hello.\nI can't stay.\n- Why not?\nI can't stay.\nBye.",
        "features": {"type": "why"},
    }
    labels = read(tmp_path, fields, fields | {"antecedant": "Never said."})
    assert [(r.remnant, r.gold) for r in labels.records] == [((2, 1, 2), ((1, 0, 5),))]
    assert "record 2: 'Never said.' is not in its context" in labels.summary()


@pytest.mark.parametrize("line", ["Gate?", "- Gate?", "gate ?"])
def test_a_line_that_equals_the_antecedent_wins_over_a_nearer_part_of_one(tmp_path, line):
    lines = f"{line}\nThe gate?\nWhat gate?\nOh.\nBye."
    fields = {"sluice": "What gate?", "antecedant": "Gate?", "entire_sluice_utterance": lines}
    (record,) = read(tmp_path, fields | {"features": {"type": "what"}}).records
    assert ([span.sentence for span in record.gold], texts(record, record.gold)[0].lower()) == ([0], "gate ?")


def test_failing_that_the_sluices_own_words_come_last(tmp_path):
    fields = {"sluice": "What gate?", "antecedant": "gate", "entire_sluice_utterance": "Try the gate.\nWhat gate?"}
    assert read(tmp_path, fields | {"features": {"type": "what"}}).records[0].gold == ((0, 2, 3),)


@pytest.mark.parametrize("match", [{}, {"match": None}, {"match": {}}])
def test_a_santa_cruz_line_without_a_match_is_listed(tmp_path, match):
    good = santa_cruz([(0, 8)])
    labels = read(tmp_path, {key: value for key, value in good.items() if key != "match"} | match, good)
    assert len(labels.records) == 1
    assert "labels.jsonl, record 1: it has no `match`" in labels.summary()
    with pytest.raises(MinerError, match="No record has an antecedent. 1 left out, such as .* no `match`"):
        read(tmp_path, {"annotations": []} | match)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"remnant": {"sentence": 2, "start": 0, "end": 1}}, "outside its sentences"),
        ({"remnant": {"sentence": 1}}, "lacks 'start'"),
        ({"sentences": ["It broke.", "Why?"]}, "lists of tokens"),
    ],
)
def test_errors_name_the_line(tmp_path, change, message):
    with pytest.raises(MinerError, match=f"labels.jsonl, line 2.*{message}"):
        read(tmp_path, OWN, OWN | change)
