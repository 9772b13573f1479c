"""Fitting the encoder to labelled WH-words."""

import copy
import hashlib
import json
import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as log_loss
from tqdm import tqdm

from miner.models import container
from miner.models.encoder import Encoder
from miner.models.view import AFTER, BEFORE, Splitter, View, splitter
from miner.training.autocast import half_precision
from miner.training.labels.windows import LabelledWindow, RunningText
from miner.training.network import Logits, Network, exported, pretrained
from miner.training.recipe import Recipe

RUNS = 2  # from the same start, whose weights are averaged
EPOCHS = 4
BATCH = 16
LEARNING_RATE = 9e-5  # of the top layer
LAYER_DECAY = 0.85
_NEGATIVES = 0.55  # the share of them in each epoch, since they teach the least
_QUIZZES = 0.2
_MASK, _MASKED = 50264, 0.04  # RoBERTa's <mask>, and the share of pieces that it hides


class Item(NamedTuple):
    marked: LabelledWindow
    view: View


def train_encoder(recipe: Recipe, text: RunningText) -> Encoder:
    """A finished encoder is kept in the checkpoint, which serves again for the same labels and settings."""
    labelled = [each for each in text.marked if each.has_label and not each.is_held_out]
    epochs, labels = recipe.epochs or EPOCHS, [(each.doc_id, each.words) for each in [*labelled, *text.quizzes]]
    identity = hashlib.sha256(repr((labels, recipe.seed, epochs)).encode()).hexdigest()
    if recipe.checkpoint and recipe.checkpoint.exists():
        header, arrays = container.unpack(recipe.checkpoint.read())
        if header.get("identity") == identity:
            return Encoder.of_arrays(arrays)
    torch.manual_seed(recipe.seed)
    body, tokenizer = pretrained()
    untrained = Network(body)
    runs = [copy.deepcopy(untrained) for _ in range(RUNS)]
    for n, network in enumerate(runs):
        torch.manual_seed(recipe.seed + n)
        _fit(network, labelled, text.quizzes, splitter(tokenizer), epochs, recipe.seed + n)
    encoder = Encoder.of(exported(averaged(runs)), tokenizer.to_str().encode())
    if recipe.checkpoint:
        recipe.checkpoint.write(container.pack(json.dumps({"identity": identity}), encoder.arrays()))
    return encoder


def averaged(runs: list[Network]) -> Network:
    states = [network.state_dict() for network in runs]
    runs[0].load_state_dict({name: torch.stack([own[name] for own in states]).mean(0) for name in states[0]})
    return runs[0]


def _fit(
    network: Network,
    labelled: Sequence[LabelledWindow],
    quizzes: Sequence[LabelledWindow],
    split: Splitter,
    epochs: int,
    seed: int,
) -> None:
    chance = random.Random(seed)
    optimizer = torch.optim.AdamW(_groups(network), fused=True)
    rates = [group["lr"] for group in optimizer.param_groups]
    for epoch in range(epochs):
        chosen = [each for each in labelled if each.is_sluice or chance.random() < _NEGATIVES]
        chosen += [each for each in quizzes if chance.random() < _QUIZZES]
        batches = _batches([Item(each, _cropped(each, split, chance)) for each in chosen], chance)
        network.train()
        for n, batch in enumerate(tqdm(batches, desc=f"encoder, epoch {epoch + 1}", unit="batch", mininterval=60)):
            done = (epoch + (n + 0.5) / len(batches)) / epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / 0.06, (1 - done) / 0.94)
            logits = logits_of(network, [item.view for item in batch], masked=_MASKED)
            losses = [_loss(item, Logits(*own)) for item, own in zip(batch, zip(*logits, strict=True), strict=True)]
            optimizer.zero_grad()
            torch.stack(losses).mean().backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()


def _groups(network: Network) -> list[dict[str, Any]]:
    """Lower layers learn more slowly, and the new heads fastest."""
    layers = [*reversed(network.layers.layer), nn.ParameterList([network.places, *network.norm.parameters()])]
    groups = [{"params": own.parameters(), "lr": LEARNING_RATE * LAYER_DECAY**n} for n, own in enumerate(layers)]
    return [*groups, {"params": [*network.of_mark.parameters(), *network.of_token.parameters()], "lr": 5e-4}]


def _cropped(marked: LabelledWindow, split: Splitter, chance: random.Random) -> View:
    """A view of random size, which is quicker and never twice the same. It keeps the antecedent, if it can."""
    window, whole = marked.window, View.of(marked.window, split)
    starts = window.flat.starts
    needed = [window.wh_token, *(marked.words or ())]
    reach = dict(zip(whole.tokens.tolist(), (whole.firsts - whole.mark + 1).tolist(), strict=True))
    first, last = np.searchsorted(starts, [min(needed), max(needed)], side="right")
    # As at the edges of a document
    opening, closing = -reach.get(starts[first - 1], -BEFORE), reach.get(starts[last] - 1, AFTER)
    least = -reach.get(min(needed), -BEFORE) + chance.randint(4, 20)
    before = opening if chance.random() < 0.1 else max(chance.randint(32, BEFORE), least)
    after = closing if chance.random() < 0.2 else max(chance.randint(16, AFTER), reach.get(max(needed), AFTER) + 2)
    return View.of(window, split, min(before, BEFORE), min(after, AFTER))


def _batches(items: list[Item], chance: random.Random) -> list[list[Item]]:
    ordered = sorted(items, key=lambda item: len(item.view.pieces) + 3 * chance.random())  # little padding
    batches = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
    return chance.sample(batches, len(batches))


def logits_of(network: Network, views: list[View], masked: float = 0.0) -> Logits:
    width = 4 * math.ceil(max(len(view.pieces) for view in views) / 4)
    pieces, firsts, mask = torch.zeros(3, len(views), width, dtype=torch.long)
    for row, view in enumerate(views):
        hidden = torch.rand(len(view.pieces)) < masked
        hidden[max(view.mark - 3, 0) : view.mark + 5] = False
        pieces[row, : len(view.pieces)] = torch.tensor(view.pieces).masked_fill(hidden, _MASK)
        firsts[row, : len(view.firsts)] = torch.tensor(view.firsts)
        mask[row, len(view.pieces) :] = -10_000
    with half_precision():
        return network(pieces, torch.tensor([view.mark for view in views]), firsts, mask[:, None, None].float())


def _loss(item: Item, logits: Logits) -> Tensor:
    marked, view = item
    size, loss = len(view.tokens), 0 * logits.sluice
    if marked.is_sluice is not None:
        loss = loss + log_loss(logits.sluice, torch.tensor(0.99 if marked.is_sluice else 0.01))
    if marked.words is None:
        return loss
    inside = np.isin(view.tokens, marked.words)
    places = np.flatnonzero(inside)
    if len(places) < len(marked.words) / 2 or (len(places) and not view.allowed[places[0], places[-1]]):
        return loss  # it is out of view
    rivals = torch.cat([logits.none[None], logits.spans[:size, :size][torch.tensor(view.allowed)]])
    right = logits.spans[places[0], places[-1]] if len(places) else logits.none
    loss = loss + 0.5 * (rivals.logsumexp(0) - right) + 2 * log_loss(logits.inside[:size], torch.tensor(inside).float())
    if len(places):
        extent = slice(places[0], places[-1] + 1)
        loss = loss + 0.1 * log_loss(logits.gaps[extent], torch.tensor(~inside[extent]).float(), reduction="sum")
    if len(places) and marked.correlate is not None:
        asked = torch.tensor(np.isin(view.tokens[places], marked.correlate)).float()
        loss = loss + 0.15 * log_loss(logits.correlates[places], asked, reduction="sum")
    return loss
