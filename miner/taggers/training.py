"""Multi-task training: each batch is of one task, drawn at random."""

import hashlib
import random
from collections.abc import Sequence

import numpy as np
import torch
from tqdm import tqdm

from miner.antecedents.features.matrix import LINEAR_FEATURES
from miner.jit import Array
from miner.taggers.auxiliary import read_task
from miner.taggers.network import ANTECEDENT, ARCHITECTURES
from miner.taggers.progress import Progress
from miner.taggers.tagger import MARKS, Tagger, encode
from miner.taggers.vectors import Vectors, load_vectors
from miner.training.autocast import half_precision
from miner.training.evaluation import predict
from miner.training.labels.examples import Example
from miner.training.recipe import Recipe

BATCH = 10
EPOCHS = 30
Item = tuple[Array, Array]  # a sequence's inputs and labels


def train_tagger(recipe: Recipe, examples: Sequence[Example]) -> Tagger:
    examples = list({example.record: example for example in examples}.values())  # it needs no candidates to vary
    architecture, vectors = ARCHITECTURES[recipe.kind], load_vectors(recipe.vectors)
    auxiliary = {task: read_task(task, recipe.auxiliary) for task in architecture.auxiliary}
    numbers = {task: _numbered(sentences) for task, sentences in auxiliary.items()}
    records = [example.record for example in examples]
    held_out = set(random.Random(0).sample(records, len(records) // 10))  # the same for every seed
    validation = [example for example in examples if example.record in held_out] or examples
    items = [_antecedent_item(example, vectors) for example in examples if example.record not in held_out]

    def auxiliary_item(task: str, sentence: list[tuple[str, str]]) -> Item:
        inputs = np.pad(vectors.of(word for word, _ in sentence), ((0, 0), (0, MARKS)))
        return inputs, np.array([numbers[task][label] for _, label in sentence])

    torch.set_num_threads(1)  # the matrices are too small to share
    torch.manual_seed(recipe.seed)
    label_counts = {task: len(own) for task, own in numbers.items()} | {ANTECEDENT: 2}
    tagger = Tagger.untrained(recipe.kind, recipe.pmi, LINEAR_FEATURES, vectors, label_counts)
    optimizer = torch.optim.Adam(tagger.network.parameters(), architecture.learning_rate, fused=True)
    identity = hashlib.sha256(repr((recipe.kind, recipe.seed, tagger.labels)).encode())
    for inputs, labels in items:
        identity.update(inputs.tobytes() + labels.tobytes())
    progress = Progress(tagger, optimizer, recipe.checkpoint, identity.hexdigest())
    epochs = recipe.epochs or EPOCHS
    with tqdm(desc=recipe.kind, total=epochs, initial=len(progress.scores), unit="epoch") as bar:
        while len(progress.scores) < epochs and not progress.has_stalled():
            chance = random.Random(f"{recipe.seed} {len(progress.scores)}")  # so that a resumed run goes the same way
            torch.manual_seed(chance.getrandbits(32))
            waiting = chance.sample(items, len(items))
            while waiting:
                task = chance.choice([ANTECEDENT, *auxiliary])
                if task == ANTECEDENT:
                    batch, waiting = waiting[:BATCH], waiting[BATCH:]
                else:
                    batch = [auxiliary_item(task, sentence) for sentence in chance.choices(auxiliary[task], k=BATCH)]
                optimizer.zero_grad()
                loss(tagger, task, batch).backward()
                optimizer.step()
            progress.add(float(np.mean([predict(tagger, example).token_f1 for example in validation])))
            bar.set_postfix_str(
                f"validation F1 {progress.scores[-1]:.3f}, best {max(progress.scores):.3f}", refresh=False
            )
            bar.update()
    tagger.network.load_state_dict(progress.best)
    return tagger


def loss(tagger: Tagger, task: str, batch: Sequence[Item]) -> torch.Tensor:
    inputs, labels = (torch.from_numpy(np.concatenate(column)) for column in zip(*batch, strict=True))
    starts = np.cumsum([0, *(len(labels) for _, labels in batch)])
    with half_precision():
        return torch.nn.functional.cross_entropy(tagger.network.train()(inputs, starts, task), labels)


def _numbered(sentences: list[list[tuple[str, str]]]) -> dict[str, int]:
    return {label: n for n, label in enumerate(sorted({label for sentence in sentences for _, label in sentence}))}


def _antecedent_item(example: Example, vectors: Vectors) -> Item:
    inputs, starts = encode(example.window, vectors)
    labels = np.zeros(len(inputs), np.int64)
    for n, start, end in example.record.gold:
        first = starts[n + example.shift]
        labels[first + start : first + end] = 1
    return inputs, labels
