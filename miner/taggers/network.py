"""This module defines the taggers' three architectures, and the network that is built from one."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from miner.jit import Array
from miner.taggers.zoneout import ZoneoutLstm

HIDDEN = 64
ANTECEDENT = "antecedent"


class Architecture(NamedTuple):
    layers: tuple[str, ...]  # the task of each, from the bottom; "hidden" has none
    zoneout: float = 0.2
    learning_rate: float = 0.001
    shortcuts: bool = False  # each layer also gets the word embeddings, and the label embeddings of those below
    side_tasks: tuple[str, ...] = ()  # tasks with a separate layer on the words, whose labels reach the top layer only

    @property
    def auxiliary(self) -> list[str]:
        return [task for task in (*self.layers, *self.side_tasks) if task not in ("hidden", ANTECEDENT)]


ARCHITECTURES = {
    "lstm": Architecture(("hidden", ANTECEDENT), zoneout=0.0, learning_rate=0.01),
    "cascade": Architecture(("compression", "chunking", ANTECEDENT)),
    "stack": Architecture(("pos", "chunking", "ccg", ANTECEDENT), shortcuts=True, side_tasks=("compression",)),
}


class TaskLayer(nn.Module):
    def __init__(self, inputs: int, labels: int, architecture: Architecture) -> None:
        super().__init__()
        self.lstm = ZoneoutLstm(inputs, HIDDEN, architecture.zoneout)
        self.output = nn.Linear(2 * HIDDEN, labels) if labels else None
        self.embedding = nn.Linear(labels, HIDDEN, bias=False) if architecture.shortcuts and labels else None


class TaggerNetwork(nn.Module):
    def __init__(self, architecture: Architecture, inputs: int, label_counts: dict[str, int]) -> None:
        super().__init__()
        self.architecture = architecture
        side_layers = {task: TaskLayer(inputs, label_counts[task], architecture) for task in architecture.side_tasks}
        self.layers: Any = nn.ModuleDict(side_layers)
        for depth, task in enumerate(architecture.layers):
            width = 2 * HIDDEN if depth else inputs
            if depth and architecture.shortcuts:
                width += inputs + depth * HIDDEN
            if task == ANTECEDENT:
                width += len(architecture.side_tasks) * HIDDEN
            self.layers[task] = TaskLayer(width, label_counts.get(task, 0), architecture)

    def forward(self, words: Tensor, starts: Array, task: str) -> Tensor:
        """Return a task's logits, [tokens, labels], for concatenated sequences. No layer above the task's is run."""
        architecture = self.architecture
        if task in architecture.side_tasks:
            return self.layers[task].output(self.layers[task].lstm(words, starts))
        inputs, embedded = words, []
        for name in architecture.layers:
            layer = self.layers[name]
            for side_task in architecture.side_tasks if name == ANTECEDENT else ():
                probabilities = self(words, starts, side_task).softmax(1)
                inputs = torch.cat([inputs, self.layers[side_task].embedding(probabilities)], 1)
            inputs = layer.lstm(inputs, starts)
            if name == task:
                break
            if architecture.shortcuts:
                embedded.append(layer.embedding(layer.output(inputs).softmax(1)))
                inputs = torch.cat([inputs, words, *embedded], 1)
        return layer.output(inputs)
