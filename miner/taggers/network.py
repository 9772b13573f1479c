"""The three architectures, as lists of layers."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from miner.jit import Array
from miner.taggers.zoneout import ZoneoutLstm

HIDDEN = 64
ANTECEDENT = "antecedent"


class Architecture(NamedTuple):
    layers: tuple[str, ...]  # the task of each, from the bottom; "hidden" has none
    zoneout: float
    learning_rate: float
    linked: bool = False  # each layer also gets the word embeddings, and the label embeddings of those below
    beside: tuple[str, ...] = ()  # tasks in a stack of their own, whose labels reach the top layer only

    @property
    def auxiliary(self) -> list[str]:
        return [task for task in (*self.layers, *self.beside) if task not in ("hidden", ANTECEDENT)]


ARCHITECTURES = {
    "lstm": Architecture(("hidden", ANTECEDENT), zoneout=0.0, learning_rate=0.01),
    "cascade": Architecture(("compression", "chunking", ANTECEDENT), zoneout=0.2, learning_rate=0.001),
    "stack": Architecture(("pos", "chunking", "ccg", ANTECEDENT), 0.2, 0.001, linked=True, beside=("compression",)),
}


class Layer(nn.Module):
    def __init__(self, inputs: int, labels: int, architecture: Architecture) -> None:
        super().__init__()
        self.lstm = ZoneoutLstm(inputs, HIDDEN, architecture.zoneout)
        self.output = nn.Linear(2 * HIDDEN, labels) if labels else None
        self.embedding = nn.Linear(labels, HIDDEN, bias=False) if architecture.linked and labels else None


class Network(nn.Module):
    def __init__(self, architecture: Architecture, inputs: int, labels: dict[str, int]) -> None:
        """`labels` has the number of labels of each task."""
        super().__init__()
        self.architecture = architecture
        self.layers = nn.ModuleDict({task: Layer(inputs, labels[task], architecture) for task in architecture.beside})
        for depth, task in enumerate(architecture.layers):
            width = 2 * HIDDEN if depth else inputs
            if depth and architecture.linked:
                width += inputs + depth * HIDDEN
            if task == ANTECEDENT:
                width += len(architecture.beside) * HIDDEN
            self.layers[task] = Layer(width, labels.get(task, 0), architecture)

    def forward(self, words: Tensor, starts: Array, task: str) -> Tensor:
        """A task's logits, [tokens, labels], for sequences laid end to end. No layer above the task's is run."""
        architecture = self.architecture
        if task in architecture.beside:
            return self._layer(task).output(self._layer(task).lstm(words, starts))
        inputs, embedded = words, []
        for name in architecture.layers:
            layer = self._layer(name)
            for other in architecture.beside if name == ANTECEDENT else ():
                inputs = torch.cat([inputs, self._layer(other).embedding(self(words, starts, other).softmax(1))], 1)
            inputs = layer.lstm(inputs, starts)
            if name == task:
                break
            if architecture.linked:
                embedded.append(layer.embedding(layer.output(inputs).softmax(1)))
                inputs = torch.cat([inputs, words, *embedded], 1)
        return layer.output(inputs)

    def _layer(self, task: str) -> Any:
        return self.layers[task]
