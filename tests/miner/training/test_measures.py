"""`evaluate --running-text`."""

import json

import pytest

from miner.training.measures import MEASURES

SLUICE = "The pump broke. Nobody knows why."
RIGHT = {"label": "sluice", "remnant": [29, 32], "antecedent": [[0, 14]], "question": "why the pump broke"}


@pytest.fixture
def evaluate(cli, tmp_path, spacy_parser):
    def run(labels_by_genre, *options, status=0, **fields):
        (tmp_path / "x").mkdir(exist_ok=True)
        lines = []
        for genre, labels in labels_by_genre.items():
            texts = [{"id": f"{genre}{n}", "text": SLUICE} | fields for n in range(len(labels))]
            (tmp_path / "x" / f"{genre}.jsonl").write_text("".join(f"{json.dumps(text)}\n" for text in texts))
            lines += [{"doc_id": f"{genre}{n}", "wh": [29, 32]} | label for n, label in enumerate(labels) if label]
        (tmp_path / "x.labels.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
        return cli(
            "evaluate", "--running-text", tmp_path / "x.labels.jsonl", "--model", "fast", *options, status=status
        )

    return run


def figures(printed, genre):
    (row,) = [line.split()[1:] for line in printed.splitlines() if line.startswith(f"{genre} ")]
    return dict(zip(("sluices", *MEASURES), row, strict=True))


def test_each_measure(evaluate):
    other_question, other_words = RIGHT | {"question": "why it broke"}, RIGHT | {"antecedent": [[9, 14]]}
    news = [RIGHT, other_question, other_words, RIGHT | {"antecedent": []}]
    printed = evaluate({"news": news, "talk": [RIGHT, {"label": "no"}, {"label": "doubtful"}, None]})
    assert figures(printed, "news") == {
        "sluices": "4",
        "precision": "1.000",
        "recall": "1.000",
        "remnant": "1.000",
        "words": "0.625",  # 1, 1, 1/2 and 0
        "resolved": "0.500",
        "none": "0.000",
        "question": "0.857",  # 1, 4/7 and 1
        "spelled": "0.500",
        "correlate": "1.000",
    }
    assert figures(printed, "talk")["precision"] == "0.333" and figures(printed, "all")["sluices"] == "5"


def test_in_a_partial_document_an_unlabelled_hit_is_not_wrong(evaluate):
    assert figures(evaluate({"news": [RIGHT, None]}, partial=True), "all")["precision"] == "1.000"


def test_options_for_records_are_refused(evaluate, cli):
    assert "leave out --folds" in evaluate({"news": [RIGHT]}, "--folds", 3, status=2)
    assert "Missing argument 'LABELLED...'" in cli("evaluate", status=2)
