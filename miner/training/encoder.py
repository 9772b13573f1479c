"""Fine-tuning the encoder with PyTorch, and exporting it to int8 ONNX."""

import hashlib
import json
import logging
import math
import random
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from tqdm import tqdm

from miner.errors import MinerError
from miner.extras import require
from miner.labels.examples import Example
from miner.models import container
from miner.models.encoder import Encoder, View, view_of
from miner.models.ensemble import Ensemble
from miner.training.autocast import half_precision
from miner.training.boosting import train_boosted
from miner.training.recipe import Recipe

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS = 4
BATCH = 12
LEARNING_RATE = 1.2e-4


class Item(NamedTuple):
    view: View
    spans: list[tuple[int, int]]  # the first is right


class SpanScorer(nn.Module):
    def __init__(self, body: Any) -> None:
        super().__init__()
        self.body = body
        self.parts = nn.Linear(body.config.hidden_size, 3 * 128)
        self.output = nn.Linear(128, 1)

    def forward(self, pieces: Tensor, types: Tensor, spans: Tensor, mask: Tensor | None = None) -> Tensor:
        """`spans` has rows of (sequence, first piece, last piece). A span is its two ends and its mean."""
        states = self.body.encoder(self.body.embeddings(pieces, types), mask).last_hidden_state
        starts, ends, middles = self.parts(states).float().chunk(3, -1)
        row, first, last = spans.unbind(1)
        sums = middles.cumsum(1)
        means = (sums[row, last] - sums[row, first - 1]) / (last - first + 1)[:, None]
        return self.output(nn.functional.gelu(starts[row, first] + ends[row, last] + means)).squeeze(1).float()


def pretrained() -> tuple[Any, Any]:
    """The encoder and its tokenizer, from Hugging Face."""
    transformers = require("transformers", "neural")
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    try:
        body = transformers.AutoModel.from_pretrained(PRETRAINED, attn_implementation="eager", add_pooling_layer=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(PRETRAINED).backend_tokenizer
    except OSError as error:
        raise MinerError(f"Cannot get {PRETRAINED} from huggingface.co: check the network.") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return body, tokenizer


def train_ensemble(recipe: Recipe, examples: Sequence[Example]) -> Ensemble:
    boosted = train_boosted(recipe, examples)
    return Ensemble(
        recipe.kind,
        recipe.pmi,
        boosted.feature_names,
        boosted.trees,
        boosted.calibration,
        train_encoder(recipe, examples),
    )


def train_encoder(recipe: Recipe, examples: Sequence[Example]) -> Encoder:
    """A finished encoder is kept in the checkpoint, which serves again for the same records and settings."""
    epochs = recipe.epochs or EPOCHS
    records = sorted({repr((e.record.sentences, e.record.remnant, e.record.gold)) for e in examples})
    identity = hashlib.sha256(repr((records, recipe.seed, epochs)).encode()).hexdigest()
    if recipe.checkpoint and recipe.checkpoint.exists():
        header, arrays = container.unpack(recipe.checkpoint.read())
        if header.get("identity") == identity:
            return Encoder.of_arrays(arrays)
    torch.manual_seed(recipe.seed)
    body, tokenizer = pretrained()
    scorer = SpanScorer(body)
    _fit(scorer, _items(examples, tokenizer), epochs, random.Random(recipe.seed))
    encoder = Encoder(_exported(scorer), tokenizer.to_str().encode())
    if recipe.checkpoint:
        recipe.checkpoint.write(container.pack(json.dumps({"identity": identity}), encoder.arrays()))
    return encoder


def _items(examples: Sequence[Example], tokenizer: Any) -> list[Item]:
    """One for each record, with the candidates of all its analyses: the encoder needs no parse."""
    by_record = defaultdict(list)
    for example in examples:
        by_record[example.record].append(example)
    items = []
    for own in by_record.values():
        widest = max(own, key=lambda example: example.window.remnant.sentence)
        view = view_of(widest.window, tokenizer)
        spans: dict[Any, bool] = {}
        for example in own:
            for (n, start, end), right in zip(example.window.candidates, example.correct, strict=True):
                is_shared = example is widest or example.is_own_sentence(n)  # each window has padding of its own
                if is_shared and (span := view.span(widest.window, n - example.shift + widest.shift, start, end)):
                    spans[span] = spans.get(span, False) or right
        if any(spans.values()):
            items.append(Item(view, sorted(spans, key=lambda span: not spans[span])))
    return items


def _fit(scorer: SpanScorer, items: list[Item], epochs: int, chance: random.Random) -> None:
    scorer.body.embeddings.word_embeddings.requires_grad_(False)  # half of the weights, and too rarely seen to learn
    head = [*scorer.parts.parameters(), *scorer.output.parameters()]
    groups: list[dict[str, Any]] = [
        {"params": [p for p in scorer.body.parameters() if p.requires_grad]},
        {"params": head, "lr": 1e-3},
    ]
    optimizer = torch.optim.AdamW(groups, LEARNING_RATE, fused=True)
    steps = epochs * math.ceil(len(items) / BATCH)

    def rate(step: int) -> float:
        """It rises for the first tenth of the steps, and then falls to nothing."""
        return min((step + 1) / (0.1 * steps), (1 - step / steps) / 0.9)

    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, rate)
    batches = []
    for _ in range(epochs):
        ordered = sorted(items, key=lambda item: len(item.view.pieces) * chance.uniform(0.85, 1.15))  # little padding
        own = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
        batches += chance.sample(own, len(own))
    scorer.train()
    for batch in tqdm(batches, desc="encoder", unit="batch", mininterval=10):
        width = 8 * math.ceil(max(len(item.view.pieces) for item in batch) / 8)
        pieces, types, mask = torch.zeros(3, len(batch), width, dtype=torch.long)
        for row, (view, _) in enumerate(batch):
            size = len(view.pieces)
            pieces[row, :size], types[row, :size] = torch.tensor(view.pieces), torch.tensor(view.types)
            mask[row, size:] = -10_000
        spans = torch.tensor([(row, *span) for row, item in enumerate(batch) for span in item.spans])
        with half_precision():
            scores = scorer(pieces, types, spans, mask[:, None, None].float())
        chances = [own.log_softmax(0) for own in scores.split([len(item.spans) for item in batch])]
        optimizer.zero_grad()
        torch.stack([-0.95 * own[0] - 0.05 * own.mean() for own in chances]).mean().backward()  # labels are noisy
        nn.utils.clip_grad_norm_(scorer.parameters(), 1.0)
        optimizer.step()
        schedule.step()


def _exported(scorer: SpanScorer) -> bytes:
    quantization = require("onnxruntime.quantization", "neural")
    sample = (
        torch.ones(1, 8, dtype=torch.long),
        torch.zeros(1, 8, dtype=torch.long),
        torch.tensor([[0, 1, 2], [0, 2, 5]]),
    )
    axes = {"pieces": {1: "length"}, "types": {1: "length"}, "spans": {0: "spans"}}
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full, small = Path(folder, "full.onnx"), Path(folder, "small.onnx")
        torch.onnx.export(scorer.eval(), sample, full, input_names=list(axes), dynamic_axes=axes, dynamo=False)
        logging.disable(logging.WARNING)
        # Seven bits, because processors without VNNI overflow on eight.
        quantization.quantize_dynamic(full, small, per_channel=True, reduce_range=True)
        logging.disable(logging.NOTSET)
        return small.read_bytes()
