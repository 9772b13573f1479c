"""This module fine-tunes the encoder on labelled WH-words."""

import copy
import hashlib
import json
import math
import random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss
from tqdm import tqdm

from miner.models import container
from miner.models.encoder import Encoder
from miner.models.view import AFTER, BEFORE, EncoderInput, Splitter, splitter
from miner.training.autocast import half_precision
from miner.training.labels.windows import LabelledWindow, RunningText
from miner.training.network import EncoderNetwork, Logits, pretrained, to_onnx
from miner.training.recipe import Recipe, is_checkpoint

RUNS = 2  # from the same initial weights; their results are averaged
EPOCHS = 4
BATCH_SIZE = 16
TOP_LAYER_RATE, HEAD_RATE = 9e-5, 5e-4  # learning rates
LAYER_DECAY = 0.85
WARM_UP = 0.06  # the share of training in which the learning rates rise
_NEGATIVE_SHARE, _QA_SHARE = 0.55, 0.2  # of the non-sluices and the QA examples, sampled for each epoch
_MASK_ID, _MASK_RATE = 50264, 0.04  # RoBERTa's <mask>, and the share of pieces that it replaces
_START_CUT_RATE, _END_CUT_RATE = 0.1, 0.2  # how often a view stops at a sentence boundary, as a document does
_SPAN_WEIGHT, _INSIDE_WEIGHT, _GAP_WEIGHT, _CORRELATE_WEIGHT = 0.5, 2, 0.1, 0.15  # in the loss
Sample = tuple[LabelledWindow, EncoderInput]


def train_encoder(recipe: Recipe, text: RunningText) -> Encoder:
    """Train an encoder and save it in the checkpoint, or reuse one saved for the same data, seed and epochs."""
    windows = [labelled for labelled in text.windows if labelled.has_label and not labelled.is_held_out]
    epochs = recipe.epochs or EPOCHS
    labels = list(map(_text_and_label, [*windows, *text.qa_windows]))
    identity = hashlib.sha256(repr((labels, recipe.seed, epochs)).encode()).hexdigest()
    if recipe.checkpoint and recipe.checkpoint.exists() and is_checkpoint(recipe.checkpoint):
        header, arrays = container.unpack(recipe.checkpoint.read())
        if header.get("identity") == identity:
            return Encoder.of_arrays(arrays)
    torch.manual_seed(recipe.seed)
    transformer, tokenizer = pretrained()
    untrained = EncoderNetwork(transformer)
    networks = [copy.deepcopy(untrained) for _ in range(RUNS)]
    for seed, network in enumerate(networks, recipe.seed):
        _fit(network, RunningText(windows, text.qa_windows), splitter(tokenizer), epochs, seed)
    encoder = Encoder.of(to_onnx(_average_weights(networks)), tokenizer.to_str().encode())
    if recipe.checkpoint:
        recipe.checkpoint.write(container.pack(json.dumps({"identity": identity}), encoder.arrays()))
    return encoder


def _text_and_label(labelled: LabelledWindow) -> tuple[Any, ...]:
    text = labelled.window.flat.tokens["word"].tobytes()
    return text, labelled.window.remnant, labelled.is_sluice, labelled.words, labelled.correlate


def _average_weights(networks: list[EncoderNetwork]) -> EncoderNetwork:
    """Give the first network the mean of all their weights, and return it."""
    states = [network.state_dict() for network in networks]
    networks[0].load_state_dict({name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]})
    return networks[0]


def _fit(network: EncoderNetwork, text: RunningText, split: Splitter, epochs: int, seed: int) -> None:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    optimizer = torch.optim.AdamW(_parameter_groups(network), fused=True)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    for epoch in range(epochs):
        windows = [labelled for labelled in text.windows if labelled.is_sluice or rng.random() < _NEGATIVE_SHARE]
        windows += [labelled for labelled in text.qa_windows if rng.random() < _QA_SHARE]
        batches = _shuffled_batches([(labelled, _random_crop(labelled, split, rng)) for labelled in windows], rng)
        network.train()
        for n, batch in enumerate(tqdm(batches, desc=f"encoder, epoch {epoch + 1}", unit="batch", mininterval=60)):
            progress = (epoch + (n + 0.5) / len(batches)) / epochs
            for group, peak_rate in zip(optimizer.param_groups, peak_rates, strict=True):
                group["lr"] = peak_rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            rows = zip(*_masked_logits(network, [view for _, view in batch]), strict=True)
            losses = [_loss(labelled, view, Logits(*row)) for (labelled, view), row in zip(batch, rows, strict=True)]
            optimizer.zero_grad()
            torch.stack(losses).mean().backward()
            nn.utils.clip_grad_norm_(network.parameters(), max_norm=1.0)
            optimizer.step()


def _parameter_groups(network: EncoderNetwork) -> list[dict[str, Any]]:
    """Give lower layers lower learning rates, and the new heads the highest."""
    layers = [*reversed(network.layers.layer), nn.ParameterList([network.places, *network.norm.parameters()])]
    groups = [{"params": layer.parameters(), "lr": TOP_LAYER_RATE * LAYER_DECAY**n} for n, layer in enumerate(layers)]
    return [*groups, {"params": [*network.of_mark.parameters(), *network.of_token.parameters()], "lr": HEAD_RATE}]


def _random_crop(labelled: LabelledWindow, split: Splitter, rng: random.Random) -> EncoderInput:
    """Return a view of random size that keeps the antecedent if it can. Cropping saves time and varies the data."""
    window, whole = labelled.window, EncoderInput.of(labelled.window, split)
    starts, needed = window.flat.starts, [window.wh_token, *(labelled.words or ())]
    # A token's offset is its distance from the WH-word in pieces, negative on the left.
    offsets = dict(zip(whole.tokens.tolist(), (whole.firsts - whole.mark + 1).tolist(), strict=True))
    first, last = np.searchsorted(starts, [min(needed), max(needed)], side="right")
    to_start, to_end = -offsets.get(starts[first - 1], -BEFORE), offsets.get(starts[last] - 1, AFTER)
    min_before = -offsets.get(min(needed), -BEFORE) + rng.randint(4, 20)
    min_after = offsets.get(max(needed), AFTER) + 2
    before = to_start if rng.random() < _START_CUT_RATE else max(rng.randint(32, BEFORE), min_before)
    after = to_end if rng.random() < _END_CUT_RATE else max(rng.randint(16, AFTER), min_after)
    return EncoderInput.of(window, split, min(before, BEFORE), min(after, AFTER))


def _shuffled_batches(samples: list[Sample], rng: random.Random) -> list[list[Sample]]:
    """Batch views of about the same length together, so that they need little padding."""
    ordered = sorted(samples, key=lambda sample: len(sample[1].pieces) + 3 * rng.random())
    batches = [ordered[at : at + BATCH_SIZE] for at in range(0, len(ordered), BATCH_SIZE)]
    return rng.sample(batches, len(batches))


def _masked_logits(network: EncoderNetwork, views: list[EncoderInput]) -> Logits:
    """Run the network on a padded batch, masking a few pieces at random but none around the WH-word."""
    width = 4 * math.ceil(max(len(view.pieces) for view in views) / 4)
    pieces, firsts, padding = torch.zeros(3, len(views), width, dtype=torch.long)
    for row, view in enumerate(views):
        is_masked = torch.rand(len(view.pieces)) < _MASK_RATE
        is_masked[max(view.mark - 3, 0) : view.mark + 5] = False
        pieces[row, : len(view.pieces)] = torch.tensor(view.pieces).masked_fill(is_masked, _MASK_ID)
        firsts[row, : len(view.firsts)] = torch.tensor(view.firsts)
        padding[row, len(view.pieces) :] = -10_000  # added to the attention scores
    with half_precision():
        return network(pieces, torch.tensor([view.mark for view in views]), firsts, padding[:, None, None].float())


def _loss(labelled: LabelledWindow, view: EncoderInput, logits: Logits) -> Tensor:
    """Sum the losses on whatever the label specifies: sluice or not, the antecedent, its gaps and the correlate."""
    size, loss = len(view.tokens), 0 * logits.sluice  # a zero that has a gradient
    if labelled.is_sluice is not None:
        loss = loss + log_loss(logits.sluice, torch.tensor(0.99 if labelled.is_sluice else 0.01))  # label smoothing
    if labelled.words is None:
        return loss
    inside = np.isin(view.tokens, labelled.words)
    gold = np.flatnonzero(inside)
    if len(gold) < len(labelled.words) / 2 or (len(gold) and not view.allowed[gold[0], gold[-1]]):
        return loss  # the antecedent is mostly out of view, or is no span that the encoder may choose
    all_logits = torch.cat([logits.none[None], logits.spans[:size, :size][torch.tensor(view.allowed)]])
    gold_logit = logits.spans[gold[0], gold[-1]] if len(gold) else logits.none
    loss = loss + _SPAN_WEIGHT * (all_logits.logsumexp(0) - gold_logit)
    loss = loss + _INSIDE_WEIGHT * log_loss(logits.inside[:size], torch.tensor(inside).float())
    if len(gold):
        span = slice(gold[0], gold[-1] + 1)
        loss = loss + _GAP_WEIGHT * log_loss(logits.gaps[span], torch.tensor(~inside[span]).float(), reduction="sum")
    if len(gold) and labelled.correlate is not None:
        in_correlate = torch.tensor(np.isin(view.tokens[gold], labelled.correlate)).float()
        loss = loss + _CORRELATE_WEIGHT * log_loss(logits.correlates[gold], in_correlate, reduction="sum")
    return loss
