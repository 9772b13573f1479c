"""This module trains a tagger on several tasks, with early stopping and a checkpoint after each epoch."""

import hashlib
import json
import random
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from miner.antecedents.features.matrix import LINEAR_FEATURES
from miner.errors import MinerError
from miner.io import container
from miner.io.locations import Location
from miner.jit import Array
from miner.taggers.auxiliary import TaggedWords, read_task
from miner.taggers.network import ANTECEDENT, ARCHITECTURES
from miner.taggers.tagger import MARKS, Tagger, encode
from miner.taggers.vectors import Vectors, load_vectors
from miner.training.autocast import half_precision
from miner.training.evaluation import first_choice
from miner.training.labels.examples import Example
from miner.training.recipe import Recipe

BATCH_SIZE = 10
EPOCHS = 30
PATIENCE = 5  # epochs without a better validation score
TrainingItem = tuple[Array, Array]  # a sequence's inputs and labels


def train_tagger(recipe: Recipe, examples: Sequence[Example]) -> Tagger:
    """Draw each batch from a random task. An epoch ends when every antecedent example has been seen."""
    examples = list({example.record: example for example in examples}.values())  # one window of a record is enough
    architecture, vectors = ARCHITECTURES[recipe.kind], load_vectors(recipe.vectors)
    auxiliary = {task: read_task(task, recipe.auxiliary) for task in architecture.auxiliary}
    label_ids = {task: _label_ids(sentences) for task, sentences in auxiliary.items()}
    records = [example.record for example in examples]
    held_out = set(random.Random(0).sample(records, len(records) // 10))  # the same for every seed
    validation = [example for example in examples if example.record in held_out] or examples
    items = [_antecedent_item(example, vectors) for example in examples if example.record not in held_out]

    def auxiliary_item(task: str, sentence: TaggedWords) -> TrainingItem:
        inputs = np.pad(vectors.of(word for word, _ in sentence), ((0, 0), (0, MARKS)))
        return inputs, np.array([label_ids[task][label] for _, label in sentence])

    torch.set_num_threads(1)  # the matrices are too small to gain from more
    torch.manual_seed(recipe.seed)
    label_counts = {task: len(ids) for task, ids in label_ids.items()} | {ANTECEDENT: 2}
    tagger = Tagger.untrained(recipe.kind, recipe.pmi, LINEAR_FEATURES, vectors, label_counts)
    optimizer = torch.optim.Adam(tagger.network.parameters(), architecture.learning_rate, fused=True)
    identity = hashlib.sha256(repr((recipe.kind, recipe.seed, tagger.labels)).encode())
    for inputs, labels in items:
        identity.update(inputs.tobytes() + labels.tobytes())
    history = TrainingHistory(tagger, optimizer, recipe.checkpoint, identity.hexdigest())
    epochs = recipe.epochs or EPOCHS
    with tqdm(desc=recipe.kind, total=epochs, initial=len(history.scores), unit="epoch") as bar:
        while len(history.scores) < epochs and not history.has_stalled():
            rng = random.Random(f"{recipe.seed} {len(history.scores)}")  # so that resuming changes nothing
            torch.manual_seed(rng.getrandbits(32))
            remaining = rng.sample(items, len(items))
            while remaining:
                task = rng.choice([ANTECEDENT, *auxiliary])
                if task == ANTECEDENT:
                    batch, remaining = remaining[:BATCH_SIZE], remaining[BATCH_SIZE:]
                else:
                    batch = [auxiliary_item(task, sentence) for sentence in rng.choices(auxiliary[task], k=BATCH_SIZE)]
                optimizer.zero_grad()
                _loss(tagger, task, batch).backward()
                optimizer.step()
            predictions = [first_choice(tagger.rank(example.window), example) for example in validation]
            history.add(float(np.mean([prediction.token_f1 for prediction in predictions])))
            status = f"validation F1 {history.scores[-1]:.3f}, best {max(history.scores):.3f}"
            bar.set_postfix_str(status, refresh=False)
            bar.update()
    tagger.network.load_state_dict(history.best_weights)
    return tagger


def _loss(tagger: Tagger, task: str, batch: Sequence[TrainingItem]) -> torch.Tensor:
    inputs, labels = (torch.from_numpy(np.concatenate(column)) for column in zip(*batch, strict=True))
    starts = np.cumsum([0, *(len(labels) for _, labels in batch)])
    with half_precision():
        return torch.nn.functional.cross_entropy(tagger.network.train()(inputs, starts, task), labels)


def _label_ids(sentences: list[TaggedWords]) -> dict[str, int]:
    return {label: n for n, label in enumerate(sorted({label for sentence in sentences for _, label in sentence}))}


def _antecedent_item(example: Example, vectors: Vectors) -> TrainingItem:
    inputs, starts = encode(example.window, vectors)
    labels = np.zeros(len(inputs), np.int64)
    for n, start, end in example.record.gold:
        first = starts[n + example.shift]
        labels[first + start : first + end] = 1
    return inputs, labels


class TrainingHistory:
    """A TrainingHistory keeps each epoch's validation score and the best weights, and saves them in a checkpoint."""

    def __init__(self, tagger: Tagger, optimizer: Any, checkpoint: Location | None, identity: str) -> None:
        self.network, self.optimizer, self.checkpoint, self.identity = tagger.network, optimizer, checkpoint, identity
        self.scores: list[float] = []
        self.best_weights: dict[str, torch.Tensor] = {}
        if checkpoint and checkpoint.exists():
            self._resume(checkpoint)

    def has_stalled(self) -> bool:
        return bool(self.scores) and len(self.scores) - 1 - int(np.argmax(self.scores)) >= PATIENCE

    def add(self, score: float) -> None:
        weights = self.network.state_dict()
        if score > max(self.scores, default=-1):
            self.best_weights = {name: tensor.clone() for name, tensor in weights.items()}
        self.scores.append(score)
        if self.checkpoint:
            groups = {"best": self.best_weights, "last": weights, **self.optimizer.state_dict()["state"]}
            arrays = {f"{group}/{name}": t.numpy() for group, tensors in groups.items() for name, t in tensors.items()}
            header = json.dumps({"identity": self.identity, "scores": self.scores})
            self.checkpoint.write(container.pack(header, arrays))

    def _resume(self, checkpoint: Location) -> None:
        try:
            header, arrays = container.unpack(checkpoint.read())
        except ValueError:
            header, arrays = {}, {}
        if header.get("identity") != self.identity:
            raise MinerError(
                f"{checkpoint} is from training with other data or settings: delete it, or change --output."
            )
        groups: dict[str, dict[str, torch.Tensor]] = {}
        for key, array in arrays.items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = torch.tensor(array)
        self.scores, self.best_weights = header["scores"], groups.pop("best")
        self.network.load_state_dict(groups.pop("last"))
        optimizer_state = {int(parameter): state for parameter, state in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": optimizer_state})
