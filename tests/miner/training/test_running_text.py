"""Training on labelled running text."""

import json
from itertools import product

import pytest

import miner
from miner.errors import MinerError
from miner.formats.inputs import find_inputs
from miner.training.labels.running_text import parse_case, read_labelled_windows
from tests.release.test_release import RELEASE


def write_labels(folder, documents=160):
    """As no real labels would, these take the antecedent to be the sentence after the sluice."""
    parts = product(["pump", "lamp", "clock", "gate", "door"], ["broke", "fell", "stuck", "shook"], range(8))
    texts, labels = [], []
    for n, (thing, verb, _) in enumerate(list(parts)[:documents]):
        text = f"The {thing} {verb}. Nobody knows why. We paid {n} pounds. Guess what!"
        why, paid = text.index("why"), text.index("We paid")
        texts.append({"id": f"d{n}", "text": text})
        marks = {"wh": [why, why + 3], "antecedent": [[paid, text.index(". Guess")]]}
        labels.append({"doc_id": f"d{n}", "label": "sluice"} | marks)
    (folder / "mine").mkdir()
    (folder / "mine" / "a.jsonl").write_text("".join(json.dumps(text) + "\n" for text in texts))
    (folder / "mine.labels.jsonl").write_text("".join(json.dumps(label) + "\n" for label in labels))
    return folder / "mine.labels.jsonl"


def read(labels):
    return read_labelled_windows(find_inputs([str(labels)])[0], "spacy")


def test_an_unlabelled_suggestion_is_no_sluice(tmp_path, spacy_parser):
    why, what = read(write_labels(tmp_path, 1))
    assert (why.is_sluice, why.pieces, what.is_sluice, what.has_label) == (True, ((2, 0, 4),), False, False)
    assert why.without_context().pieces == ((1, 0, 4),)


def test_a_case_is_labelled_by_its_marks():
    text, (why, who) = parse_case("a", "{<The roof>}, I forget [why], {fell}. / Who saw it?")
    assert text == "The roof, I forget why, fell.\n\nWho saw it?"
    assert (why.wh, why.label, why.antecedent, who.label) == ((19, 22), "sluice", [(0, 8), (24, 28)], "no")
    assert why.correlate == (0, 8)
    assert [parse_case("a", case)[1][0].antecedent for case in ("[Why]? {}", "[Why]?")] == [[], None]


def test_a_byte_order_mark_and_blank_lines_change_nothing(tmp_path, spacy_parser):
    labels = write_labels(tmp_path, 2)
    clean = [label.words for label in read(labels)]
    labels.write_text("\ufeff" + labels.read_text().replace("\n", "\r\n\r\n"), newline="")
    assert [label.words for label in read(labels)] == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"sluice"', '"yes"', "line 1: .*label"),
        ('"d0"', '"d9"', "'d9', which is not in"),
        ('"wh": [29', '"wh": [28', "is no WH-word"),
    ],
)
def test_bad_labels_are_explained(tmp_path, spacy_parser, old, new, message):
    labels = write_labels(tmp_path, 1)
    labels.write_text(labels.read_text().replace(old, new))
    with pytest.raises(MinerError, match=message):
        read(labels)


def train(cli, labels, kind, *options, status=0):
    arguments = "--running-text", labels, "--model", kind, "--parser", "spacy", "-o", labels.parent / "model"
    return cli("train", RELEASE / "brat", *arguments, *options, status=status)


def test_too_few_labels_are_refused(cli, tmp_path, spacy_parser):
    assert "label more documents" in train(cli, write_labels(tmp_path, 5), "fast", status=2)


@pytest.mark.parametrize("kind", ["fast", pytest.param("best", marks=pytest.mark.extended)])
def test_a_model_learns_what_the_labels_teach(cli, tmp_path, spacy_parser, monkeypatch, kind):
    monkeypatch.setattr("jobs.options.training.read_cases", lambda parser: [])  # they teach otherwise
    if kind == "best":
        monkeypatch.setattr("miner.training.fine_tuning.pretrained", tiny_encoder)
    assert "160 sluices in running text" in train(cli, write_labels(tmp_path), kind, "--epochs", 1)
    text = "The roof leaked. Nobody knows why. We paid 7 pounds. Guess what!"
    assert [s.antecedent_text for s in miner.resolve(text, model=tmp_path / "model", parser="spacy")] == [
        "We paid 7 pounds"
    ]


def tiny_encoder():
    """Untrained, with the bundled vocabulary, so that nothing is downloaded."""
    import tokenizers
    import transformers

    from miner.models.encoder import decompress
    from miner.models.model_files import bundled

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.RobertaConfig(vocab_size=50265, attn_implementation="eager", **sizes)
    vocabulary = decompress(bundled("best").encoder.vocabulary).decode()
    return transformers.RobertaModel(config, add_pooling_layer=False), tokenizers.Tokenizer.from_str(vocabulary)
