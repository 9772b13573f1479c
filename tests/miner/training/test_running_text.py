"""Training on labelled running text."""

import json
from dataclasses import replace
from itertools import product

import pytest

import miner
from miner.errors import MinerError
from miner.formats.inputs import find_inputs
from miner.io.locations import Location
from miner.training.labels.running_text import read_labelled_windows
from miner.training.labels.windows import RunningText
from miner.training.recipe import Recipe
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
    assert (why.is_sluice, why.pieces, what.is_sluice, what.teaches_encoder) == (True, ((2, 0, 4),), False, False)
    assert why.without_context().pieces == ((1, 0, 4),)


def rewrite(path, change):
    path.write_text("".join(json.dumps(change(json.loads(line))) + "\n" for line in path.read_text().splitlines()))


def test_in_a_partial_document_only_the_labelled_word_is_known(tmp_path, spacy_parser):
    labels = write_labels(tmp_path, 3)
    rewrite(tmp_path / "mine" / "a.jsonl", lambda text: text | {"partial": True})
    assert [window.is_sluice for window in read(labels)] == [True] * 3


def test_a_group_is_held_out_whole(tmp_path, spacy_parser):
    labels = write_labels(tmp_path, 120)
    rewrite(tmp_path / "mine" / "a.jsonl", lambda text: text | {"group": f"book {int(text['id'][1:]) // 3}"})
    held_out = [window.is_held_out for window in read(labels) if window.is_sluice]
    assert any(held_out) and held_out[::3] == held_out[1::3] == held_out[2::3]


def test_a_doubtful_date_does_not_stop_training(tmp_path, spacy_parser):
    labels = write_labels(tmp_path, 1)
    rewrite(tmp_path / "mine" / "a.jsonl", lambda text: text | {"date": "1/4/19"})
    assert len(read(labels)) == 2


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
    monkeypatch.setattr("jobs.options.training.read_constructions", lambda parser: [])  # they teach otherwise
    if kind == "best":
        monkeypatch.setattr("miner.training.fine_tuning.pretrained", tiny_encoder)
    assert "160 sluices in running text" in train(cli, write_labels(tmp_path), kind, "--epochs", 1)
    text = "The roof leaked. Nobody knows why. We paid 7 pounds. Guess what!"
    assert [s.antecedent_text for s in miner.resolve(text, model=tmp_path / "model", parser="spacy")] == [
        "We paid 7 pounds"
    ]


@pytest.mark.extended
def test_an_interrupted_training_ends_with_the_same_encoder(tmp_path, spacy_parser, monkeypatch):
    from miner.training import fine_tuning

    monkeypatch.setattr(fine_tuning, "pretrained", tiny_encoder)
    monkeypatch.setattr(fine_tuning, "SAVE_EVERY", 0)
    text = RunningText(read(write_labels(tmp_path, 60)), [], "digest")
    recipe = Recipe("best", epochs=2, checkpoint=Location.of(tmp_path / "checkpoint"))
    step, steps = fine_tuning._Trainer.step, []

    def counted_step(trainer, batch, done):
        steps.append(done)
        if len(steps) == last_step:
            raise KeyboardInterrupt
        step(trainer, batch, done)

    monkeypatch.setattr(fine_tuning._Trainer, "step", counted_step)
    last_step = 0
    whole = fine_tuning.train_encoder(replace(recipe, checkpoint=None), text)
    all_steps, steps[:], last_step = steps[:], [], len(steps) - 1
    with pytest.raises(KeyboardInterrupt):
        fine_tuning.train_encoder(recipe, text)
    assert fine_tuning.train_encoder(recipe, text).graph == whole.graph
    assert steps == all_steps[:-1] + all_steps[-2:]


def tiny_encoder():
    """Untrained, with the bundled vocabulary, so that nothing is downloaded."""
    import tokenizers
    import transformers

    from miner.models.encoder import decompress
    from miner.models.model_files import bundled

    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.RobertaConfig(vocab_size=50265, attn_implementation="eager", **sizes)
    vocabulary = decompress(bundled("best").encoder.vocabulary).decode()
    return transformers.RobertaModel(config, add_pooling_layer=False), tokenizers.Tokenizer.from_str(vocabulary)
