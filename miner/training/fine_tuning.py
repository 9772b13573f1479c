"""This module fine-tunes the encoder on labelled WH-words. That takes hours, so it can be interrupted and resumed."""

import random
import time
from typing import Any

import msgspec
import torch
from torch import nn
from tqdm import tqdm

from miner.errors import MinerError
from miner.io import container
from miner.io.locations import Location
from miner.io.names import digest
from miner.jit import Array
from miner.models.encoder import Encoder
from miner.models.view import EncoderInput, splitter
from miner.training.autocast import half_precision
from miner.training.labels.windows import RunningText
from miner.training.losses import loss
from miner.training.network import EncoderNetwork, Logits, pretrained, to_onnx
from miner.training.recipe import Recipe, is_checkpoint
from miner.training.views import Sample, easier_half, epoch_batches

EPOCHS = 3
TOP_LAYER_RATE, HEAD_RATE = 9e-5, 5e-4  # learning rates
LAYER_DECAY = 0.9
WARM_UP = 0.03  # the share of training in which the learning rates rise
SAVE_EVERY = 300  # seconds
_MASK_ID, _MASK_RATE = 50264, 0.04  # RoBERTa's <mask>, and the share of pieces that it replaces


class _Progress(msgspec.Struct):
    """This is the header of a checkpoint. Its arrays are the weights and the optimizer's state."""

    identity: str  # of the data, the seed and the number of epochs
    epoch: int = 0
    batch: int = 0  # the next in that epoch
    easy: list[str] = []  # the keys of the windows that were easy when the epoch began
    losses: dict[str, float] = {}  # each window's latest


def train_encoder(recipe: Recipe, text: RunningText) -> Encoder:
    """Train an encoder, going on from the checkpoint if there is one."""
    text = text._replace(
        windows=[window for window in text.windows if window.teaches_encoder and not window.is_held_out]
    )
    epochs = recipe.epochs or EPOCHS
    torch.manual_seed(recipe.seed)
    transformer, tokenizer = pretrained()
    trainer = _Trainer(EncoderNetwork(transformer), recipe.checkpoint, digest(text.digest, recipe.seed, epochs))
    progress = trainer.progress
    while progress.epoch < epochs:
        rng = random.Random(f"{recipe.seed} {progress.epoch}")
        batches = epoch_batches(text, set(progress.easy), splitter(tokenizer), rng)
        seeds = [rng.getrandbits(32) for _ in batches]
        label = f"encoder, epoch {progress.epoch + 1}"
        for n in tqdm(range(progress.batch, len(batches)), desc=label, unit="batch", mininterval=60):
            torch.manual_seed(seeds[n])
            trainer.step(batches[n], done=(progress.epoch + (n + 0.5) / len(batches)) / epochs)
        progress.epoch, progress.batch = progress.epoch + 1, 0
        progress.easy = easier_half(text.windows, progress.losses)
        trainer.save()
    return Encoder.of(to_onnx(trainer.network), tokenizer.to_str().encode())


class _Trainer:
    def __init__(self, network: EncoderNetwork, checkpoint: Location | None, identity: str) -> None:
        self.network, self.checkpoint, self.progress = network.train(), checkpoint, _Progress(identity)
        self.optimizer = torch.optim.AdamW(_parameter_groups(network), fused=True)
        self.peak_rates = [group["lr"] for group in self.optimizer.param_groups]
        self.saved_at = time.monotonic()
        if checkpoint and checkpoint.exists() and is_checkpoint(checkpoint):
            header, arrays = container.unpack(checkpoint.read())
            if header["identity"] != identity:
                raise MinerError(f"{checkpoint} is from other labels, epochs or seed: remove it to start anew.")
            self._restore(header, arrays)

    def step(self, batch: list[Sample], done: float) -> None:
        """Learn from a batch. `done` is the share of all training that lies before it."""
        for group, peak_rate in zip(self.optimizer.param_groups, self.peak_rates, strict=True):
            group["lr"] = peak_rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        rows = zip(*_masked_logits(self.network, [view for _, view in batch]), strict=True)
        losses = torch.stack([loss(*sample, Logits(*row)) for sample, row in zip(batch, rows, strict=True)])
        self.optimizer.zero_grad()
        losses.mean().backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), max_norm=1.0)
        self.optimizer.step()
        self.progress.losses.update(zip((labelled.key for labelled, _ in batch), losses.tolist(), strict=True))
        self.progress.batch += 1
        if time.monotonic() - self.saved_at > SAVE_EVERY:
            self.save()

    def save(self) -> None:
        if self.checkpoint:
            tensors = {f"network/{name}": weights for name, weights in self.network.state_dict().items()}
            for n, state in self.optimizer.state_dict()["state"].items():
                tensors |= {f"{n}/{name}": values for name, values in state.items()}
            arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
            self.checkpoint.write(container.pack(msgspec.json.encode(self.progress).decode(), arrays))
        self.saved_at = time.monotonic()

    def _restore(self, header: dict[str, Any], arrays: dict[str, Array]) -> None:
        parts: dict[str, dict[str, Any]] = {}
        for key, values in arrays.items():
            owner, name = key.split("/")
            parts.setdefault(owner, {})[name] = torch.tensor(values)
        self.network.load_state_dict(parts.pop("network"))
        states = {int(n): state for n, state in parts.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": states})
        self.progress = msgspec.convert(header, _Progress)


def _parameter_groups(network: EncoderNetwork) -> list[dict[str, Any]]:
    """Give lower layers lower learning rates, and the new heads the highest."""
    layers = reversed(network.layers.layer)
    groups = [{"params": layer.parameters(), "lr": TOP_LAYER_RATE * LAYER_DECAY**n} for n, layer in enumerate(layers)]
    return [*groups, {"params": [*network.of_mark.parameters(), *network.of_token.parameters()], "lr": HEAD_RATE}]


def _masked_logits(network: EncoderNetwork, views: list[EncoderInput]) -> Logits:
    """Run the network on a padded batch, masking a few pieces at random but none around the WH-word."""
    width = max(len(view.pieces) for view in views)
    pieces, firsts, padding = torch.zeros(3, len(views), width, dtype=torch.long)
    for row, view in enumerate(views):
        is_masked = torch.rand(len(view.pieces)) < _MASK_RATE
        is_masked[max(view.mark - 3, 0) : view.mark + 5] = False
        pieces[row, : len(view.pieces)] = torch.tensor(view.pieces).masked_fill(is_masked, _MASK_ID)
        firsts[row, : len(view.firsts)] = torch.tensor(view.firsts)
        padding[row, len(view.pieces) :] = -10_000  # added to the attention scores
    with half_precision():
        return network(pieces, torch.tensor([view.mark for view in views]), firsts, padding[:, None, None].float())
