from dataclasses import replace

import numpy as np
import pytest
import torch

from miner.antecedents.window import Span
from miner.errors import MinerError
from miner.formats.base import ReadOptions
from miner.formats.inputs import find_inputs
from miner.formats.reading import read_corpus
from miner.io.locations import Location
from miner.models import model_files
from miner.pipeline.score import Hit, Scorer
from miner.syntax.sentences import ParsedToken, Sentence
from miner.taggers import training
from miner.taggers.network import ARCHITECTURES, TaggerNetwork
from miner.taggers.vectors import load_vectors
from miner.taggers.zoneout import ZoneoutLstm
from miner.training.evaluation import predict
from miner.training.labels.examples import WindowOptions, make_examples
from miner.training.labels.records import LabelledRecord
from miner.training.model import train
from miner.training.recipe import Recipe
from tests.helpers import rows
from tests.sample import SAMPLE

pytestmark = pytest.mark.extended
TEXTS = {
    "it broke . | nobody knows why .": (0, 0, 2),
    "he said it broke . | nobody knows why .": (0, 2, 4),
    "he left . | it broke , but nobody knows why .": (1, 0, 2),
    "it broke , he said . | he knows why .": (0, 0, 2),
}


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("auxiliary")
    words, rng = sorted(set(" ".join(TEXTS).split())), np.random.default_rng(0)
    (folder / "glove.txt").write_text("".join(f"{w} {' '.join(map(str, rng.normal(size=12)))}\n" for w in words))
    for name in ("chunking.tsv", "ccg.tsv", "com.tsv"):
        (folder / name).write_text("it\tA\nbroke\tB\n\nhe\tA\n")
    (folder / "x.conllu").write_text("# text\n1\tit\tit\tPRON\tPRP\n2\tbroke\tbreak\tVERB\tVBD\n")
    return Recipe("stack", auxiliary=(str(folder),), vectors=str(folder / "glove.txt"))


@pytest.fixture(scope="module")
def examples():
    """With no parse at all."""
    parsed = []
    for text, gold in TEXTS.items():
        words = [part.split() for part in text.split("|")]
        record = LabelledRecord(text, words, Span(1, len(words[1]) - 2, len(words[1]) - 1), [(Span(*gold),)])
        parsed.append((record, [Sentence.of(list(map(ParsedToken, tokens))) for tokens in words]))
    return make_examples(parsed, WindowOptions())


def plain_lstm(lstm, inputs, starts):
    outputs = []
    for first, last in zip(starts, starts[1:], strict=False):
        both = []
        for d, order in enumerate([range(first, last), reversed(range(first, last))]):
            state = cell = torch.zeros(lstm.recurrent.shape[1])
            states = {}
            for t in order:
                gates = lstm.gates(inputs[t]).chunk(2)[d] + state @ lstm.recurrent[d]
                input_gate, forget_gate, output_gate, candidate = gates.chunk(4)
                updated = forget_gate.sigmoid() * cell + input_gate.sigmoid() * candidate.tanh()
                cell = torch.lerp(updated, cell, lstm.zoneout)
                states[t] = state = output_gate.sigmoid() * cell.tanh()
            both.append(torch.stack([states[t] for t in range(first, last)]))
        outputs.append(torch.cat(both, 1))
    return torch.cat(outputs)


@pytest.mark.parametrize("seed", range(3))
def test_the_kernels_agree_with_a_plain_lstm(seed):
    torch.manual_seed(seed)
    lstm, starts = ZoneoutLstm(5, 7, 0.2).eval(), np.array([0, 4, 5, 11])
    inputs, weights = torch.randn(11, 5, requires_grad=True), torch.randn(11, 14)
    results = []
    for outputs in (lstm(inputs, starts), plain_lstm(lstm, inputs, starts)):
        results.append([outputs, *torch.autograd.grad((outputs * weights).sum(), [inputs, *lstm.parameters()])])
    torch.testing.assert_close(*results, atol=1e-3, rtol=1e-3)
    assert not torch.equal(lstm.train()(inputs, starts), lstm(inputs, starts))  # ZoneOut draws anew


@pytest.mark.parametrize(
    ("kind", "task", "reached"),
    [
        ("lstm", "antecedent", "hidden antecedent"),
        ("cascade", "compression", "compression"),
        ("cascade", "chunking", "compression chunking"),
        ("cascade", "antecedent", "compression chunking antecedent"),
        ("stack", "pos", "pos"),
        ("stack", "chunking", "pos chunking"),
        ("stack", "ccg", "pos chunking ccg"),
        ("stack", "compression", "compression"),
        ("stack", "antecedent", "pos chunking ccg compression antecedent"),
    ],
)
def test_a_loss_reaches_only_the_layers_at_or_below_its_own(kind, task, reached):
    network = TaggerNetwork(ARCHITECTURES[kind], 6, dict.fromkeys([*ARCHITECTURES[kind].auxiliary, "antecedent"], 3))
    network(torch.randn(4, 6), np.array([0, 4]), task).square().sum().backward()
    touched = {name.split(".")[1] for name, p in network.named_parameters() if p.grad is not None and p.grad.any()}
    assert touched == set(reached.split())


@pytest.mark.parametrize("kind", ARCHITECTURES)
def test_each_model_fits_a_tiny_set_and_survives_storing(kind, recipe, examples, monkeypatch):
    monkeypatch.setattr(training, "PATIENCE", 120)
    model = model_files.loads(model_files.dumps(train(replace(recipe, kind=kind, epochs=120), examples)), kind)
    assert all(predict(model, example).exact for example in examples)


def test_resumed_training_ends_where_unbroken_training_does(recipe, examples, tmp_path):
    resumable = replace(recipe, checkpoint=Location.of(tmp_path / "a"))
    train(replace(resumable, epochs=2), examples)
    train(replace(resumable, epochs=4), examples)
    train(replace(recipe, epochs=4, checkpoint=Location.of(tmp_path / "b")), examples)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    with pytest.raises(MinerError, match="other data or settings"):
        train(replace(resumable, seed=1), examples)


def test_resolve_with_a_tagger(job, recipe, examples, tmp_path):
    model = train(replace(recipe, epochs=1), examples)
    (tmp_path / "tagger").write_bytes(model_files.dumps(model))
    job("resolve", SAMPLE / "xin*", "-o", tmp_path / "out", "--model", tmp_path / "tagger")
    expected = []
    for batch in read_corpus(find_inputs([str(SAMPLE / "xin*")]), ReadOptions()):
        scorer = Scorer(model)
        for sluice in (scorer.sluice(hit) for hit in scorer.findings(batch) if isinstance(hit, Hit)):
            expected.append((sluice.antecedent.text, sluice.confidence))
    found = rows(tmp_path / "out" / "sluices", "antecedent", "confidence")
    assert len(found) == 3 and found == [(text, pytest.approx(p)) for text, p in sorted(expected, key=repr)]


def test_missing_or_bad_data_is_explained(recipe, examples, tmp_path):
    with pytest.raises(MinerError, match="no pos data"):
        train(replace(recipe, auxiliary=()), examples)
    (tmp_path / "v.txt").write_text("a 1 2 3\nb 1 2\n")
    with pytest.raises(MinerError, match="v.txt, line 2"):
        load_vectors(str(tmp_path / "v.txt"))
