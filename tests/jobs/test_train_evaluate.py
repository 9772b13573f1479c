import json
import re

import pytest

from miner.models import model_files
from miner.training import linear

EVENTS = ["The pump broke", "A wall fell", "The lights failed", "My bus stalled", "The river rose", "Her plan changed"]


@pytest.fixture(scope="module")
def labels(tmp_path_factory, spacy_parser):
    """Half have the antecedent in the sentence before, and half in the sluice's own."""
    records = []
    for n, event in enumerate(
        f"{event} on {day}".split() for event in EVENTS for day in ("Monday", "Friday", "Sunday")
    ):
        apart = [[*event, "."], "Nobody knows why .".split()], (1, 2, 3), (0, 0, 5), [(1, 0, 4)]
        joined = (
            ["It was late .".split(), [*event, *", but nobody knows why .".split()]],
            (1, 9, 10),
            (1, 0, 5),
            [(0, 0, 4)],
        )
        for sentences, remnant, gold, others in (apart, joined):
            spans = [dict(zip(("sentence", "start", "end"), span, strict=True)) for span in (remnant, gold, *others)]
            fields = {"sentences": sentences, "remnant": spans[0], "antecedents": spans[1:2], "candidates": spans[1:]}
            records.append({"id": f"r{len(records)}", "month": f"{1994 + n % 4}01", **fields})
    records.append(records[0] | {"id": "unlabelled", "antecedents": []})
    path = tmp_path_factory.mktemp("labels") / "labels.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def accuracy(output):
    return float(re.search(r"^all +[\d,]+ +([\d.]+)", output, re.MULTILINE)[1])


@pytest.mark.parametrize("kind", ["hillclimb", "maxent"])
def test_a_trained_model_fits_and_predicts_for_every_record(cli, labels, tmp_path, kind, monkeypatch):
    monkeypatch.setattr(linear, "MIN_RECORDS_PER_TYPE", 30)
    cli("train", labels, "--model", kind, "--output", tmp_path / "m.json", "--without", "NR", "--per-type")
    weights = model_files.load(str(tmp_path / "m.json")).clauses.weights
    assert set(weights) == {"any", "reason"}
    assert "distance" in weights["any"] and "overlap" not in weights["any"]
    output = cli("evaluate", labels, "--model", tmp_path / "m.json", "--pad", "--predictions", tmp_path / "p.jsonl")
    assert accuracy(output) > 90
    assert "1 without an antecedent" in output
    predictions = list(map(json.loads, (tmp_path / "p.jsonl").read_text().splitlines()))
    assert len(predictions) == 37
    assert predictions[0].items() >= {"id": "r0", "sentence": 0, "start": 0, "end": 5}.items()


def test_training_trees(cli, labels, tmp_path):
    cli("train", labels, "--model", "fast", "--output", tmp_path / "m.json")
    assert accuracy(cli("evaluate", labels, "--model", tmp_path / "m.json", "--pad")) > 90


def test_cross_validation_with_an_ablation(cli, labels):
    output = cli(
        "evaluate",
        labels,
        "--model",
        "hillclimb",
        "--candidates",
        "given",
        "--folds",
        3,
        "--without",
        "DCSNW",
        "--split",
        "test",
    )
    assert "16 records" in output
    assert "The full model scores 87.5%; paired t-test, p = 0.580." in output and accuracy(output) == 93.8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--model", "nope"], "no model 'nope'"), (["--model", "clst", "--folds", 2, "--without", "X"], "feature groups")],
)
def test_wrong_calls(cli, labels, arguments, message):
    assert message in cli("evaluate", labels, *arguments, status=2)


def test_the_bundled_model_on_the_shards(cli, data):
    newswire = data / "newswire"
    output = cli(
        "evaluate",
        newswire / "antecedents.jsonl",
        "--shards",
        newswire / "shards",
        "--model",
        "hillclimb",
        "--pad",
        "--detect",
    )
    assert accuracy(output) >= 63
    assert float(re.search(r"finds ([\d.]+)%", output)[1]) >= 96
